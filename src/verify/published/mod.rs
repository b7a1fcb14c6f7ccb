//! The verifiers of Chikkerur, Govindaraju, Pankanti, Bolle and Ratha, and their fusion.

pub(crate) mod fused;
pub(crate) mod gabor;
mod patches;
mod scorer;
mod training_set;
pub(crate) mod wedge;

pub use fused::{FusedTraining, FusedVerifier};
pub use gabor::{GaborFeatures, GaborTraining, GaborVerifier};
pub use wedge::{WedgeTraining, WedgeVerifier};
