//! Classifiers and networks, with their training.

mod bayes;
pub(crate) mod decorrelate;
mod fisher;
pub(crate) mod labelled;
mod mlp;
mod mlp_training;
pub(crate) mod net;
mod rprop;
mod schedule;

pub use bayes::{Bayes, BayesOptions};
pub use fisher::Fisher;
pub use labelled::{LabelledFeatures, MAX_FEATURES};
pub use mlp::Mlp;
pub use mlp_training::MlpOptions;
pub use rprop::Rprop;
pub use schedule::Schedule;
