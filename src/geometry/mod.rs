//! Points and motions, in the one convention that the library uses inside.

mod angle;
#[cfg(feature = "evaluate")]
mod carry;
mod minutia;
mod motion;
mod nearby;
mod pose;
mod tolerance;

pub use angle::Angle;
#[cfg(feature = "evaluate")]
pub(crate) use carry::carry;
pub use minutia::{Kind, MAX_MINUTIAE, Minutia, STANDARD_DPI};
pub(crate) use minutia::{check_inside, check_minutiae};
pub(crate) use motion::RigidMotion;
pub(crate) use nearby::Nearby;
pub(crate) use pose::{Pose, PoseBlock};
pub(crate) use tolerance::Tolerance;
