//! The formats of everything that the library stores.

mod envelope;
mod model;

pub(crate) use envelope::{Format, Reader, Writer, checksum_of, tag_of, version_of};
pub(crate) use model::{MAX_MODEL_BYTES, ModelFile, check_preprocessing, described};
