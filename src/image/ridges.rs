//! The ridge wave: an image at 500 dpi, less its local mean, over its local contrast.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Image;
use super::plane::{Plane, filter_row};
use super::sensor::Sensor;
use super::taps::{Taps, position};
use super::wave::{MARGIN, WAVE_STEPS, Wave, store_row, to_step};
use crate::error::{Error, Result};
use crate::geometry::STANDARD_DPI;
use crate::geometry::{Minutia, check_inside};
use crate::simd::{bytes::round_small, vectorised};

/// Raised whenever the wave is made differently, since a model is trained on one version of it.
pub(crate) const RIDGES_VERSION: u16 = 1;
/// A resolution this close to 500 dpi is less than fingers differ, and is not worth resampling.
const DPI_TOLERANCE: f32 = 0.03;
/// A three-tap blur against sensor noise, close to a Gaussian of sigma 0.75.
const SMOOTHING: [f32; 3] = [0.27, 0.46, 0.27];
const MEAN_SIGMA: f32 = 4.7;
const VARIANCE_SIGMA: f32 = 7.0;
/// The mean and the variance are smooth, so they are computed on a grid this many pixels apart.
pub(crate) const COARSE_STEP: usize = 4;
/// Added to the variance so that background stays flat: a share of the print's own, and a constant.
const RELATIVE_FLOOR: f32 = 0.02;
const ABSOLUTE_FLOOR: f32 = 2.0;
/// Steps per grey level in the intermediate 16-bit image.
const DETAIL_STEPS: f32 = 16.0;

/// An image normalised once for every later stage.
///
/// The wave is positive on dark ridges, has about unit variance on the print, and is zero outside
/// the image. It is stored at 500 dpi; minutiae stay in the pixels of the caller's image.
#[derive(Clone)]
pub struct Ridges {
    pub(crate) wave: Wave,
    image_size: (usize, usize),
    dpi: f32,
    /// Image pixels per pixel of the wave.
    step: f32,
    /// On the coarse grid, in grey levels: the local mean, and the root mean square around it.
    pub(crate) mean: Plane,
    pub(crate) contrast: Plane,
    pub(crate) sensor: Sensor,
}

impl Ridges {
    /// Normalises `image`.
    pub fn new(image: &Image) -> Self {
        Self::at(image, image.dpi())
    }

    /// Normalises `image` as if its resolution were `dpi`.
    pub(crate) fn at(image: &Image, dpi: f32) -> Self {
        let image_size = (image.width(), image.height());
        let step = wave_step(dpi);
        let (pixels, (width, height)) = if step == 1.0 {
            (Cow::from(image.pixels()), image_size)
        } else {
            let size = image.size_between(dpi, STANDARD_DPI);
            (image.resampled(size, [step; 2]).into(), size)
        };
        let shrink = |length: usize, sigma| {
            Taps::gaussian(
                length,
                length.div_ceil(COARSE_STEP),
                COARSE_STEP as f32,
                sigma,
            )
        };
        let enlarge = |length: usize| {
            Taps::linear(
                length.div_ceil(COARSE_STEP),
                length,
                1.0 / COARSE_STEP as f32,
            )
        };
        let (across, down) = (enlarge(width), enlarge(height));

        let mean = Plane::filtered_from(
            &pixels,
            width,
            f32::from,
            &shrink(width, MEAN_SIGMA),
            &shrink(height, MEAN_SIGMA),
        );
        // The detail is made at the end of the wave's memory, which the wave then takes over row by row.
        let mut wave = Wave::zeros((width, height));
        let start = wave.pairs.len() - pixels.len();
        let detail = &mut wave.pairs[start..];
        vectorised!(simd => subtract_mean(simd, &pixels, &mean.filtered_across(&across), &down, detail));
        drop(pixels);
        let square = |detail: i16| f32::from(detail).powi(2);
        let mut gain = Plane::filtered_from(
            detail,
            width,
            square,
            &shrink(width, VARIANCE_SIGMA),
            &shrink(height, VARIANCE_SIGMA),
        )
        .mapped(|squares| squares / DETAIL_STEPS.powi(2));

        let floor = RELATIVE_FLOOR * typical_variance(gain.values.iter().copied()) + ABSOLUTE_FLOOR;
        let contrast = gain.mapped(f32::sqrt);
        for variance in &mut gain.values {
            *variance = WAVE_STEPS / DETAIL_STEPS / (*variance + floor).sqrt();
        }
        vectorised!(simd => apply_gain(simd, &gain.filtered_across(&across), &down, &mut wave.pairs));
        Self {
            wave,
            image_size,
            dpi,
            step,
            mean,
            contrast,
            sensor: image.sensor,
        }
    }

    /// The resolution of the caller's image.
    pub fn dpi(&self) -> f32 {
        self.dpi
    }

    /// Image pixels per pixel of the wave.
    pub(crate) fn step(&self) -> f32 {
        self.step
    }

