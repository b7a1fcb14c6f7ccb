//! Training the finder, on scenes that are composed of prints and of what is not a print.

mod fit;
mod scene;
mod source;
