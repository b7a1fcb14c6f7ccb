//! One image or list of minutiae in a file that may hold several, before it is decoded.
#![cfg_attr(not(feature = "image-files"), allow(dead_code))]

use std::borrow::Cow;

use super::label::Label;
use super::raw::Depth;
use super::record::View;
use super::resolution::{CM_PER_INCH, round_dpi};
use crate::error::{Result, check_limit};
use crate::image::MAX_PIXELS;

/// The most images and views in one file.
pub const MAX_FILE_PRINTS: usize = 1000;
/// The most pixels in all the images of one file.
pub const MAX_FILE_PIXELS: usize = 4 * MAX_PIXELS;

pub(crate) struct Part<'a> {
    pub label: Label,
    pub content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Image(StoredImage<'a>),
    Minutiae(View),
}

/// An image's bytes, and what its container says of them.
pub(crate) struct StoredImage<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    /// A compressed image's own header wins over it.
    pub(super) size: (usize, usize),
    /// `None` where the image is compressed.
    pub(super) depth: Option<Depth>,
    /// Across and down. It wins over the image's own.
    pub(super) dpi: Option<[f32; 2]>,
}

impl<'a> StoredImage<'a> {
    /// An image file that is in no container.
    pub(super) fn alone(bytes: &'a [u8]) -> Self {
        Self {
            bytes: bytes.into(),
            size: (0, 0),
            depth: None,
            dpi: None,
        }
    }
}

impl Part<'_> {
    pub(super) fn of_view(view: View) -> Self {
        Self {
            label: Label::new(view.finger, view.impression),
            content: Content::Minutiae(view),
        }
    }

    pub(super) fn into_owned(self) -> Part<'static> {
        let content = match self.content {
            Content::Minutiae(view) => Content::Minutiae(view),
            Content::Image(image) => Content::Image(StoredImage {
                bytes: image.bytes.into_owned().into(),
                ..image
            }),
        };
        Part { content, ..self }
    }

    /// As many as its container states.
    pub(super) fn pixels(&self) -> usize {
        match &self.content {
            Content::Image(image) => image.size.0.saturating_mul(image.size.1),
            Content::Minutiae(_) => 0,
        }
    }
}

pub(super) fn check_part_count(count: usize) -> Result<()> {
    check_limit("the number of prints in the file", count, MAX_FILE_PRINTS)
}

pub(crate) fn check_file_pixels(pixels: usize) -> Result<()> {
    check_limit("the number of pixels in the file", pixels, MAX_FILE_PIXELS)
}

/// The dpi of a container's two resolutions, whose unit is 1 for an inch and 2 for a centimetre.
pub(super) fn stated_dpi(unit: usize, resolutions: [usize; 2]) -> Option<[f32; 2]> {
    let in_dpi = |resolution: usize| match (unit, resolution) {
        // Writers mix the units up, and with the stated one these would be no scanner's.
        (2, 500 | 1000) => Some(resolution as f32),
        (1, 197) | (2, _) => Some(round_dpi(resolution as f32 * CM_PER_INCH)),
        (1, _) => Some(resolution as f32),
        _ => None,
    };
    Some([in_dpi(resolutions[0])?, in_dpi(resolutions[1])?])
}
