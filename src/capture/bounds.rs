//! A box in an image.

use crate::error::Result;
use crate::image::Image;

/// Whole pixels of the caller's image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Bounds {
    /// These pixels of `image`.
    pub(crate) fn cut_from(self, image: &Image) -> Result<Image> {
        image.cropped(self.x, self.y, self.width, self.height)
    }

    /// The pixels of an image of `size` that lie between two corners.
    pub(super) fn between(first: (f32, f32), last: (f32, f32), size: (usize, usize)) -> Self {
        let span = |from: f32, to: f32, length: usize| {
            let first = (from.ceil() as usize).min(length - 1);
            (first, (to as usize).clamp(first, length - 1) - first + 1)
        };
        let ((x, width), (y, height)) =
            (span(first.0, last.0, size.0), span(first.1, last.1, size.1));
        Self {
            x,
            y,
            width,
            height,
        }
    }
}
