//! Augmentation: training sees harder prints than its data holds.

mod bend;
mod degrade;
mod minutiae;
mod random;

pub(super) use bend::image;
pub(super) use minutiae::{add_false, distort, jitter, mirror, partial_touch, restate_qualities};
pub(super) use random::{bell, between, scatter};
