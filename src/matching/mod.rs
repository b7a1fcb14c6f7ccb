//! Matchers: from two prints' features to a score.

mod assembled;
pub(crate) mod calibration;
pub(crate) mod comparison;
pub(crate) mod descriptors;
pub(crate) mod geometry;
pub(crate) mod judge;
mod matcher;
pub(crate) mod minutia_features;
pub(crate) mod neighbourhood;
pub(crate) mod pairing;
mod plausibility;
pub(crate) mod points;
pub(crate) mod print_features;
pub(crate) mod scale;
pub(crate) mod score_model;
pub(crate) mod seeds;
mod selection;
pub(crate) mod side;
pub(crate) mod stages;
pub(crate) mod stated;
mod storage;
pub(crate) mod summaries;
mod template;
pub(crate) mod texture;
pub(crate) mod tolerances;
mod warp;

pub use calibration::MAX_MEASURED_SCORE;
pub use comparison::{Comparison, score_for_rate};
pub use geometry::GeometryModel;
pub use matcher::{Matcher, Similarity};
pub use points::MAX_TEMPLATE_MINUTIAE;
pub use score_model::{Basis, ScoreModel};
pub use template::{MIN_TEMPLATE_MINUTIAE, Template};
pub use texture::TextureModel;

pub use descriptors::TEXTURE_LENGTH;

// Names that users know from here, though they are defined further up.
pub use crate::engine::BuiltinMatcher;
pub use crate::gallery::{
    Gallery, Hit, MAX_GALLERY_TEMPLATES, MAX_SEARCH_THREADS, MAX_SHORT_LIST, SearchOptions,
    ShortList, Threshold,
};
#[cfg(feature = "train")]
pub use crate::train::MatedPair;
