//! A grid of `f32` values, and separable filtering.
//!
//! Filters run down the columns, where any weights vectorise; a transpose serves the other axis.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::taps::Taps;
use crate::simd::{transpose::transpose, vectorised};

#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub values: Vec<f32>,
    pub width: usize,
    pub height: usize,
}

impl Plane {
    pub fn zeros(width: usize, height: usize) -> Self {
        Self {
            values: vec![0.0; width * height],
            width,
            height,
        }
    }

    /// Filters rows of `width` values of any type, each read through `read`, down and then across.
    pub fn filtered_from<T: Copy>(
        values: &[T],
        width: usize,
        read: impl Fn(T) -> f32 + Copy,
        across: &Taps,
        down: &Taps,
    ) -> Self {
        Self::filtered_down_from(values, width, read, down).filtered_across(across)
    }

    fn filtered_down_from<T: Copy>(
        values: &[T],
        width: usize,
        read: impl Fn(T) -> f32 + Copy,
        down: &Taps,
    ) -> Self {
        let mut out = Self::zeros(width, down.outputs());
        for (y, row) in out.values.chunks_exact_mut(width).enumerate() {
            vectorised!(simd => filter_row(simd, values, read, down.of(y), row));
        }
        out
    }

    pub fn filtered_down(&self, taps: &Taps) -> Self {
        Self::filtered_down_from(&self.values, self.width, |value| value, taps)
    }

    pub fn filtered_across(&self, taps: &Taps) -> Self {
        self.transposed().filtered_down(taps).transposed()
    }

    /// A Gaussian blur of `sigma` samples.
    pub fn blurred(&self, sigma: f32) -> Self {
        let taps = |length| Taps::gaussian(length, length, 1.0, sigma);
        self.filtered_down(&taps(self.height))
            .filtered_across(&taps(self.width))
    }

    pub fn transposed(&self) -> Self {
        let mut out = Self::zeros(self.height, self.width);
        transpose(&self.values, self.width, &mut out.values);
        out
    }

    /// The value nearest to (`x`, `y`), which may lie outside.
    pub fn nearest(&self, x: f32, y: f32) -> f32 {
        let index = |at: f32, length: usize| ((at + 0.5) as usize).min(length - 1);
        self.values[index(y, self.height) * self.width + index(x, self.width)]
    }
}

/// One output row: the weighted sum of the rows of `values` from `first` on.
#[simd]
pub(crate) fn filter_row<S: Simd, T: Copy>(
    simd: S,
    values: &[T],
    read: impl Fn(T) -> f32 + Copy,
    (first, weights): (usize, &[f32]),
    out: &mut [f32],
) {
    let (width, lanes) = (out.len(), S::f32s::LEN);
    let rows = &values[first * width..][..weights.len() * width];
    if width < 2 * lanes {
        for (x, out) in out.iter_mut().enumerate() {
            *out = rows
                .chunks_exact(width)
                .zip(weights)
                .map(|(row, weight)| read(row[x]) * weight)
                .sum();
        }
        return;
    }
    // The last block overlaps its neighbour, so that none is partial.
    for x in (0..width)
        .step_by(2 * lanes)
        .map(|x| x.min(width - 2 * lanes))
    {
        let mut sums = [S::f32s::splat(simd, 0.0); 2];
        for (k, &weight) in weights.iter().enumerate() {
            let block = &rows[k * width + x..][..2 * lanes];
            for (sum, half) in sums.iter_mut().zip(block.chunks_exact(lanes)) {
                *sum = S::f32s::from_fn(simd, |i| read(half[i])).mul_add(weight, *sum);
            }
        }
        sums[0].store_slice(&mut out[x..][..lanes]);
        sums[1].store_slice(&mut out[x + lanes..][..lanes]);
    }
}

#[test]
fn every_path_filters_a_row_like_the_naive_sum() {
    for width in [1, 9, 45] {
        let values: Vec<u8> = (0..4 * width).map(|i| (i * 37 % 251) as u8).collect();
        for (name, level) in crate::simd::levels() {
            let mut out = vec![0.0; width];
            vectorised!(level, simd => filter_row(simd, &values, f32::from, (1, &[0.25, -2.0]), &mut out));
            let naive =
                |x: usize| 0.25 * values[width + x] as f32 - 2.0 * values[2 * width + x] as f32;
            assert!((0..width).all(|x| out[x] == naive(x)), "{name}");
        }
    }
}
