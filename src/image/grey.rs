//! An 8-bit grey image and its resolution.

use std::fmt;

use ndarray::ArrayView2;

use super::sensor::Sensor;
use crate::error::{Error, Result, check_limit, check_range};
use crate::geometry::STANDARD_DPI;

/// The lowest resolution accepted.
pub const MIN_DPI: f32 = 250.0;
/// The highest resolution accepted.
pub const MAX_DPI: f32 = 1200.0;
/// The most pixels along one side.
pub const MAX_SIDE: usize = 16_384;
/// The most pixels in an image, both as given and at 500 dpi.
pub const MAX_PIXELS: usize = 1 << 26;

/// An 8-bit grey image with square pixels. Ridges are usually dark.
#[derive(Clone, PartialEq)]
pub struct Image {
    pixels: Vec<u8>,
    width: usize,
    height: usize,
    dpi: f32,
    pub(super) sensor: Sensor,
}

impl Image {
    /// Takes `width × height` pixels, row by row from the top.
    pub fn new(pixels: Vec<u8>, width: usize, height: usize, dpi: f32) -> Result<Self> {
        Self::check_shape(width, height, dpi)?;
        if pixels.len() != width * height {
            return Err(Error::InvalidImage(format!(
                "{width}x{height} needs {} pixels, but there are {}",
                width * height,
                pixels.len()
            )));
        }
        Ok(Self {
            pixels,
            width,
            height,
            dpi,
            sensor: Sensor::default(),
        })
    }

    /// Copies rows that start `stride` bytes apart. The last row needs no padding.
    pub fn from_strided(
        pixels: &[u8],
        width: usize,
        height: usize,
        stride: usize,
        dpi: f32,
    ) -> Result<Self> {
        Self::check_shape(width, height, dpi)?;
        let needed = stride.saturating_mul(height - 1).saturating_add(width);
        if stride < width || pixels.len() < needed {
            return Err(Error::InvalidImage(format!(
                "{} bytes with a stride of {stride} do not hold {width}x{height} pixels",
                pixels.len()
            )));
        }
        let rows: Vec<&[u8]> = pixels
            .chunks(stride)
            .take(height)
            .map(|row| &row[..width])
            .collect();
        Self::new(rows.concat(), width, height, dpi)
    }

    /// Copies an array indexed `[y, x]`, in any memory layout.
    pub fn from_array(pixels: ArrayView2<u8>, dpi: f32) -> Result<Self> {
        let (height, width) = pixels.dim();
        Self::check_shape(width, height, dpi)?;
        Self::new(pixels.iter().copied().collect(), width, height, dpi)
    }

    /// Refuses a size or resolution that no image may have, before anything is allocated for it.
    pub fn check_shape(width: usize, height: usize, dpi: f32) -> Result<()> {
        if width == 0 || height == 0 {
            return Err(Error::InvalidImage(format!(
                "it is empty ({width}x{height})"
            )));
        }
        if !(MIN_DPI..=MAX_DPI).contains(&dpi) {
            return Err(Error::InvalidImage(format!(
                "{dpi} dpi is outside {MIN_DPI} to {MAX_DPI}"
            )));
        }
        check_limit("the image's longer side", width.max(height), MAX_SIDE)?;
        check_limit("the number of pixels", width * height, MAX_PIXELS)?;
        let rescaled = (width * height) as f64 * f64::from(STANDARD_DPI / dpi).powi(2);
        check_limit(
            "the number of pixels at 500 dpi",
            rescaled as usize,
            MAX_PIXELS,
        )
    }

    /// The same pixels with another stated resolution.
    pub fn with_dpi(self, dpi: f32) -> Result<Self> {
        Self::check_shape(self.width, self.height, dpi)?;
        Ok(Self { dpi, ..self })
    }

    /// The same pixels, whose resolution is known to be right: the ridges are not asked about it,
    /// and a comparison tries no other scale.
    pub fn with_pinned_dpi(mut self) -> Self {
        self.sensor.is_dpi_pinned = true;
        self
    }

    pub(crate) fn is_dpi_pinned(&self) -> bool {
        self.sensor.is_dpi_pinned
    }

    /// The same pixels with another least contrast, for a sensor whose prints are all very faint.
    ///
    /// Ridges of less than [`MIN_CONTRAST`](super::MIN_CONTRAST) grey levels (their root mean square)
    /// are by default taken for the mark that the last finger left.
    pub fn with_min_contrast(mut self, grey_levels: f32) -> Result<Self> {
        check_range("the least contrast", grey_levels, 0.0..=127.0)?;
        self.sensor.min_contrast = grey_levels;
        Ok(self)
    }

    pub(crate) fn min_contrast(&self) -> f32 {
        self.sensor.min_contrast
    }

    /// Other pixels from the same sensor.
    pub(crate) fn redrawn(
        &self,
        pixels: Vec<u8>,
        (width, height): (usize, usize),
        dpi: f32,
    ) -> Result<Self> {
        Ok(Self {
            sensor: self.sensor,
            ..Self::new(pixels, width, height, dpi)?
        })
    }

    /// The `width × height` pixels whose top left is (`left`, `top`).
    pub fn cropped(&self, left: usize, top: usize, width: usize, height: usize) -> Result<Self> {
        if left.saturating_add(width) > self.width || top.saturating_add(height) > self.height {
            return Err(Error::InvalidArgument(format!(
                "a crop of {width}x{height} at ({left}, {top}) leaves the {}x{} image",
                self.width, self.height
            )));
        }
        let start = (top * self.width + left).min(self.pixels.len());
        let crop = Self::from_strided(&self.pixels[start..], width, height, self.width, self.dpi)?;
        Ok(Self {
            sensor: self.sensor,
            ..crop
        })
    }

    /// The negative: light ridges for dark.
    pub fn inverted(&self) -> Self {
        let pixels = self.pixels.iter().map(|value| !value).collect();
        Self { pixels, ..*self }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Pixels per inch.
    pub fn dpi(&self) -> f32 {
        self.dpi
    }

    /// Row by row from the top, with no padding.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The pixels, indexed `[y, x]`.
    pub fn view(&self) -> ArrayView2<'_, u8> {
        ArrayView2::from_shape((self.height, self.width), &self.pixels)
            .expect("the size was checked")
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}x{}, {} dpi)", self.width, self.height, self.dpi)
    }
}
