//! Training the finder, on scenes that are composed of prints and of what is not a print.

mod fit;
mod period;
mod scene;
mod source;
