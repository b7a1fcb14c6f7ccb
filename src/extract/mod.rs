//! Extractors: from an image to its minutiae.

mod extractor;

pub use extractor::{Extractor, Verified};
