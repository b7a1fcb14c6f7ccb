//! What a file holds for a registry: fingers, or the touches of a small sensor.

use super::finger::FileFinger;
use super::input::AsInput;
use super::note::Noted;
use super::options::{OpenOptions, Wanted};
use super::print::Print;
use super::reader::Reader;
use crate::engine::{Engine, EnrolledFinger};
use crate::error::Result;
use crate::formats::Label;
use crate::image::Image;
use crate::touch::picture::is_touch;
use crate::touch::storage::is_stored_finger;

#[allow(clippy::large_enum_variant, reason = "a file has few")]
pub(crate) enum Captured {
    Finger(FileFinger),
    Touch(Image, Label),
    Touches(EnrolledFinger),
}

impl OpenOptions {
    /// As [`fingers`](Self::fingers), but that a small image stays as it is.
    pub(crate) fn captures(
        &self,
        file: impl AsInput,
        engine: &Engine,
    ) -> Result<Noted<Vec<Captured>>> {
        Reader::run(file, *self, |reader| {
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
