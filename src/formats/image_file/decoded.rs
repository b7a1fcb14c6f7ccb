//! What every decoder is asked first, and what it gives.

use crate::error::{Error, Result, check_limit};
use crate::formats::kind::Codec;
use crate::image::MAX_PIXELS;

/// The most bytes of samples, before they become grey.
const MAX_SAMPLE_BYTES: usize = 4 * MAX_PIXELS;

/// Grey pixels, turned as a viewer shows them, and the resolution across and down.
pub(super) struct Decoded {
    pub pixels: Vec<u8>,
    pub width: usize,
    pub height: usize,
    pub dpi: Option<[f32; 2]>,
}

/// Decides from the width, height and stated resolution whether decoding may begin.
pub(super) type Admit<'a> = &'a dyn Fn(usize, usize, Option<[f32; 2]>) -> Result<()>;

pub(super) fn check_sample_bytes(bytes: usize) -> Result<()> {
    check_limit("the decoded size in bytes", bytes, MAX_SAMPLE_BYTES)
}

impl Codec {
    pub(super) fn malformed(self, reason: impl ToString) -> Error {
        let name = match self {
            Self::Wsq => "WSQ",
            Self::Png => "PNG",
            Self::Tiff => "TIFF",
            Self::Bmp => "BMP",
            Self::Jpeg => "JPEG",
            Self::Jpeg2000 => "JPEG 2000",
            Self::Pgm => "PGM",
        };
        // A decoder's message may span lines, or repeat bytes of the file.
        Error::malformed(
            name,
            reason.to_string().replace(char::is_control, " ").trim(),
        )
    }
}
