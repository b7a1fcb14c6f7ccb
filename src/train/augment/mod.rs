//! Augmentation: training sees harder prints than its data holds.

mod bend;
mod degrade;
mod marks;
mod minutiae;
mod random;

pub(super) use bend::{drag, image};
pub(super) use degrade::{ink_of, noise, tones_of};
pub(super) use marks::{any_marks, grain, pattern};
pub(super) use minutiae::{add_false, distort, jitter, mirror, partial_touch, restate_qualities};
pub(super) use random::{any_direction, bell, between, log_between, scatter};
