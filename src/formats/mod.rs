//! Image files, NBIS files, ISO and ANSI records, and ANSI/NIST-ITL transactions.
//!
//! Readers give minutiae in the library's one convention, and writers take them in it.

pub(crate) mod card;
mod cell;
mod contents;
mod cursor;
mod file;
#[cfg(feature = "image-files")]
mod image_file;
mod image_record;
mod kind;
mod label;
mod min;
pub(crate) mod part;
mod raw;
mod record;
mod resolution;
pub(crate) mod text;
mod transaction;
mod unknown;
mod wrapped;
mod writable;
mod xyt;

pub use card::{CardForm, read_card};
pub use cell::{from_cell, to_cell};
pub(crate) use contents::parts;
pub use file::read_file;
pub(crate) use file::read_within;
#[cfg(feature = "image-files")]
pub use image_file::PixelArray;
pub(crate) use kind::Limit;
pub use kind::{
    FileKind, MAX_IMAGE_FILE_BYTES, MAX_RECORD_BYTES, MAX_TEXT_BYTES, MAX_WRAPPED_BYTES,
};
pub use label::Label;
pub use min::{MinFile, direction_from_mindtct, direction_to_mindtct};
pub use part::{MAX_FILE_PIXELS, MAX_FILE_PRINTS};
pub(crate) use raw::Depth;
pub use record::{Encoded, Extension, MAX_VIEW_MINUTIAE, Record, Standard, View};
pub use resolution::{ImageFile, ResolutionSource};
pub use xyt::{XytForm, XytRow, looks_like_m1, read_xyt, write_xyt};
