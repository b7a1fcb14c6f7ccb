//! From one file's bytes to prints, with a note for each thing that is assumed on the way.

use std::borrow::Cow;
use std::path::Path;

use super::input::{AsInput, Input};
use super::layout::{self, Layout, Piece};
use super::note::{Note, NoteKind, Noted};
use super::options::{OpenOptions, Wanted, XytConvention};
use super::print::{Entry, MinutiaList, Print};
use crate::error::{Error, Result};
use crate::formats::part::{Content, Part, StoredImage, check_file_pixels};
use crate::formats::{
    self, Depth, FileKind, ImageFile, Label, MinFile, ResolutionSource, View, XytForm,
};
use crate::geometry::Minutia;
use crate::image::{Image, STANDARD_DPI};
use crate::matching::Template;

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub layout: Layout,
    pub options: OpenOptions,
    notes: Vec<Note>,
    /// In the images that were decoded so far. A container may understate them.
    pixels: usize,
}

/// What came of each print of a file, and its number from 1. The only one has none.
pub(crate) type Numbered<T> = Vec<(Option<usize>, T)>;

impl Reader<'_> {
    /// What `read` makes of a file, and its notes. Errors name the file.
    pub fn run<T>(
        file: impl AsInput,
        options: OpenOptions,
        read: impl FnOnce(&mut Reader) -> Result<T>,
    ) -> Result<Noted<T>> {
        let input = file.as_input();
        let bytes = match input {
            Input::Path(path) => layout::load(path, &options).map(Cow::Owned),
            Input::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        };
        let noted = |bytes: Cow<[u8]>| {
            let mut reader = Reader {
                path: input.name(),
                bytes: &bytes,
                layout: Layout::of(&bytes, bytes.len(), &options)?,
                options,
                notes: Vec::new(),
                pixels: 0,
            };
            Ok(Noted {
                value: read(&mut reader)?,
                notes: reader.notes,
            })
        };
        bytes
            .and_then(noted)
            .map_err(|error| error.in_file(input.name()))
    }

    pub fn note(&mut self, kind: NoteKind) {
        let note = kind.about(self.path);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The first of the `wanted` prints, with a note if there are more.
    pub fn first(&mut self, wanted: Wanted) -> Result<Print> {
        let mut pieces = self.layout.pieces(self.bytes)?;
        pieces.retain(|piece| piece.is(wanted));
        if pieces.len() > 1 {
            self.note(NoteKind::FirstViewOnly(pieces.len()));
        }
        let first = pieces.into_iter().next();
        Ok(self.entry(first.ok_or_else(|| self.lacks(wanted))?)?.print)
    }

    /// What `split` makes of each of the `wanted` prints: one thing, or one for each finger.
    ///
    /// A print that fails is left out with a note, unless all do. It keeps its number, as does one
    /// that is not wanted, so that a finger has one number whatever is done with the file.
    pub fn each<T>(
        &mut self,
        wanted: Wanted,
        mut split: impl FnMut(&mut Self, Entry) -> Result<Vec<T>>,
    ) -> Result<Numbered<T>> {
        let (mut all, mut count, mut first_error) = (Vec::new(), 0, None);
        for piece in self.layout.pieces(self.bytes)? {
            let number = count + 1;
            count = number;
            if !piece.is(wanted) {
                continue;
            }
            let entry = self.entry(piece);
            check_file_pixels(self.pixels)?;
            let is_unreadable = entry.is_err();
            match entry.and_then(|entry| split(self, entry)) {
                Ok(items) => {
                    count += items.len().saturating_sub(1);
                    all.extend((number..).zip(items));
                }
                Err(error) => {
                    self.note(NoteKind::PrintLeftOut {
                        number,
                        reason: error.to_string(),
                        is_unreadable,
                    });
                    first_error.get_or_insert(error);
                }
            }
        }
        if all.is_empty() {
            return Err(first_error.unwrap_or_else(|| self.lacks(wanted)));
        }
        let numbered = |(number, item)| ((count > 1).then_some(number), item);
        Ok(all.into_iter().map(numbered).collect())
    }

    fn lacks(&self, wanted: Wanted) -> Error {
        match wanted {
            _ if self.bytes.is_empty() => Error::InvalidImage("the file is empty".into()),
            Wanted::Images => Error::Unsupported("it holds minutiae, not an image".into()),
            _ => Error::Unsupported("not an xyt, .min, ISO or ANSI file of minutiae".into()),
        }
    }

    fn entry(&mut self, piece: Piece) -> Result<Entry> {
        let (print, label, view) = match piece {
            Piece::Whole(layout, bytes) => (self.whole(layout, bytes)?, Label::default(), None),
            Piece::Part(Part { label, content }) => match content {
                Content::Image(image) => (Print::Image(self.image(&image)?), label, None),
                Content::Minutiae(view) => (Print::Minutiae(self.view(&view)), label, Some(view)),
            },
        };
        let print = match print {
            Print::Image(image) => Print::Image(self.options.with_sensor(image)?),
            other => other,
        };
        Ok(Entry { print, label, view })
    }

    fn whole(&mut self, layout: Layout, bytes: &[u8]) -> Result<Print> {
        let OpenOptions { dpi, size, .. } = self.options;
        let (minutiae, size, dpi) = match layout {
            Layout::Raw(depth, size) => return self.raw(depth, size, bytes).map(Print::Image),
            Layout::Known(FileKind::Stored) => {
                return Ok(Print::Template(Template::from_bytes(bytes)?.into()));
            }
            // A card's millimetres do not depend on a resolution.
            Layout::Card(form) => (formats::read_card(bytes, form)?, size, None),
            Layout::Known(FileKind::Min) => {
                let file = MinFile::from_bytes(bytes)?;
                (file.minutiae, Some((file.width, file.height)), dpi)
            }
            Layout::Known(_) => (self.xyt(bytes)?, size, dpi),
        };
        Ok(Print::Minutiae(MinutiaList {
            minutiae,
            size,
            dpi: dpi.unwrap_or(STANDARD_DPI),
        }))
    }

    fn raw(&mut self, depth: Depth, size: (usize, usize), bytes: &[u8]) -> Result<Image> {
        let dpi = self.dpi(None);
        Image::check_shape(size.0, size.1, dpi)?;
        if depth == Depth::HALF_BYTE {
            self.note(NoteKind::TwoPixelsAByte);
        }
        Image::new(depth.to_grey(bytes, size)?, size.0, size.1, dpi)
    }

    fn image(&mut self, stored: &StoredImage) -> Result<Image> {
        let ImageFile { image, resolution } = decode(stored, self.options.dpi)?;
        self.pixels += image.pixels().len();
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

#[cfg(feature = "image-files")]
fn decode(stored: &StoredImage, dpi: Option<f32>) -> Result<ImageFile> {
    stored.decode(dpi)
}

#[cfg(not(feature = "image-files"))]
fn decode(_: &StoredImage, _: Option<f32>) -> Result<ImageFile> {
    Err(Error::Unsupported(
        "this build lacks the feature image-files".into(),
    ))
}
