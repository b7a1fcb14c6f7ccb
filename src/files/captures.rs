//! What a file holds for a registry: fingers, or the touches of a small sensor.

use std::path::Path;

use super::finger::FileFinger;
use super::note::Noted;
use super::options::{OpenOptions, Wanted};
use super::print::Print;
use super::reader::Reader;
use crate::engine::{Engine, EnrolledFinger};
use crate::error::Result;
use crate::formats::Label;
use crate::image::{Image, STANDARD_DPI};
use crate::touch::storage::is_stored_finger;

/// An image of no more pixels than this, at 500 dpi, is a small sensor's.
const MAX_TOUCH_PIXELS: f32 = 192.0 * 192.0;

#[allow(clippy::large_enum_variant, reason = "a file has few")]
pub(crate) enum Captured {
    Finger(FileFinger),
    Touch(Image, Label),
    Touches(EnrolledFinger),
}

pub(crate) fn is_touch(image: &Image) -> bool {
    image.pixels().len() as f32 * (STANDARD_DPI / image.dpi()).powi(2) <= MAX_TOUCH_PIXELS
}

impl OpenOptions {
    /// As [`fingers`](Self::fingers), but that a small image stays as it is.
    pub(crate) fn captures(&self, path: &Path, engine: &Engine) -> Result<Noted<Vec<Captured>>> {
        Reader::run(path, *self, |reader| {
            if is_stored_finger(reader.bytes) {
                return Ok(vec![Captured::Touches(EnrolledFinger::from_bytes_with(
                    reader.bytes,
                    engine.clone(),
                )?)]);
            }
            let all = reader.each(Wanted::Any, |reader, entry| match entry.print {
                Print::Image(image) if is_touch(&image) => {
                    Ok(vec![Captured::Touch(image, entry.label)])
                }
                _ => Ok(reader
                    .fingers_of(entry, engine)?
                    .into_iter()
                    .map(Captured::Finger)
                    .collect()),
            })?;
            let numbered = |(number, captured)| match captured {
                Captured::Finger(finger) => Captured::Finger(FileFinger { number, ..finger }),
                other => other,
            };
            Ok(all.into_iter().map(numbered).collect())
        })
    }
}
