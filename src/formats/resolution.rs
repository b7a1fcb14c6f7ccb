//! An image together with where its resolution came from.

use crate::error::{Result, check_limit};
use crate::image::{Image, STANDARD_DPI};

pub(super) const CM_PER_INCH: f32 = 2.54;
/// Scanners' resolutions are multiples of this, which a whole number per centimetre blurs.
const ROUND_DPI: f32 = 50.0;

/// The dpi that was meant by one that was stored in a metric unit.
pub(super) fn round_dpi(exact: f32) -> f32 {
    let round = (exact / ROUND_DPI).round() * ROUND_DPI;
    if (round - exact).abs() < CM_PER_INCH {
        round
    } else {
        exact.round()
    }
}

pub(super) fn per_centimetre(dpi: f32) -> u16 {
    (dpi / CM_PER_INCH).round() as u16
}

/// Where an image's resolution came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResolutionSource {
    /// The caller stated it.
    Caller,
    /// The file states it.
    File,
    /// The file states two. The image was stretched to the finer, so that its pixels are square.
    Resampled {
        /// The file's resolution across.
        x_dpi: f32,
        /// The file's resolution down.
        y_dpi: f32,
    },
    /// There is none, or only a screen's such as 72 or 96, so 500 dpi is assumed.
    Assumed,
}

/// A decoded image file.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageFile {
    /// The pixels, as grey.
    pub image: Image,
    /// Where the image's resolution came from.
    pub resolution: ResolutionSource,
}

impl ImageFile {
    /// Takes raw 8-bit pixels, row by row from the top.
    pub fn from_raw(pixels: &[u8], width: usize, height: usize, dpi: Option<f32>) -> Result<Self> {
        let resolution = dpi.map_or(ResolutionSource::Assumed, |_| ResolutionSource::Caller);
        let dpi = dpi.unwrap_or(STANDARD_DPI);
        Image::check_shape(width, height, dpi)?;
        check_limit("the number of raw bytes", pixels.len(), width * height)?;
        let image = Image::new(pixels.to_vec(), width, height, dpi)?;
        Ok(Self { image, resolution })
    }
}
