//! Training the verifiers.

mod conv;
mod ensemble;
mod gabor;
mod networks;
mod samples;
mod training_set;

pub use gabor::GaborTraining;
pub use networks::{FusedTraining, WedgeTraining};
