//! One layer in integers. Every vector path gives the same bytes.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::shape::Shape;
use crate::simd::int8::{DotBytes, MAX_UNSIGNED};

/// Windows computed together. A list of windows, and the output, is padded to a multiple of it.
pub(super) const TILE_ROWS: usize = 8;

/// A layer laid out for [`DotBytes`].
#[derive(Clone)]
pub(super) struct PackedLayer {
    pub shape: Shape,
    /// For each four inputs of a window, and each channel, their four weights.
    pub weights: Vec<i8>,
    /// Each channel's bias, as the integer that its sum starts from.
    pub starts: Vec<i32>,
    /// From a channel's integer sum to its output.
    pub scales: Vec<f32>,
}

/// What a layer writes: bytes for the next layer, or the network's own outputs.
pub(super) trait Output: Sized {
    fn store<S: Simd>(values: S::f32s, negative_slope: f32, out: &mut [Self]);
}

impl Output for u8 {
    #[inline(always)]
    fn store<S: Simd>(values: S::f32s, negative_slope: f32, out: &mut [u8]) {
        let activated = values
            .max(values * negative_slope)
            .min(f32::from(MAX_UNSIGNED));
        let rounded: S::i32s = (activated + 0.5).to_int();
        for (out, &value) in out.iter_mut().zip(rounded.as_slice()) {
            *out = value as u8;
        }
    }
}

impl Output for f32 {
    #[inline(always)]
    fn store<S: Simd>(values: S::f32s, _: f32, out: &mut [f32]) {
        values.store_slice(out);
    }
}

/// Writes a row of channels for each of `windows`.
#[simd]
pub(super) fn run_layer<S: DotBytes, T: Output>(
    simd: S,
    layer: &PackedLayer,
    input: &[u8],
    windows: &[usize],
    out: &mut [T],
) {
    let (channels, lanes) = (layer.shape.layer.channels, S::i32s::LEN);
    for (windows, out) in windows
        .chunks_exact(TILE_ROWS)
        .zip(out.chunks_exact_mut(TILE_ROWS * channels))
    {
        let mut column = 0;
        while column < channels {
            column += match (channels - column) / lanes {
                // Only AVX-512 has the registers for eight rows.
                _ if lanes < 16 => {
                    let (upper, lower) = out.split_at_mut(4 * channels);
                    tile::<S, T, 4, 2>(simd, layer, input, &windows[..4], column, upper);
                    tile::<S, T, 4, 2>(simd, layer, input, &windows[4..], column, lower)
                }
                1 => tile::<S, T, 8, 1>(simd, layer, input, windows, column, out),
                2 | 4 => tile::<S, T, 8, 2>(simd, layer, input, windows, column, out),
                _ => tile::<S, T, 8, 3>(simd, layer, input, windows, column, out),
            };
        }
    }
}

/// Computes `ROWS` windows by `VECTORS` vectors of channels, and returns how many channels.
#[simd]
fn tile<S: DotBytes, T: Output, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    layer: &PackedLayer,
    input: &[u8],
    windows: &[usize],
    column: usize,
    out: &mut [T],
) -> usize {
    let (shape, lanes) = (&layer.shape, S::i32s::LEN);
    let (channels, run, windows) = (shape.layer.channels, shape.run() / 4, &windows[..ROWS]);
    let mut sums = [[S::i32s::splat(simd, 0); VECTORS]; ROWS];
    for sums in &mut sums {
        for (v, sum) in sums.iter_mut().enumerate() {
            *sum = S::i32s::from_slice(simd, &layer.starts[column + v * lanes..][..lanes]);
        }
    }
    let mut at = 4 * column;
    for y in 0..shape.layer.kernel {
        let input = &input[y * shape.in_row()..];
        let mut rows = [fours(input, run); ROWS];
        for (row, &start) in rows.iter_mut().zip(windows) {
            *row = fours(&input[start..], run);
        }
        for step in 0..run {
            let weights = &layer.weights[at..][..4 * VECTORS * lanes];
            at += 4 * channels;
            for (sums, row) in sums.iter_mut().zip(rows) {
                for (sum, weights) in sums.iter_mut().zip(weights.chunks_exact(4 * lanes)) {
                    *sum = simd.dot_bytes(*sum, row[step], weights);
                }
            }
        }
    }
    let slope = shape.layer.activation.negative_slope();
    let scales = &layer.scales[column..][..VECTORS * lanes];
    for (r, sums) in sums.into_iter().enumerate() {
        let out = &mut out[r * channels + column..][..VECTORS * lanes];
        for (v, sum) in sums.into_iter().enumerate() {
            let scales = S::f32s::from_slice(simd, &scales[v * lanes..][..lanes]);
            T::store::<S>(
                sum.to_float::<S::f32s>() * scales,
                slope,
                &mut out[v * lanes..][..lanes],
            );
        }
    }
    VECTORS * lanes
}

#[inline(always)]
fn fours(bytes: &[u8], count: usize) -> &[[u8; 4]] {
    &bytes.as_chunks().0[..count]
}
