//! Matchers: from two prints' features to a score.

mod comparison;
mod descriptors;
mod geometry;
mod lanes;
mod matcher;
mod pairing;
mod points;
mod seeds;
mod side;
mod stages;
mod storage;
mod template;
mod warp;

pub use comparison::{BuiltinMatcher, Comparison, score_for_rate};
pub use matcher::{Matcher, Similarity};
pub use points::MAX_TEMPLATE_MINUTIAE;
pub use template::{MIN_TEMPLATE_MINUTIAE, Template};

mod texture;
mod texture_training;
pub use texture::{TEXTURE_LENGTH, TextureModel};
pub use texture_training::MatedPair;
