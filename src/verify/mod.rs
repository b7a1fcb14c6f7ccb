//! Verifiers: they take any extractor's candidates and tell the genuine from the false.

mod conv;
mod conv_samples;
mod conv_training;
mod evidence;
mod labels;
mod load;
mod nearby;
pub(crate) mod published;
mod verifier;

pub use conv::ConvVerifier;
pub(crate) use evidence::minutiae_show_finger;
pub use labels::{LabelledPrint, label};
pub use load::verifier_from_bytes;
pub use published::{
    FusedTraining, FusedVerifier, GaborFeatures, GaborTraining, GaborVerifier, WedgeTraining,
    WedgeVerifier,
};
pub use verifier::{Kept, Verifier, VerifyOptions};
pub(crate) use verifier::{best_distinct, eased};
