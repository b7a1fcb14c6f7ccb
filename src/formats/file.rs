//! Telling files apart by content, and reading them within their limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{min, text};
use crate::error::{Error, Result, check_limit};
use crate::image::MAX_PIXELS;
use crate::stored::{MAX_MODEL_BYTES, tag_of};

/// The largest xyt or `.min` file.
pub const MAX_TEXT_BYTES: usize = 8 << 20;
/// The largest ISO or ANSI record, padding included.
pub const MAX_RECORD_BYTES: usize = 32 << 20;
/// The largest image file: the most pixels in four uncompressed channels, and room for headers.
pub const MAX_IMAGE_FILE_BYTES: usize = 4 * MAX_PIXELS + (1 << 20);

/// How much of a file's start decides its kind.
const HEAD_BYTES: usize = 512;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A WSQ, PNG, TIFF, BMP, JPEG or PGM image.
    Image,
    /// Text that is not a `.min`, so xyt in either form. MINDTCT writes an empty one for a blank.
    Xyt,
    /// MINDTCT's `.min`.
    Min,
    /// An ISO 19794-2 or ANSI 378 record.
    Record,
    /// A template or model that this library stored.
    Stored,
}

impl FileKind {
    /// The kind of a file that starts with `bytes`. Raw pixels have none.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if Codec::of(bytes).is_some() {
            return Some(Self::Image);
        }
        if bytes.starts_with(b"FMR\0") {
            return Some(Self::Record);
        }
        if tag_of(bytes).is_some() {
            return Some(Self::Stored);
        }
        let head = text::decode(&bytes[..bytes.len().min(HEAD_BYTES)]).ok()?;
        if head.chars().any(|c| c.is_control() && !c.is_whitespace()) {
            return None;
        }
        let is_min = text::lines(&head).any(min::is_header);
        Some(if is_min { Self::Min } else { Self::Xyt })
    }

    pub(super) fn check_size(self, bytes: usize) -> Result<()> {
        let (what, limit) = self.limit();
        check_limit(what, bytes, limit)
    }

    fn limit(self) -> (&'static str, usize) {
        match self {
            Self::Image => ("the image file's size in bytes", MAX_IMAGE_FILE_BYTES),
            Self::Xyt | Self::Min => ("the text's size in bytes", MAX_TEXT_BYTES),
            Self::Record => ("the record's size in bytes", MAX_RECORD_BYTES),
            Self::Stored => ("the stored size in bytes", MAX_MODEL_BYTES),
        }
    }
}

/// An image file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Wsq,
    Png,
    Tiff,
    Bmp,
    Jpeg,
    Pgm,
}

impl Codec {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [0xff, 0xa0, 0xff, ..] => Self::Wsq,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Self::Tiff,
            [b'B', b'M', ..] => Self::Bmp,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'P', b'1'..=b'7', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Self::Pgm,
            _ => return None,
        })
    }
}

/// Reads a file or pipe of any known kind. One past its kind's limit is refused from its first
/// bytes and its length. Errors name the file.
pub fn read_file(path: impl AsRef<Path>) -> Result<(FileKind, Vec<u8>)> {
    let read = || -> Result<_> {
        let mut file = File::open(&path)?;
        let mut bytes = Vec::with_capacity(HEAD_BYTES);
        (&mut file)
            .take(HEAD_BYTES as u64)
            .read_to_end(&mut bytes)?;
        let kind = FileKind::of(&bytes).ok_or_else(|| {
            Error::Unsupported(
                "the content is not WSQ, PNG, TIFF, BMP, JPEG, PGM, xyt, .min, an ISO or ANSI \
                 record or a stored template; raw pixels need their size"
                    .into(),
            )
        })?;
        let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        kind.check_size(length)?;
        bytes.reserve(length);
        // A pipe states no length.
        file.take(kind.limit().1 as u64).read_to_end(&mut bytes)?;
        kind.check_size(bytes.len())?;
        Ok((kind, bytes))
    };
    read().map_err(|error| error.in_file(&path))
}
