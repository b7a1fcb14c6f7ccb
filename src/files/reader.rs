//! From one file's bytes to prints, with a note for each thing that is assumed on the way.

use std::path::Path;

use super::note::{Note, NoteKind, Noted};
use super::options::{OpenOptions, XytConvention};
use super::print::{MinutiaList, Print};
use crate::error::{Error, Result};
use crate::formats::{self, FileKind, ImageFile, MinFile, Record, ResolutionSource, View, XytForm};
use crate::geometry::Minutia;
use crate::image::{Image, STANDARD_DPI};
use crate::matching::Template;

pub(super) struct Reader<'a> {
    path: &'a Path,
    pub options: OpenOptions,
    notes: Vec<Note>,
}

impl<'a> Reader<'a> {
    /// What `read` makes of the file at `path`, and its notes. Errors name the file.
    pub fn run<T>(
        path: &'a Path,
        options: OpenOptions,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Noted<T>> {
        let mut reader = Self {
            path,
            options,
            notes: Vec::new(),
        };
        match read(&mut reader) {
            Ok(value) => Ok(Noted {
                value,
                notes: reader.notes,
            }),
            Err(named @ Error::InFile { .. }) => Err(named),
            Err(error) => Err(error.in_file(path)),
        }
    }

    pub fn note(&mut self, kind: NoteKind) {
        self.notes.push(kind.about(self.path));
    }

    pub fn bytes(&self) -> Result<(FileKind, Vec<u8>)> {
        formats::read_file(self.path)
    }

    /// A file of exactly one byte for each pixel of the stated size is raw pixels.
    pub fn raw_pixels(&mut self) -> Result<Option<Image>> {
        let length = usize::try_from(std::fs::metadata(self.path)?.len()).unwrap_or(usize::MAX);
        let is_exact =
            |&(width, height): &(usize, usize)| width.checked_mul(height) == Some(length);
        let Some((width, height)) = self.options.size.filter(is_exact) else {
            return Ok(None);
        };
        let dpi = self.dpi(None);
        Image::check_shape(width, height, dpi)?;
        Image::new(std::fs::read(self.path)?, width, height, dpi).map(Some)
    }

    /// The file's one print, or a record's first view.
    pub fn first_print(&mut self, kind: FileKind, bytes: &[u8]) -> Result<Print> {
        Ok(match kind {
            FileKind::Image => Print::Image(self.image(bytes)?),
            FileKind::Stored => Print::Template(Template::from_bytes(bytes)?.into()),
            _ => Print::Minutiae(self.minutiae(kind, bytes)?),
        })
    }

    pub fn image(&mut self, bytes: &[u8]) -> Result<Image> {
        let ImageFile { image, resolution } = decode(bytes, self.options.dpi)?;
        match resolution {
            ResolutionSource::Resampled { x_dpi, y_dpi } => self.note(NoteKind::Resampled {
                dpi: (x_dpi, y_dpi),
                size: (image.width(), image.height()),
            }),
            ResolutionSource::Assumed => self.note(NoteKind::ResolutionAssumed),
            ResolutionSource::Caller | ResolutionSource::File => {}
        }
        Ok(image)
    }

    /// The minutiae of an xyt or `.min` file, or of a record's first view.
    pub fn minutiae(&mut self, kind: FileKind, bytes: &[u8]) -> Result<MinutiaList> {
        let (minutiae, size) = match kind {
            FileKind::Record => return self.first_view(&Record::from_bytes(bytes)?),
            FileKind::Min => {
                let file = MinFile::from_bytes(bytes)?;
                (file.minutiae, Some((file.width, file.height)))
            }
            FileKind::Xyt => (self.xyt(bytes)?, self.options.size),
            FileKind::Image | FileKind::Stored => {
                return Err(Error::Unsupported(
                    "not an xyt, .min, ISO or ANSI file".into(),
                ));
            }
        };
        let dpi = self.options.dpi.unwrap_or(STANDARD_DPI);
        Ok(MinutiaList {
            minutiae,
            size,
            dpi,
        })
    }

    pub fn first_view(&mut self, record: &Record) -> Result<MinutiaList> {
        let views = views(record)?;
        if views.len() > 1 {
            self.note(NoteKind::FirstViewOnly(views.len()));
        }
        Ok(self.view(&views[0]))
    }

    pub fn every_view(&mut self, record: &Record) -> Result<Vec<MinutiaList>> {
        Ok(views(record)?.iter().map(|view| self.view(view)).collect())
    }

    fn view(&mut self, view: &View) -> MinutiaList {
        let view = match self.options.dpi {
            Some(_) => view.clone(),
            None => view.with_square_pixels(),
        };
        let stated_size = Some((view.width.into(), view.height.into()));
        MinutiaList {
            dpi: self.dpi(view.dpi()),
            size: stated_size.filter(|(w, h)| w * h > 0).or(self.options.size),
            minutiae: view.minutiae,
        }
    }

    fn xyt(&self, bytes: &[u8]) -> Result<Vec<Minutia>> {
        let OpenOptions { xyt, size, .. } = self.options;
        if xyt == Some(XytConvention::M1) {
            return formats::read_xyt(bytes, XytForm::M1);
        }
        let height = size.map_or(0, |(_, height)| height);
        let mut minutiae = formats::read_xyt(bytes, XytForm::Native { height })?;
        if xyt.is_none() && formats::looks_like_m1(&minutiae) {
            return Err(Error::XytConventionNeeded);
        }
        if size.is_none() {
            let top = minutiae.iter().map(|m| m.y).fold(0.0, f32::min);
            minutiae.iter_mut().for_each(|m| m.y -= top);
        }
        Ok(minutiae)
    }

    fn dpi(&mut self, stated: Option<f32>) -> f32 {
        self.options.dpi.or(stated).unwrap_or_else(|| {
            self.note(NoteKind::ResolutionAssumed);
            STANDARD_DPI
        })
    }
}

fn views(record: &Record) -> Result<&[View]> {
    match &record.views[..] {
        [] => Err(Error::InsufficientData("the record holds no view".into())),
        views => Ok(views),
    }
}

#[cfg(feature = "image-files")]
fn decode(bytes: &[u8], dpi: Option<f32>) -> Result<ImageFile> {
    ImageFile::from_bytes(bytes, dpi)
}

#[cfg(not(feature = "image-files"))]
fn decode(_: &[u8], _: Option<f32>) -> Result<ImageFile> {
    Err(Error::Unsupported(
        "this build lacks the feature image-files".into(),
    ))
}
