//! All training, and its augmentation.
//!
//! A [`Recipe`] makes one of the embedded models from [`TrainingData`], and [`rebuild`] runs them in
//! order. But for those of touches, each model's own `train` or `fit` takes prints from anywhere.

mod augment;
mod classifiers;
mod data;
mod figures;
mod finder;
mod loss;
mod manifest;
mod matcher;
mod nn;
mod perceptron;
mod quantiles;
mod rebuild;
mod recipe;
mod schedule;
mod teachers;
mod touch;
mod verifier;

pub use classifiers::{BayesOptions, LabelledFeatures, MlpOptions, Rprop};
pub use data::TrainingData;
pub use manifest::{Manifest, ManifestEntry};
pub use matcher::{MatedPair, ScoreFit, TrainingPrint};
pub use rebuild::rebuild;
pub use recipe::{Recipe, RecipeOptions, fine_tune};
pub use schedule::Schedule;
pub use verifier::{FusedTraining, GaborTraining, WedgeTraining};
