//! One print, in whatever form its file holds it.

use std::path::Path;

use super::note::{Note, NoteKind};
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::{Label, View};
use crate::geometry::{Minutia, STANDARD_DPI};
use crate::image::Image;
use crate::matching::Template;

/// One capture, as a file holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Print {
    /// From an image file, a container or raw pixels. It may show several fingers.
    Image(Image),
    /// From an xyt or `.min` file, a card record, or one view of a record.
    Minutiae(MinutiaList),
    /// A template that this library stored.
    Template(Box<Template>),
}

/// A print, and what its file says of it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The print.
    pub print: Print,
    /// Its finger and impression.
    pub label: Label,
    /// The view that it came from, with all that a conversion carries over.
    pub(super) view: Option<View>,
}

/// Minutiae without their image.
#[derive(Clone, Debug, PartialEq)]
pub struct MinutiaList {
    /// In square pixels.
    pub minutiae: Vec<Minutia>,
    /// The image's width and height. Where a native xyt file has none, y is right but for a shift.
    pub size: Option<(usize, usize)>,
    /// The image's resolution.
    pub dpi: f32,
}

impl Print {
    /// Its template, extracting if it is an image.
    pub fn into_template(self, engine: &Engine) -> Result<Template> {
        match self {
            Self::Image(image) => engine.template(&image),
            Self::Minutiae(list) => engine.template_from_minutiae(&list.minutiae, list.dpi),
            Self::Template(template) => Ok(*template),
        }
    }
}

impl MinutiaList {
    /// What to tell a user who writes these minutiae, from the file `path`, as text, unless they are
    /// at the resolution that text is read at.
    pub fn resolution_note(&self, path: &Path) -> Option<Note> {
        (self.dpi != STANDARD_DPI).then(|| NoteKind::ResolutionNotWritten(self.dpi).about(path))
    }

    /// The same minutiae in pixels of 500 dpi, at which NBIS's files are read.
    pub fn rescaled(mut self) -> Self {
        let scale = STANDARD_DPI / self.dpi;
        for minutia in &mut self.minutiae {
            (minutia.x, minutia.y) = (minutia.x * scale, minutia.y * scale);
        }
        let side = |pixels: usize| (pixels as f32 * scale).ceil() as usize;
        Self {
            size: self.size.map(|(width, height)| (side(width), side(height))),
            dpi: STANDARD_DPI,
            ..self
        }
    }
}
