//! Fitting the papers' classifiers to feature vectors.

mod bayes;
mod decorrelate;
mod eigen;
mod fisher;
mod labelled;
mod mlp;
mod rprop;

pub use bayes::BayesOptions;
pub(super) use decorrelate::decorrelating_axes;
pub use labelled::LabelledFeatures;
pub use mlp::MlpOptions;
pub use rprop::Rprop;
