//! One layer in integers. Every vector path gives the same bytes.

use fearless_simd::prelude::*;

use super::architecture::{Activation, Shape};
use crate::simd::Path;
use crate::simd::aligned::Aligned;
use crate::simd::int8::{Dot, MAX_UNSIGNED, NARROW_STEPS, NARROW_WEIGHTS, Totals, dotted, safely};

/// Windows computed together. A list of windows, and the output, is padded to a multiple of it.
pub(crate) const TILE_ROWS: usize = 8;

/// Repeats `$body` for each index below a constant of at most 8. Left to itself the compiler
/// keeps a tile's loops rolled, and then its sums live in memory, which halves the speed.
macro_rules! unrolled {
    ($index:ident < $count:tt => $body:expr) => {
        unrolled!($index < $count => $body; 0 1 2 3 4 5 6 7)
    };
    ($index:ident < $count:tt => $body:expr; $($value:literal)*) => {
        $(if let Some($index) = Some($value).filter(|&index| index < $count) { $body; })*
    };
}

/// A layer laid out for a [`Dot`].
#[derive(Clone)]
pub(crate) struct PackedLayer {
    pub shape: Shape,
    /// For each four inputs of a window, and each channel, their four weights.
    pub weights: Aligned<i8>,
    /// Each channel's bias, as the integer that its sum starts from.
    pub starts: Vec<i32>,
    /// From a channel's integer sum to its output.
    pub scales: Vec<f32>,
    /// Whether no input can overflow a narrow sum. Models of the first release may fail it.
    fits_narrow: bool,
}

impl PackedLayer {
    pub fn new(shape: Shape, weights: Aligned<i8>, starts: Vec<i32>, scales: Vec<f32>) -> Self {
        Self {
            fits_narrow: fits_narrow(&weights, shape.layer.channels),
            shape,
            weights,
            starts,
            scales,
        }
    }

    /// Writes a row of channels for each of `windows`.
    pub fn run<T: Output>(
        &self,
        path: Path,
        input: &[u8],
        windows: &Windows,
        count: usize,
        out: &mut [T],
    ) {
        let (starts, steps) = (
            &windows.starts[..count.next_multiple_of(TILE_ROWS)],
            &windows.steps[..],
        );
        let input = Input {
            bytes: input,
            steps,
            span: steps[steps.len() - 1] as usize + 1,
        };
        dotted!(path, dot => safely!(dot, self.fits_narrow => dot.enabled(
            #[inline(always)]
            || run_layer(dot, self, input, starts, out)
        )));
    }
}

/// Whether packed `weights` keep every narrow sum of [`NARROW_STEPS`] within 16 bits.
pub(crate) fn fits_narrow(weights: &[i8], channels: usize) -> bool {
    weights.chunks(NARROW_STEPS * 4 * channels).all(|run| {
        let (mut sums, mut sizes) = (vec![0i16; 4 * channels], vec![0i16; 4 * channels]);
        for step in run.chunks_exact(4 * channels) {
            for ((sum, size), &weight) in sums.iter_mut().zip(&mut sizes).zip(step) {
                (*sum, *size) = (*sum + i16::from(weight), *size + i16::from(weight).abs());
            }
        }
        // The larger of the positive and the negative weights' totals is half of this.
        let twice =
            |(sums, sizes): (&[i16; 2], &[i16; 2])| (sums[0] + sums[1]).abs() + sizes[0] + sizes[1];
        let pairs = sums.as_chunks().0.iter().zip(sizes.as_chunks().0);
        i32::from(pairs.map(twice).fold(0, i16::max)) <= 2 * NARROW_WEIGHTS
    })
}

/// Where a layer reads its input.
#[derive(Clone)]
pub(crate) struct Windows {
    /// Each window's first byte, padded to whole tiles.
    starts: Vec<usize>,
    /// Each four bytes of a window, in fours from its start.
    steps: Vec<u32>,
}

impl Windows {
    /// The windows of `shape` at `starts`, in an input of `in_row` bytes a row.
    pub fn new(shape: &Shape, mut starts: Vec<usize>, in_row: usize) -> Self {
        starts.resize(starts.len().next_multiple_of(TILE_ROWS), 0);
        let row = |y: usize| (y * in_row / 4..).take(shape.run() / 4);
        let steps = (0..shape.layer.kernel)
            .flat_map(row)
            .map(|step| step as u32);
        Self {
            starts,
            steps: steps.collect(),
        }
    }
}

