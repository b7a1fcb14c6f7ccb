//! The papers' classifiers, and with the feature `train` what fits them.

pub use crate::nn::bayes::Bayes;
pub use crate::nn::features::MAX_FEATURES;
pub use crate::nn::fisher::Fisher;
pub use crate::nn::mlp::Mlp;
#[cfg(feature = "train")]
pub use crate::train::{BayesOptions, LabelledFeatures, MlpOptions, Rprop, Schedule};
