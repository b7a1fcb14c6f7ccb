//! Extractors: from an image to its minutiae.

mod builtin;
mod extractor;

pub use builtin::BuiltinExtractor;
pub use extractor::{Extractor, Verified};
