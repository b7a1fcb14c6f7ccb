//! Which way the ridges run, and where there are any.
//!
//! Everything here lies on a grid of half the wave's resolution that shares the image's centre,
//! so it turns exactly with the image.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use num_complex::Complex32;

use crate::image::Ridges;
use crate::image::plane::Plane;
use crate::image::taps::{Taps, position};
use crate::simd::vectorised;

/// Pixels of the wave between samples.
pub(crate) const STEP: f32 = 2.0;
/// Samples of zero around the image, as many as a filter reaches.
pub(crate) const BORDER: usize = 4;
/// Samples between the points of the coarse grid that holds the smooth fields.
const COARSE: usize = 3;
/// Pixels of the wave between those points.
pub(crate) const COARSE_PIXELS: f32 = STEP * COARSE as f32;
/// The structure tensor's window, in samples.
const TENSOR_SIGMA: f32 = 3.5;
/// Coherence is pooled over this many coarse points, which carries the mask over cores and deltas.
const MASK_SIGMA: f32 = 2.0;
/// Gradient energy that counts as none, so that flat background has no coherence.
const ENERGY_FLOOR: f32 = 0.02;
/// The least pooled coherence of the foreground.
pub(crate) const FOREGROUND: f32 = 0.2;

/// The ridge orientation and foreground of a print.
pub(crate) struct Flow<'a> {
    pub ridges: &'a Ridges,
    /// The wave at half resolution.
    pub(super) wave: Cow<'a, Plane>,
    /// The cosine and sine of twice the angle of the ridges' normal, times their coherence,
    /// on the coarse grid.
    pub doubled: [Plane; 2],
    /// On the coarse grid: near 1 on parallel ridges, near 0 on noise and on nothing.
    pub coherence: Plane,
}

impl<'a> Flow<'a> {
    #[cfg(feature = "train")]
    pub fn new(ridges: &'a Ridges) -> Self {
        Self::of(ridges, Cow::Owned(ridges.wave.halved(BORDER)))
    }

    /// The same, given what [`Wave::halved`](crate::image::Wave::halved) gave for a [`BORDER`].
    pub fn of(ridges: &'a Ridges, wave: Cow<'a, Plane>) -> Self {
        let [cosine, sine, coherence] = orientation(&wave, TENSOR_SIGMA);
        Self {
            ridges,
            wave,
            doubled: [cosine, sine],
            coherence: coherence.blurred(MASK_SIGMA),
        }
    }

    /// The cosine and sine of twice the normal's angle at a point of the wave, times their coherence.
    pub fn doubled_at(&self, x: f32, y: f32) -> Complex32 {
        let (x, y) = self.wave_to_coarse(x, y);
        Complex32::new(self.doubled[0].between(x, y), self.doubled[1].between(x, y))
    }

    /// A point of the ridge wave on the coarse grid.
    pub fn wave_to_coarse(&self, x: f32, y: f32) -> (f32, f32) {
        let ((width, height), step) = (self.ridges.size(), 1.0 / COARSE_PIXELS);
        (
            position(x, width, self.coherence.width, step),
            position(y, height, self.coherence.height, step),
        )
    }

    /// The taps that enlarge a coarse field to the samples, across and down.
    pub(super) fn enlargement(&self) -> (Taps, Taps) {
        let enlarge =
            |length: usize| Taps::linear(length.div_ceil(COARSE), length, 1.0 / COARSE as f32);
        (enlarge(self.wave.width), enlarge(self.wave.height))
    }

    /// A sample's place in pixels of the ridge wave.
    pub(super) fn sample_to_wave(&self, x: f32, y: f32) -> (f32, f32) {
        self.to_wave(&self.wave, STEP, x, y)
    }

    /// A coarse point's place in pixels of the ridge wave.
    #[cfg(feature = "train")]
    pub fn coarse_to_wave(&self, x: usize, y: usize) -> (f32, f32) {
        self.to_wave(&self.coherence, COARSE_PIXELS, x as f32, y as f32)
    }

    fn to_wave(&self, grid: &Plane, step: f32, x: f32, y: f32) -> (f32, f32) {
        let (width, height) = self.ridges.size();
        (
            position(x, grid.width, width, step),
            position(y, grid.height, height, step),
        )
    }
}

/// [`Flow::doubled`] and its length, of a `wave` at half resolution, in windows of `sigma` samples.
pub(crate) fn orientation(wave: &Plane, sigma: f32) -> [Plane; 3] {
    let shrink =
        |length: usize| Taps::gaussian(length, length.div_ceil(COARSE), COARSE as f32, sigma);
    let (across, down) = (shrink(wave.width), shrink(wave.height));
    let mut products = Plane::zeros(wave.width, wave.height);
    let mut pooled = |product| {
        vectorised!(simd => gradient_products(simd, wave, product, &mut products));
        products.filtered(&across, &down)
    };
    let (mut cosine, mut sine) = (pooled([1.0, 0.0, -1.0]), pooled([0.0, 2.0, 0.0]));
    let mut coherence = pooled([1.0, 0.0, 1.0]);
    for ((energy, cosine), sine) in coherence
        .values
        .iter_mut()
        .zip(&mut cosine.values)
        .zip(&mut sine.values)
    {
        *cosine /= *energy + ENERGY_FLOOR;
        *sine /= *energy + ENERGY_FLOOR;
        *energy = (*cosine * *cosine + *sine * *sine).sqrt();
    }
    [cosine, sine, coherence]
}

/// `a gx² + b gx gy + c gy²` of Scharr's gradient, whose direction is true even for fine ridges.
#[simd]
fn gradient_products<S: Simd>(_: S, wave: &Plane, [a, b, c]: [f32; 3], out: &mut Plane) {
    const SIDE: f32 = 3.0 / 32.0;
    const MIDDLE: f32 = 10.0 / 32.0;
    let (width, inner) = (wave.width, wave.width - 2);
    for y in 1..wave.height - 1 {
        let run = |row: usize, column: usize| &wave.values[row * width + column..][..inner];
        let (top_left, top, top_right) = (run(y - 1, 0), run(y - 1, 1), run(y - 1, 2));
        let (left, right) = (run(y, 0), run(y, 2));
        let (bottom_left, bottom, bottom_right) = (run(y + 1, 0), run(y + 1, 1), run(y + 1, 2));
        let out = &mut out.values[y * width + 1..][..inner];
        for x in 0..inner {
            let (falling, rising) = (bottom_right[x] - top_left[x], top_right[x] - bottom_left[x]);
            let gx = SIDE * (falling + rising) + MIDDLE * (right[x] - left[x]);
            let gy = SIDE * (falling - rising) + MIDDLE * (bottom[x] - top[x]);
            out[x] = (a * gx + b * gy) * gx + c * gy * gy;
        }
    }
}
