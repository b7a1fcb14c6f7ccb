//! Image files, NBIS files, and ISO and ANSI records.
//!
//! Readers give minutiae in the library's one convention, and writers take them in it.

mod file;
#[cfg(feature = "image-files")]
mod image_file;
mod min;
mod record;
mod resolution;
pub(crate) mod text;
mod writable;
mod xyt;

pub use file::{FileKind, MAX_IMAGE_FILE_BYTES, MAX_RECORD_BYTES, MAX_TEXT_BYTES, read_file};
pub use min::{MinFile, direction_from_mindtct, direction_to_mindtct};
pub use record::{Encoded, Extension, MAX_VIEW_MINUTIAE, Record, Standard, View};
pub use resolution::{ImageFile, ResolutionSource};
pub use xyt::{XytForm, XytRow, looks_like_m1, read_xyt, write_xyt};
