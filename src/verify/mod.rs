//! Verifiers: they take any extractor's candidates and tell the genuine from the false.

mod labels;

mod verifier;

pub use labels::{LabelledPrint, label};

pub use verifier::{Kept, Verifier, VerifyOptions};