#[derive(Clone, Copy)]
struct Input<'a> {
    bytes: &'a [u8],
    steps: &'a [u32],
    /// All windows span as many fours, so one check of bounds serves every row.
    span: usize,
}

/// What a layer writes: bytes for the next layer, or the network's own outputs.
pub(crate) trait Output: Sized {
    /// Activates four vectors, and writes each at its place in `out`.
    fn store<S: Simd>(
        values: [S::f32s; 4],
        activation: Activation,
        places: [usize; 4],
        out: &mut [Self],
    );
}

impl Output for u8 {
    #[inline(always)]
    fn store<S: Simd>(
        values: [S::f32s; 4],
        activation: Activation,
        places: [usize; 4],
        out: &mut [u8],
    ) {
        let (simd, lanes) = (values[0].token(), S::f32s::LEN);
        let kept_bits = u32::MAX >> u32::from(activation == Activation::Magnitude);
        let mut rounded = [S::i32s::splat(simd, 0); 4];
        unrolled!(i < 4 => {
            let value: S::f32s = (values[i].bitcast::<S::u32s>() & kept_bits).bitcast();
            rounded[i] = (value.min(f32::from(MAX_UNSIGNED)) + 0.5).to_int();
        });
        let [a, b, c, d] = rounded;
        let bytes = a
            .saturating_narrow(b)
            .saturating_narrow(c.saturating_narrow(d));
        let bytes: S::u8s = bytes.max(0).bitcast();
        unrolled!(i < 4 => out[places[i]..][..lanes].copy_from_slice(&bytes.as_slice()[i * lanes..][..lanes]));
    }
}

impl Output for f32 {
    #[inline(always)]
    fn store<S: Simd>(values: [S::f32s; 4], _: Activation, places: [usize; 4], out: &mut [f32]) {
        unrolled!(i < 4 => values[i].store_slice(&mut out[places[i]..][..S::f32s::LEN]));
    }
}

#[inline(always)]
fn run_layer<D: Dot, T: Output>(
    dot: D,
    layer: &PackedLayer,
    input: Input,
    windows: &[usize],
    out: &mut [T],
) {
    let channels = layer.shape.layer.channels;
    let rows = if D::REGISTERS < 24 { 4 } else { TILE_ROWS };
    for (windows, out) in windows
        .chunks_exact(rows)
        .zip(out.chunks_exact_mut(rows * channels))
    {
        let mut column = 0;
        while column < channels {
            column += match (D::REGISTERS, (channels - column) / Totals::<D>::LEN) {
                (..16, _) => tile::<D, T, 4, 2>(dot, layer, input, windows, column, out),
                (..24, _) => tile::<D, T, 4, 4>(dot, layer, input, windows, column, out),
                (_, 1) => tile::<D, T, 8, 1>(dot, layer, input, windows, column, out),
                (_, 2 | 4) => tile::<D, T, 8, 2>(dot, layer, input, windows, column, out),
                _ => tile::<D, T, 8, 3>(dot, layer, input, windows, column, out),
            };
        }
    }
}

