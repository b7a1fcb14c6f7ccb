//! One layer in integers. Every vector path gives the same bytes.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::architecture::Shape;
use crate::simd::aligned::Aligned;
use crate::simd::int8::{DotBytes, MAX_UNSIGNED};

/// Windows computed together. A list of windows, and the output, is padded to a multiple of it.
pub(crate) const TILE_ROWS: usize = 8;

/// Repeats `$body` for each index below a constant of at most 8. Left to itself the compiler
/// keeps a tile's loops rolled, and then its sums live in memory, which halves the speed.
macro_rules! unrolled {
    ($index:ident < $count:ident => $body:expr) => {
        unrolled!($index < $count => $body; 0 1 2 3 4 5 6 7)
    };
    ($index:ident < $count:ident => $body:expr; $($value:literal)*) => {
        $(if let Some($index) = Some($value).filter(|&index| index < $count) { $body; })*
    };
}

/// A layer laid out for [`DotBytes`].
#[derive(Clone)]
pub(crate) struct PackedLayer {
    pub shape: Shape,
    /// For each four inputs of a window, and each channel, their four weights.
    pub weights: Aligned<i8>,
    /// Each channel's bias, as the integer that its sum starts from.
    pub starts: Vec<i32>,
    /// From a channel's integer sum to its output.
    pub scales: Vec<f32>,
}

/// A layer's input, and the bytes in each of its rows.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub bytes: &'a [u8],
    pub length: usize,
}

/// What a layer writes: bytes for the next layer, or the network's own outputs.
pub(crate) trait Output: Sized {
    fn store<S: Simd>(values: S::f32s, negative_slope: f32, out: &mut [Self]);
}

impl Output for u8 {
    #[inline(always)]
    fn store<S: Simd>(values: S::f32s, negative_slope: f32, out: &mut [u8]) {
        let activated = values
            .max(values * negative_slope)
            .min(f32::from(MAX_UNSIGNED));
        let rounded: S::i32s = (activated + 0.5).to_int();
        // A plain loop of casts compiles to single-byte moves.
        let bytes: S::u8s = rounded.bitcast();
        let every_fourth = S::u8s::from_fn(values.token(), |i| (4 * i % S::u8s::LEN) as u8);
        out.copy_from_slice(&bytes.swizzle_dyn(every_fourth.to_bytes()).as_slice()[..S::f32s::LEN]);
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
pub(crate) fn run_layer<S: DotBytes, T: Output>(
    simd: S,
    layer: &PackedLayer,
    input: Rows,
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
    Rows {
        bytes: input,
        length,
    }: Rows,
    windows: &[usize],
    column: usize,
    out: &mut [T],
) -> usize {
    let (shape, lanes) = (&layer.shape, S::i32s::LEN);
    let (channels, run, windows) = (shape.layer.channels, shape.run() / 4, &windows[..ROWS]);
    let (starts, scales) = (
        &layer.starts[column..][..VECTORS * lanes],
        &layer.scales[column..][..VECTORS * lanes],
    );
    let mut first = [S::i32s::splat(simd, 0); VECTORS];
    unrolled!(v < VECTORS => first[v] = S::i32s::from_slice(simd, &starts[v * lanes..][..lanes]));
    let mut sums: [_; ROWS] = std::array::from_fn(|_| first);
    let (weights, mut at) = (&*layer.weights, 4 * column);
    // All windows span as many fours, so one check of bounds serves every row.
    let in_row = length / 4;
    let span = (shape.layer.kernel - 1) * in_row + run;
    let mut rows = [fours(input, span); ROWS];
    unrolled!(r < ROWS => rows[r] = fours(&input[windows[r]..], span));
    for y in 0..shape.layer.kernel {
        #[allow(clippy::needless_range_loop, reason = "it indexes every row")]
        for step in y * in_row..y * in_row + run {
            let weights = &weights[at..][..4 * VECTORS * lanes];
            at += 4 * channels;
            let mut bytes = [[0; 4]; ROWS];
            unrolled!(r < ROWS => bytes[r] = rows[r][step]);
            unrolled!(r < ROWS => for v in 0..VECTORS {
                sums[r][v] = simd.dot_bytes(sums[r][v], bytes[r], &weights[4 * v * lanes..][..4 * lanes]);
            });
        }
    }
    let slope = shape.layer.activation.negative_slope();
    unrolled!(r < ROWS => {
        let (sums, out) = (sums[r], &mut out[r * channels + column..][..VECTORS * lanes]);
        for v in 0..VECTORS {
            let scales = S::f32s::from_slice(simd, &scales[v * lanes..][..lanes]);
            T::store::<S>(sums[v].to_float::<S::f32s>() * scales, slope, &mut out[v * lanes..][..lanes]);
        }
    });
    VECTORS * lanes
}

#[inline(always)]
fn fours(bytes: &[u8], count: usize) -> &[[u8; 4]] {
    &bytes.as_chunks().0[..count]
}
