//! An array of any depth and colour, as the image that a file of it would give.

use std::borrow::Cow;

use image::ColorType;
use ndarray::ArrayView3;

use super::grey;
use crate::error::{Error, Result};
use crate::formats::part::StoredImage;
use crate::formats::raw::Depth;
use crate::formats::resolution::ImageFile;
use crate::image::{Image, MAX_DPI};

/// Real samples that end between 1 and this are black on a scale to 255, and so were likely meant
/// for one to 1, or were standardised.
const LEAST_WHITE: f32 = 16.0;

/// Pixels indexed `[y, x, channel]`, in any memory layout. The channels are grey, grey and alpha,
/// RGB or RGBA.
#[derive(Clone, Copy)]
pub enum PixelArray<'a> {
    /// From 0 to 255.
    Bytes(ArrayView3<'a, u8>),
    /// Of 8 to 16 bits, which give the top eight of those in use.
    Integers(ArrayView3<'a, i64>),
    /// From 0 to 1, from 0 to 255, or whole numbers of up to 16 bits.
    Reals(ArrayView3<'a, f32>),
}

impl PixelArray<'_> {
    /// Refuses a `(height, width, channels)` that no image has, before anything is copied for it.
    pub fn check_shape((height, width, channels): (usize, usize, usize)) -> Result<()> {
        if !(1..=4).contains(&channels) {
            return Err(Error::InvalidImage(format!(
                "its shape is {height}x{width}x{channels}; the last axis must hold 1 to 4 channels"
            )));
        }
        Image::check_shape(width, height, MAX_DPI)
    }

    fn shape(self) -> (usize, usize, usize) {
        match self {
            Self::Bytes(samples) => samples.dim(),
            Self::Integers(samples) => samples.dim(),
            Self::Reals(samples) => samples.dim(),
        }
    }

    fn to_grey(self) -> Result<Vec<u8>> {
        use ColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgba8, Rgba16};
        let colour = self.shape().2 - 1;
        let wide = match self {
            Self::Bytes(samples) => {
                let bytes = samples.as_standard_layout().into_owned();
                let bytes = bytes.into_raw_vec_and_offset().0;
                return grey::from_samples(bytes, [L8, La8, Rgb8, Rgba8][colour]);
            }
            Self::Integers(samples) => of_integers(samples)?,
            Self::Reals(samples) => of_reals(samples)?,
        };
        let bytes = wide.into_iter().flat_map(u16::to_ne_bytes).collect();
        grey::from_samples(bytes, [L16, La16, Rgb16, Rgba16][colour])
    }
}

fn of_integers(samples: ArrayView3<i64>) -> Result<Vec<u16>> {
    let refusal = |value| Error::InvalidImage(format!("a pixel is {value}, outside 0 to 65535"));
    let narrow = |&value: &i64| u16::try_from(value).map_err(|_| refusal(value));
    samples.iter().map(narrow).collect()
}

fn of_reals(samples: ArrayView3<f32>) -> Result<Vec<u16>> {
    if !samples.iter().all(|value| value.is_finite()) {
        return Err(Error::InvalidImage("a pixel is not a finite number".into()));
    }
    let low = samples.iter().copied().fold(f32::INFINITY, f32::min);
    let high = samples.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    // Rounding errors may pass either end of a scale, by less than half a grey level.
    let fits = |scale: f32| low * scale > -0.5 && high * scale < 255.5;
    let is_whole = || {
        samples
            .iter()
            .all(|&value| f32::from(value as u16) == value)
    };
    let scale = if fits(255.0) {
        255.0
    } else if high >= LEAST_WHITE && (fits(1.0) || is_whole()) {
        1.0
    } else {
        return Err(Error::InvalidImage(format!(
            "its pixels run from {low} to {high}, so its black and white are not known; \
             bring them into 0 to 1, or 0 to 255"
        )));
    };
    Ok(Vec::from_iter(
        samples.iter().map(|value| (value * scale).round() as u16),
    ))
}

impl ImageFile {
    /// Takes pixels that something else has decoded. `stated` is the resolution across and down that
    /// came with them, which is treated as a file's; `dpi` overrides it.
    pub fn from_array(
        samples: PixelArray,
        stated: Option<[f32; 2]>,
        dpi: Option<f32>,
    ) -> Result<Self> {
        let (height, width, _) = samples.shape();
        PixelArray::check_shape(samples.shape())?;
        let stored = StoredImage {
            bytes: Cow::Owned(samples.to_grey()?),
            size: (width, height),
            depth: Some(Depth::BYTE),
            dpi: stated,
        };
        stored.decode(dpi)
    }
}