/// Computes `ROWS` windows by `VECTORS` vectors of channels, and returns how many channels.
#[inline(always)]
fn tile<D: Dot, T: Output, const ROWS: usize, const VECTORS: usize>(
    dot: D,
    layer: &PackedLayer,
    input: Input,
    windows: &[usize],
    column: usize,
    out: &mut [T],
) -> usize {
    let (simd, lanes) = (dot.simd(), Totals::<D>::LEN);
    let (channels, windows) = (layer.shape.layer.channels, &windows[..ROWS]);
    let (starts, scales) = (
        &layer.starts[column..][..VECTORS * lanes],
        &layer.scales[column..][..VECTORS * lanes],
    );
    let mut first = [Totals::<D>::splat(simd, 0); VECTORS];
    unrolled!(v < VECTORS => first[v] = Totals::<D>::from_slice(simd, &starts[v * lanes..][..lanes]));
    let mut totals = [first; ROWS];
    let mut rows = [fours(input.bytes, input.span); ROWS];
    unrolled!(r < ROWS => rows[r] = fours(&input.bytes[windows[r]..], input.span));
    let mut weights = layer.weights.chunks_exact(4 * channels);
    for steps in input.steps.chunks(if D::IS_NARROW {
        NARROW_STEPS
    } else {
        usize::MAX
    }) {
        let mut sums = [[dot.no_sums(); VECTORS]; ROWS];
        for (&step, weights) in steps.iter().zip(&mut weights) {
            let weights = &weights[4 * column..][..4 * VECTORS * lanes];
            let mut bytes = [[0; 4]; ROWS];
            unrolled!(r < ROWS => bytes[r] = rows[r][step as usize]);
            unrolled!(r < ROWS => for v in 0..VECTORS {
                sums[r][v] = dot.add_products(sums[r][v], bytes[r], &weights[4 * v * lanes..][..4 * lanes]);
            });
        }
        unrolled!(r < ROWS => unrolled!(v < VECTORS => totals[r][v] += dot.totals(sums[r][v])));
    }
    let out = &mut out[column..][..(ROWS - 1) * channels + VECTORS * lanes];
    // Each four vectors in the order of the output.
    let groups = ROWS * VECTORS / 4;
    unrolled!(group < groups => {
        let (mut values, mut places) = ([<D::Simd as Simd>::f32s::splat(simd, 0.0); 4], [0; 4]);
        unrolled!(i < 4 => {
            let (r, v) = ((4 * group + i) / VECTORS, (4 * group + i) % VECTORS);
            values[i] = SimdBase::from_slice(simd, &scales[v * lanes..][..lanes]);
            values[i] *= totals[r][v].to_float::<<D::Simd as Simd>::f32s>();
            places[i] = r * channels + v * lanes;
        });
        T::store::<D::Simd>(values, layer.shape.layer.activation, places, out);
    });
    VECTORS * lanes
}

#[inline(always)]
fn fours(bytes: &[u8], count: usize) -> &[[u8; 4]] {
    &bytes.as_chunks().0[..count]
}

#[test]
fn every_path_equals_the_naive_convolution_with_small_weights_and_with_large() {
    use super::architecture::Layer;
    let mut rng = fastrand::Rng::with_seed(3);
    for (layer, in_channels, most) in [
        (Layer::new(8, 3, 48, Activation::Magnitude), 1, 10),
        (Layer::new(3, 2, 16, Activation::Relu), 32, 10),
        (Layer::new(2, 1, 112, Activation::Relu), 48, 127),
    ] {
        let (in_side, channels) = (12, layer.channels);
        let shape = Shape {
            layer,
            in_side,
            in_channels,
            side: layer.side_after(in_side),
        };
        // The first channel is as large as can be, and the first rows of the input.
        let weight = |index: usize| {
            if (index / 4).is_multiple_of(channels) {
                most
            } else {
                rng.i8(-most..=most)
            }
        };
        let weights = Vec::from_iter((0..shape.depth() * channels).map(weight));
        let byte = |index| {
            if index < 4 * shape.in_row() {
                MAX_UNSIGNED
            } else {
                rng.u8(..=MAX_UNSIGNED)
            }
        };
        let input = Vec::from_iter((0..shape.inputs()).map(byte));
        let scale = 0.05 / f32::from(most);
        let packed = PackedLayer::new(
            shape,
            weights[..].into(),
            vec![7; channels],
            vec![scale; channels],
        );
        assert_eq!(packed.fits_narrow, most == 10);

        let naive = |index: usize| {
            let (start, channel) = (shape.windows(1)[index / channels], index % channels);
            let product = |k: usize| {
                i32::from(input[start + k / shape.run() * shape.in_row() + k % shape.run()])
                    * i32::from(weights[(k / 4 * channels + channel) * 4 + k % 4])
            };
            (7 + (0..shape.depth()).map(product).sum::<i32>()) as f32 * scale
        };
        let sums = Vec::from_iter((0..shape.outputs()).map(naive));
        let activated =
            |&sum: &f32| (sum.max(sum * layer.activation.negative_slope()).min(127.0) + 0.5) as u8;
        let (windows, count) = (
            Windows::new(&shape, shape.windows(1), shape.in_row()),
            shape.side.pow(2),
        );
        for path in crate::simd::paths() {
            let room = count.next_multiple_of(TILE_ROWS) * channels;
            let (mut floats, mut bytes) = (vec![0.0; room], vec![0; room]);
            packed.run::<f32>(path, &input, &windows, count, &mut floats);
            packed.run::<u8>(path, &input, &windows, count, &mut bytes);
            assert_eq!(floats[..sums.len()], sums, "{}", path.name);
            assert!(
                sums.iter()
                    .map(activated)
                    .eq(bytes[..sums.len()].iter().copied()),
                "{}",
                path.name
            );
        }
    }
}
