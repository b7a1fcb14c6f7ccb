//! All training, and its augmentation.

mod augment;
mod classifiers;
mod loss;
mod matcher;
mod nn;
mod schedule;
mod verifier;

pub use classifiers::{BayesOptions, LabelledFeatures, MlpOptions, Rprop};
pub use matcher::{MatedPair, ScoreFit, TrainingPrint};
pub use schedule::Schedule;
pub use verifier::{FusedTraining, GaborTraining, WedgeTraining};
