//! Grey images with a resolution, and the normalised ridges that every later stage samples.

pub(crate) mod degrade;
mod enhance;
mod enhance_print;
mod grey;
mod patch;
pub(crate) mod plane;
mod rescale;
mod ridges;
mod rotate;
pub(crate) mod taps;

pub use enhance::Enhancer;
pub use grey::{Image, MAX_DPI, MAX_PIXELS, MAX_SIDE, MIN_DPI, STANDARD_DPI};
pub use patch::{Frame, Grid};
pub use ridges::Ridges;
pub(crate) use ridges::{WAVE_LIMIT, typical_variance};
pub use rotate::Turn;