    /// The width and height of the caller's image.
    pub fn image_size(&self) -> (usize, usize) {
        self.image_size
    }

    /// The width and height of the wave.
    pub fn size(&self) -> (usize, usize) {
        self.wave.size
    }

    /// The wave, row by row.
    pub fn values(&self) -> Vec<f32> {
        self.wave.plane().values
    }

    /// The same print with `values`, such as enhanced ones, in place of [`values`](Self::values).
    pub fn with_values(&self, values: &[f32]) -> Result<Self> {
        let (width, height) = self.wave.size;
        if values.len() != width * height {
            let message = format!("{} values for a wave of {width}x{height}", values.len());
            return Err(Error::InvalidArgument(message));
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::InvalidArgument(
                "a value is not a finite number".into(),
            ));
        }
        Ok(Self {
            wave: Wave::new(values, (width, height)),
            mean: self.mean.clone(),
            contrast: self.contrast.clone(),
            ..*self
        })
    }

    /// Refuses candidates that are too many, not finite, or outside the caller's image.
    pub fn check_candidates(&self, candidates: &[Minutia]) -> Result<()> {
        check_inside(candidates, self.image_size, "candidates")
    }

    /// A point of the caller's image in pixels of the wave.
    pub fn to_wave(&self, x: f32, y: f32) -> (f32, f32) {
        let (image, wave, step) = (self.image_size, self.wave.size, 1.0 / self.step);
        (
            position(x, image.0, wave.0, step),
            position(y, image.1, wave.1, step),
        )
    }

    /// A point of the wave in pixels of the caller's image.
    pub fn to_image(&self, x: f32, y: f32) -> (f32, f32) {
        let (image, wave) = (self.image_size, self.wave.size);
        (
            position(x, wave.0, image.0, self.step),
            position(y, wave.1, image.1, self.step),
        )
    }
}

/// The pixels of an image of `dpi` in one of its wave's.
pub(crate) fn wave_step(dpi: f32) -> f32 {
    Some(dpi / STANDARD_DPI)
        .filter(|step| (step - 1.0).abs() > DPI_TOLERANCE)
        .unwrap_or(1.0)
}

/// The variance weighted by itself, which is the print's however much background there is.
pub(crate) fn typical_variance(variances: impl Iterator<Item = f32>) -> f32 {
    let (sum, squares) = variances
        .map(f64::from)
        .fold((1e-9, 0.0), |(s, q), v| (s + v, q + v * v));
    (squares / sum) as f32
}

#[simd]
fn subtract_mean<S: Simd>(simd: S, pixels: &[u8], mean: &Plane, down: &Taps, detail: &mut [i16]) {
    let (width, height) = (mean.width, down.outputs());
    let [side, middle, _] = SMOOTHING;
    let (mut smooth, mut means) = (vec![0.0; width + 2], vec![0.0; width]);
    let smoothing = Taps::new(height, height, 1.0, 1.5, |d| {
        if d < 0.5 { middle } else { side }
    });
    for (y, out) in detail.chunks_exact_mut(width).enumerate() {
        filter_row(
            simd,
            pixels,
            f32::from,
            smoothing.of(y),
            &mut smooth[1..=width],
        );
        filter_row(simd, &mean.values, |mean| mean, down.of(y), &mut means);
        // These make the ends of a row weigh as the ends of a column do.
        let end = |edge: f32, inner: f32| (middle * edge + side * inner) / (middle + side);
        smooth[0] = end(smooth[1], smooth[2.min(width)]);
        smooth[width + 1] = end(smooth[width], smooth[(width - 1).max(1)]);
        let (left, centre, right) = (
            &smooth[..width],
            &smooth[1..][..width],
            &smooth[2..][..width],
        );
        let (out, means) = (&mut out[..width], &means[..width]);
        for x in 0..width {
            let grey = (left[x] + right[x]) * side + centre[x] * middle;
            out[x] = round_small((means[x] - grey) * DETAIL_STEPS) as i16;
        }
    }
}

/// Turns the detail at the end of `pairs` into the wave. No row reaches detail that is still unread.
#[simd]
fn apply_gain<S: Simd>(simd: S, gain: &Plane, down: &Taps, pairs: &mut [i16]) {
    let (width, height) = (gain.width, down.outputs());
    let (stride, start) = (width + 2 * MARGIN, pairs.len() - width * height);
    let (mut gains, mut steps) = (vec![0.0; width], vec![0; width]);
    for y in 0..height {
        filter_row(simd, &gain.values, |gain| gain, down.of(y), &mut gains);
        let row = &pairs[start + y * width..][..width];
        for ((step, &detail), gain) in steps.iter_mut().zip(row).zip(&gains) {
            *step = to_step(f32::from(detail) * gain);
        }
        pairs[(y + MARGIN) * stride..][..stride].fill(0);
        store_row(pairs, y, &steps);
    }
    pairs[(height + MARGIN) * stride..].fill(0);
}
