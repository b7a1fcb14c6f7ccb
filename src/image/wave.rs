//! A plane of small signed values, laid out for bilinear sampling.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::plane::{Plane, filter_row};
use super::taps::Taps;
use crate::simd::{bytes::round_small, vectorised};

/// Steps per unit of the stored wave.
pub(crate) const WAVE_STEPS: f32 = 56.0;
/// The stored wave lies between plus and minus this.
pub(crate) const WAVE_LIMIT: f32 = 127.0 / WAVE_STEPS;
/// Zeros around the wave, so that a sample outside needs no branch.
pub(super) const MARGIN: usize = 2;

#[derive(Clone)]
pub(crate) struct Wave {
    /// Each pixel in a low byte and the one below it in the high byte, so that one load gets the
    /// four of a bilinear sample.
    pub(super) pairs: Vec<i16>,
    pub size: (usize, usize),
}

impl Wave {
    pub(super) fn zeros(size: (usize, usize)) -> Self {
        Self {
            pairs: vec![0; (size.0 + 2 * MARGIN) * (size.1 + 2 * MARGIN)],
            size,
        }
    }

    /// Of finite `values`, row by row.
    pub fn new(values: &[f32], size: (usize, usize)) -> Self {
        let mut wave = Self::zeros(size);
        vectorised!(simd => store(simd, values, size.0, &mut wave.pairs));
        wave
    }

    pub fn plane(&self) -> Plane {
        let (width, height) = self.size;
        let mut values = Vec::with_capacity(width * height);
        for row in self
            .pairs
            .chunks_exact(self.stride())
            .skip(MARGIN)
            .take(height)
        {
            values.extend(row[MARGIN..][..width].iter().map(|&pair| upper_value(pair)));
        }
        Plane {
            values,
            width,
            height,
        }
    }

    /// Multiplies the wave by `gains`, from 0 to 1, which lie `step` pixels apart about its centre.
    pub fn fade(&mut self, gains: &Plane, step: usize) {
        let enlarge = |from, to| Taps::linear(from, to, 1.0 / step as f32);
        let across = gains.filtered_across(&enlarge(gains.width, self.size.0));
        let down = enlarge(gains.height, self.size.1);
        vectorised!(simd => fade(simd, &across, &down, &mut self.pairs));
    }

    /// The wave at half resolution about the same centre, with `border` samples of zero around it.
    pub fn halved(&self, border: usize) -> Plane {
        let taps = |length: usize| {
            let outputs = length.div_ceil(2) + 2 * border;
            Taps::new(length + 2 * MARGIN, outputs, 2.0, 1.6, |d| 1.6 - d)
        };
        Plane::filtered_from(
            &self.pairs,
            self.stride(),
            upper_value,
            &taps(self.size.0),
            &taps(self.size.1),
        )
    }

    pub(super) fn stride(&self) -> usize {
        self.size.0 + 2 * MARGIN
    }
}

#[simd]
fn store<S: Simd>(_: S, values: &[f32], width: usize, pairs: &mut [i16]) {
    let mut steps = vec![0; width];
    for (y, row) in values.chunks_exact(width).enumerate() {
        for (step, value) in steps.iter_mut().zip(row) {
            *step = to_step((value * WAVE_STEPS).clamp(-127.0, 127.0));
        }
        store_row(pairs, y, &steps);
    }
}

#[simd]
fn fade<S: Simd>(simd: S, gain: &Plane, down: &Taps, pairs: &mut [i16]) {
    let (width, stride) = (gain.width, gain.width + 2 * MARGIN);
    let (mut gains, mut steps) = (vec![0.0; width], vec![0; width]);
    pairs[..MARGIN * stride].fill(0);
    for y in 0..down.outputs() {
        filter_row(simd, &gain.values, |gain| gain, down.of(y), &mut gains);
        let row = &pairs[(y + MARGIN) * stride + MARGIN..][..width];
        for ((step, &pair), gain) in steps.iter_mut().zip(row).zip(&gains) {
            *step = to_step(f32::from(pair as i8) * gain);
        }
        store_row(pairs, y, &steps);
    }
}

#[inline(always)]
pub(super) fn to_step(value: f32) -> i8 {
    round_small(value).clamp(-127, 127) as i8
}

#[inline(always)]
fn upper_value(pair: i16) -> f32 {
    f32::from(pair as i8) * (1.0 / WAVE_STEPS)
}

/// Rows must be stored from the top down.
#[inline(always)]
pub(super) fn store_row(pairs: &mut [i16], y: usize, steps: &[i8]) {
    let stride = steps.len() + 2 * MARGIN;
    let (above, here) = pairs[(y + MARGIN - 1) * stride + MARGIN..].split_at_mut(stride);
    for ((above, here), &step) in above.iter_mut().zip(here).zip(steps) {
        *above |= i16::from(step) << 8;
        *here = i16::from(step as u8);
    }
}
