//! Small sensors: an [`EnrolledFinger`] is made of touches, and matched by its ridges.

mod banded;
pub(crate) mod blocks;
mod dead_lines;
pub(crate) mod enrolment;
pub(crate) mod judge;
pub(crate) mod keypoints;
pub(crate) mod mosaic;
pub(crate) mod picture;
pub(crate) mod probe;
pub(crate) mod refine;
pub(crate) mod ridge_map;
pub(crate) mod scores;
pub(crate) mod seeds;
pub(crate) mod storage;
pub(crate) mod warp;

pub use crate::engine::{Addition, EnrolledFinger, MAX_LEARNING_BYTES, TouchComparison};
pub use enrolment::MAX_TOUCHES;
pub use judge::RidgeJudge;
pub use keypoints::KeypointModel;
pub use picture::{MAX_TOUCH_SIDE, MIN_TOUCH_SIDE};
pub use scores::TouchScores;
