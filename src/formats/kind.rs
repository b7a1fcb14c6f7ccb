//! The kinds of file, their signatures and their limits.

use crate::error::{Result, check_limit};
use crate::image::MAX_PIXELS;
use crate::stored::{MAX_MODEL_BYTES, tag_of};

/// The largest xyt or `.min` file.
pub const MAX_TEXT_BYTES: usize = 8 << 20;
/// The largest ISO or ANSI record, padding included.
pub const MAX_RECORD_BYTES: usize = 32 << 20;
/// The largest image file, image record or transaction: the most pixels in four uncompressed
/// channels, and room for headers.
pub const MAX_IMAGE_FILE_BYTES: usize = 4 * MAX_PIXELS + (1 << 20);
/// The largest file of base64 or XML.
pub const MAX_WRAPPED_BYTES: usize = 64 << 20;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A WSQ, PNG, TIFF, BMP, JPEG, JPEG 2000 or PGM image.
    Image,
    /// xyt in either form. MINDTCT writes an empty one for a blank.
    Xyt,
    /// MINDTCT's `.min`.
    Min,
    /// An ISO 19794-2 or ANSI 378 record.
    Record,
    /// A template or model that this library stored.
    Stored,
    /// An ISO 19794-4 or ANSI 381 record of finger images.
    ImageRecord,
    /// An ANSI/NIST-ITL transaction in the traditional encoding.
    Transaction,
    /// Records or images in base64, bare or inside XML.
    Wrapped,
}

/// What is limited, and its largest value.
pub(crate) type Limit = (&'static str, usize);

impl FileKind {
    /// The kind of a binary file, by its first bytes.
    pub(super) fn by_signature(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [b'F', b'M', b'R', 0, ..] => Self::Record,
            [b'F', b'I', b'R', 0, ..] => Self::ImageRecord,
            [b'1', b'.', field @ ..] if is_first_field(field) => Self::Transaction,
            _ if Codec::of(bytes).is_some() => Self::Image,
            _ => tag_of(bytes).map(|_| Self::Stored)?,
        })
    }

    pub(crate) fn check_size(self, bytes: usize) -> Result<()> {
        let (what, limit) = self.limit();
        check_limit(what, bytes, limit)
    }

    pub(crate) fn limit(self) -> Limit {
        match self {
            Self::Image | Self::ImageRecord => {
                ("the image file's size in bytes", MAX_IMAGE_FILE_BYTES)
            }
            Self::Transaction => ("the transaction's size in bytes", MAX_IMAGE_FILE_BYTES),
            Self::Xyt | Self::Min => ("the text's size in bytes", MAX_TEXT_BYTES),
            Self::Wrapped => ("the base64 or XML's size in bytes", MAX_WRAPPED_BYTES),
            Self::Record => ("the record's size in bytes", MAX_RECORD_BYTES),
            Self::Stored => ("the stored size in bytes", MAX_MODEL_BYTES),
        }
    }
}

/// Whether `bytes` start with the field number 1 and its colon. Writers differ in the leading zeros.
fn is_first_field(bytes: &[u8]) -> bool {
    let digits = bytes.iter().take(10).skip_while(|&&digit| digit == b'0');
    digits.take(2).eq(b"1:")
}

/// An image file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Wsq,
    Png,
    Tiff,
    Bmp,
    Jpeg,
    Jpeg2000,
    Pgm,
}

impl Codec {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // Two letters alone would claim text and raw pixels; a BMP's header length is one byte.
        let is_short_header = || bytes.iter().skip(15).take(3).all(|&byte| byte == 0);
        Some(match bytes {
            [0xff, 0xa0, 0xff, ..] => Self::Wsq,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Self::Tiff,
            [b'B', b'M', ..] if is_short_header() => Self::Bmp,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [0, 0, 0, 12, b'j', b'P', b' ', b' ', ..] | [0xff, 0x4f, 0xff, 0x51, ..] => {
                Self::Jpeg2000
            }
            [b'P', b'1'..=b'7', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Self::Pgm,
            _ => return None,
        })
    }
}
