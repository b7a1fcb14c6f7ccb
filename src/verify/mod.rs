//! Verifiers: they take any extractor's candidates and tell the genuine from the false.

pub(crate) mod conv;
mod crowds;
mod evidence;
pub(crate) mod labels;
mod load;
pub(crate) mod published;
mod selection;
mod verifier;

pub use conv::ConvVerifier;
pub use labels::{LabelledPrint, label};
pub use load::verifier_from_bytes;
pub use published::{FusedVerifier, GaborFeatures, GaborVerifier, WedgeVerifier};
pub use selection::Kept;
pub(crate) use selection::{best_distinct, eased};
pub use verifier::{Verifier, VerifyOptions};

// Names that users know from here, though they are defined further up.
#[cfg(feature = "train")]
pub use crate::train::{FusedTraining, GaborTraining, WedgeTraining};
