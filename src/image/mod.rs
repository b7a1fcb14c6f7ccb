//! Grey images with a resolution, and the normalised ridges that every later stage samples.

mod enhance;
mod enhance_print;
mod grey;
mod patch;
pub(crate) mod plane;
mod rescale;
mod ridges;
mod rotate;
mod sensor;
pub(crate) mod taps;
mod wave;

pub use enhance::Enhancer;
pub use grey::{Image, MAX_DPI, MAX_PIXELS, MAX_SIDE, MIN_DPI};
pub use patch::{Frame, Grid};
pub use ridges::Ridges;
pub(crate) use ridges::{COARSE_STEP, RIDGES_VERSION, typical_variance, wave_step};
pub use rotate::Turn;
pub use sensor::MIN_CONTRAST;
pub(crate) use wave::{WAVE_LIMIT, WAVE_STEPS, Wave};

pub use crate::geometry::STANDARD_DPI;
