//! One print, in whatever form its file holds it.

use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::Template;

/// One impression of one finger, as a file holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Print {
    /// From an image file, or raw pixels.
    Image(Image),
    /// From an xyt or `.min` file, or one view of a record.
    Minutiae(MinutiaList),
    /// A template that this library stored.
    Template(Box<Template>),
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
