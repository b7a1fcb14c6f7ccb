//! Training the models that match touches, on touches cut from whole prints.

mod fingers;
mod judge;
mod keypoints;
mod scores;
mod sensor;
mod session;

pub(super) use fingers::Population;
pub(super) use scores::kept_aside_scores;
