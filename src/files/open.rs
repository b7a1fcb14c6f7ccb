//! Opening a file of any kind, told apart by its content. Errors name the file.

use std::path::Path;

use super::note::Noted;
use super::options::OpenOptions;
use super::print::{MinutiaList, Print};
use super::reader::Reader;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{FileKind, Record};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::Template;

impl OpenOptions {
    /// Every print in a file, and at least one: a record gives one for each view.
    pub fn prints(&self, path: impl AsRef<Path>) -> Result<Noted<Vec<Print>>> {
        Reader::run(path.as_ref(), *self, |reader| {
            if let Some(image) = reader.raw_pixels()? {
                return Ok(vec![Print::Image(image)]);
            }
            Ok(match reader.bytes()? {
                (FileKind::Record, bytes) => {
                    let views = reader.every_view(&Record::from_bytes(&bytes)?)?;
                    views.into_iter().map(Print::Minutiae).collect()
                }
                (kind, bytes) => vec![reader.first_print(kind, &bytes)?],
            })
        })
    }

    /// The first print in a file, with a note if there are more.
    pub fn first_print(&self, path: impl AsRef<Path>) -> Result<Noted<Print>> {
        Reader::run(path.as_ref(), *self, |reader| {
            if let Some(image) = reader.raw_pixels()? {
                return Ok(Print::Image(image));
            }
            let (kind, bytes) = reader.bytes()?;
            reader.first_print(kind, &bytes)
        })
    }

    /// An image file, or raw pixels.
    pub fn image(&self, path: impl AsRef<Path>) -> Result<Noted<Image>> {
        Reader::run(path.as_ref(), *self, |reader| {
            match reader.raw_pixels()? {
                Some(image) => Ok(image),
                None => reader.image(&reader.bytes()?.1),
            }
        })
    }

    /// The minutiae of an xyt or `.min` file, or of a record's first view.
    pub fn minutiae(&self, path: impl AsRef<Path>) -> Result<Noted<MinutiaList>> {
        Reader::run(path.as_ref(), *self, |reader| {
            let (kind, bytes) = reader.bytes()?;
            reader.minutiae(kind, &bytes)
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
    /// The template of an image, a stored template, an xyt or `.min` file, or a record's first view.
    ///
    /// [`OpenOptions::first_print`] also takes what the file does not state, and says what it
    /// assumed.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let print = OpenOptions::default().first_print(&path)?.value;
        print
            .into_template(Engine::embedded())
            .map_err(|error| error.in_file(path))
    }
}
