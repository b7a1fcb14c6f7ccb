//! What the caller says of a file.

use crate::error::Result;
use crate::formats::CardForm;
use crate::image::Image;

/// What a file may not say about itself, and the calls that open files with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OpenOptions {
    /// The resolution, in place of what a file states.
    pub dpi: Option<f32>,
    /// Whether an image's resolution is [known to be right](crate::Image::with_pinned_dpi).
    pub is_dpi_pinned: bool,
    /// The [least contrast](crate::Image::with_min_contrast) of an image's ridges, in place of the
    /// default.
    pub min_contrast: Option<f32>,
    /// The convention of an xyt file. With none it is native, and one that looks like `-m1` is
    /// refused.
    pub xyt: Option<XytConvention>,
    /// A file of no known kind is a card record of this form.
    pub card: Option<CardForm>,
    /// The width and height of raw pixels, or of an xyt file's image.
    pub size: Option<(usize, usize)>,
}

impl OpenOptions {
    /// `image`, with what these options say of its sensor: `is_dpi_pinned` and `min_contrast`.
    pub fn with_sensor(&self, mut image: Image) -> Result<Image> {
        if self.is_dpi_pinned {
            image = image.with_pinned_dpi();
        }
        match self.min_contrast {
            Some(grey_levels) => image.with_min_contrast(grey_levels),
            None => Ok(image),
        }
    }

    /// Those with which the pixels of `image` give that very image.
    pub fn of_image(image: &Image) -> Self {
        Self {
            dpi: Some(image.dpi()),
            is_dpi_pinned: image.is_dpi_pinned(),
            min_contrast: Some(image.min_contrast()),
            size: Some((image.width(), image.height())),
            ..Self::default()
        }
    }
}

/// Which of MINDTCT's two conventions an xyt file follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XytConvention {
    /// Its default, which BOZORTH3 reads.
    Native,
    /// That of its `-m1`.
    M1,
}

/// Which of the prints in a file or a folder are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Every kind.
    Any,
    /// Images, in containers too.
    Images,
    /// Lists of minutiae: neither images nor stored templates.
    Minutiae,
}
