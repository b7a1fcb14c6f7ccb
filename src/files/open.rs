//! Opening a file of any kind, told apart by its content. Errors name the file.

use std::path::Path;

use super::input::AsInput;
use super::note::Noted;
use super::options::{OpenOptions, Wanted};
use super::print::{Entry, MinutiaList, Print};
use super::reader::Reader;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::Template;

impl OpenOptions {
    /// Every print in a file, and at least one: each image of a container and each view of a record.
    /// One that cannot be decoded is left out with a note.
    pub fn prints(&self, file: impl AsInput) -> Result<Noted<Vec<Entry>>> {
        Reader::run(file, *self, |reader| {
            let all = reader.each(Wanted::Any, |_, entry| Ok(vec![entry]))?;
            Ok(all.into_iter().map(|numbered| numbered.1).collect())
        })
    }

    /// The first print in a file, with a note if there are more.
    pub fn first_print(&self, file: impl AsInput) -> Result<Noted<Print>> {
        Reader::run(file, *self, |reader| reader.first(Wanted::Any))
    }

    /// The template of the first print in a file, with a note if there are more.
    pub fn template(&self, file: impl AsInput, engine: &Engine) -> Result<Noted<Template>> {
        Reader::run(file, *self, |reader| {
            reader.first(Wanted::Any)?.into_template(engine)
        })
    }

    /// The first image in a file, or raw pixels.
    pub fn image(&self, file: impl AsInput) -> Result<Noted<Image>> {
        Reader::run(file, *self, |reader| {
            match reader.first(Wanted::Images)? {
                Print::Image(image) => Ok(image),
                _ => unreachable!("only images were wanted"),
            }
        })
    }

    /// The first list of minutiae in a file.
    pub fn minutiae(&self, file: impl AsInput) -> Result<Noted<MinutiaList>> {
        Reader::run(file, *self, |reader| {
            match reader.first(Wanted::Minutiae)? {
                Print::Minutiae(list) => Ok(list),
                _ => unreachable!("only minutiae were wanted"),
            }
        })
    }

    /// The minutiae that were found in `image`. A file that states another size is refused.
    pub fn candidates(&self, path: impl AsRef<Path>, image: &Image) -> Result<Noted<Vec<Minutia>>> {
        let (width, height) = (image.width(), image.height());
        let size = Some((width, height));
        let Noted { value: list, notes } = Self { size, ..*self }.minutiae(&path)?;
        if let Some((w, h)) = list.size.filter(|_| list.size != size) {
            let reason = format!("they are from one of {w}x{h}, not {width}x{height}");
            return Err(Error::CandidatesDoNotFit(reason).in_file(path));
        }
        Ok(Noted {
            value: list.minutiae,
            notes,
        })
    }
}

impl Template {
    /// The template of the first print in a file of any kind.
    ///
    /// [`OpenOptions::fingers`] gives every finger, takes what the file does not state, and says
    /// what it assumed.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(OpenOptions::default()
            .template(path, Engine::embedded())?
            .value)
    }
}
