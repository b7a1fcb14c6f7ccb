//! Matchers: from two prints' features to a score.

mod calibration;
mod comparison;
mod descriptors;
mod evidence;
mod gallery;
mod geometry;
mod lanes;
mod matcher;
mod neighbourhood;
mod perceptron;
mod quality;
mod scorer;

mod pairing;
mod points;
mod seeds;
mod selection;
mod side;
mod stages;
mod storage;
mod template;
pub mod training;
mod warp;

pub use calibration::MAX_MEASURED_SCORE;
pub use comparison::{BuiltinMatcher, Comparison, score_for_rate};
pub use gallery::{
    Gallery, Hit, MAX_GALLERY_TEMPLATES, MAX_SEARCH_THREADS, MAX_SHORT_LIST, SearchOptions,
    ShortList, Threshold,
};
pub use matcher::{Matcher, Similarity};
pub use points::MAX_TEMPLATE_MINUTIAE;
pub use scorer::Basis;
pub use template::{MIN_TEMPLATE_MINUTIAE, Template};

mod texture;
mod texture_training;
pub use texture::{TEXTURE_LENGTH, TextureModel};
pub use texture_training::MatedPair;
