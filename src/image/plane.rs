//! A grid of `f32` values, and separable filtering.
//!
//! Filters run down the columns, where any weights vectorise; a transpose serves the other axis.
//! That is done a band of rows at a time, which stays in cache and needs no whole plane between.

use std::convert::identity;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::taps::Taps;
use crate::simd::{transpose::transpose, vectorised};

/// The fewest rows that fill one of [`filter_row`]'s blocks once they are transposed.
pub(super) const BAND_ROWS: usize = 32;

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
        let mut out = Self::zeros(across.outputs(), down.outputs());
        let (mut band, mut across) = (Vec::new(), Across::new(across));
        for (rows, out) in out.bands() {
            band.resize(rows.len() * width, 0.0);
            filter_rows(values, width, read, (down, rows.start), &mut band);
            across.filter(&band, width, out);
        }
        out
    }

    /// Filters down and then across.
    pub fn filtered(&self, across: &Taps, down: &Taps) -> Self {
        Self::filtered_from(&self.values, self.width, identity, across, down)
    }

    pub fn filtered_down(&self, taps: &Taps) -> Self {
        let mut out = Self::zeros(self.width, taps.outputs());
        filter_rows(
            &self.values,
            self.width,
            identity,
            (taps, 0),
            &mut out.values,
        );
        out
    }

    pub fn filtered_across(&self, taps: &Taps) -> Self {
        let (mut out, mut across) = (Self::zeros(taps.outputs(), self.height), Across::new(taps));
        for (rows, out) in out.bands() {
            let band = &self.values[rows.start * self.width..rows.end * self.width];
            across.filter(band, self.width, out);
        }
        out
    }

    /// The rows and values of each band. The last also takes the rows that are left over.
    fn bands(&mut self) -> impl Iterator<Item = (Range<usize>, &mut [f32])> {
        let (width, height, mut rest) = (self.width, self.height, &mut self.values[..]);
        let count = (height / BAND_ROWS).max(1);
        (1..=count).map_while(move |band| {
            let end = if band == count {
                height
            } else {
                band * BAND_ROWS
            };
            let rows = (band - 1) * BAND_ROWS..end;
            let values = rest.split_off_mut(..rows.len() * width)?;
            Some((rows, values))
        })
    }

    /// A Gaussian blur of `sigma` samples.
    pub fn blurred(&self, sigma: f32) -> Self {
        let taps = |length| Taps::gaussian(length, length, 1.0, sigma);
        self.filtered(&taps(self.width), &taps(self.height))
    }

    pub fn mapped(&self, map: impl Fn(f32) -> f32) -> Self {
        let values = self.values.iter().copied().map(map).collect();
        Self { values, ..*self }
    }

    /// The same turned counter-clockwise by `quarters` of a turn.
    pub fn quarter_turned(mut self, quarters: usize) -> Self {
        if quarters % 2 == 1 {
            let mut turned = Self::zeros(self.height, self.width);
            // A turn clockwise, which is the transpose seen in a mirror.
            transpose(&self.values, self.width, &mut turned.values);
            turned
                .values
                .chunks_exact_mut(self.height)
                .for_each(<[f32]>::reverse);
            self = turned;
        }
        if matches!(quarters % 4, 1 | 2) {
            self.values.reverse();
        }
        self
    }

    /// The bilinear value at (`x`, `y`), and outside that of the border.
    pub fn between(&self, x: f32, y: f32) -> f32 {
        let around = |at: f32, length: usize| {
            let at = at.clamp(0.0, (length - 1) as f32);
            (
                at as usize,
                (at as usize + 1).min(length - 1),
                at - (at as usize) as f32,
            )
        };
        let (left, right, across) = around(x, self.width);
        let (top, bottom, down) = around(y, self.height);
        let [upper, lower] = [top, bottom].map(|y| {
            let row = &self.values[y * self.width..];
            row[left] + (row[right] - row[left]) * across
        });
        upper + (lower - upper) * down
    }

    /// The value nearest to (`x`, `y`), which may lie outside.
    pub fn nearest(&self, x: f32, y: f32) -> f32 {
        let index = |at: f32, length: usize| ((at + 0.5) as usize).min(length - 1);
        self.values[index(y, self.height) * self.width + index(x, self.width)]
    }
}

/// Filters bands along their rows, and keeps its working memory from one to the next.
pub(super) struct Across<'a> {
    taps: &'a Taps,
    columns: Vec<f32>,
    filtered: Vec<f32>,
}

impl<'a> Across<'a> {
    pub fn new(taps: &'a Taps) -> Self {
        Self {
            taps,
            columns: Vec::new(),
            filtered: Vec::new(),
        }
    }

    pub fn filter(&mut self, band: &[f32], width: usize, out: &mut [f32]) {
        let rows = band.len() / width;
        self.columns.resize(band.len(), 0.0);
        self.filtered.resize(out.len(), 0.0);
        transpose(band, width, &mut self.columns);
        filter_rows(
            &self.columns,
            rows,
            identity,
            (self.taps, 0),
            &mut self.filtered,
        );
        transpose(&self.filtered, rows, out);
    }
}

/// The output rows of `taps` from `first` on, as many as there are and `out` holds.
pub(super) fn filter_rows<T: Copy>(
    values: &[T],
    width: usize,
    read: impl Fn(T) -> f32 + Copy,
    (taps, first): (&Taps, usize),
    out: &mut [f32],
) {
    vectorised!(simd => filter_each(simd, values, width, read, (taps, first), out));
}

#[simd]
fn filter_each<S: Simd, T: Copy>(
    simd: S,
    values: &[T],
    width: usize,
    read: impl Fn(T) -> f32 + Copy,
    (taps, first): (&Taps, usize),
    out: &mut [f32],
) {
    for (y, row) in (first..taps.outputs()).zip(out.chunks_exact_mut(width)) {
        filter_row(simd, values, read, taps.of(y), row);
    }
}

/// One output row: the weighted sum of the rows of `values` from `first` on.
#[inline(always)]
pub(crate) fn filter_row<S: Simd, T: Copy>(
    simd: S,
    values: &[T],
    read: impl Fn(T) -> f32 + Copy,
    (first, weights): (usize, &[f32]),
    out: &mut [f32],
) {
    let (width, lanes) = (out.len(), S::f32s::LEN);
    let rows = &values[first * width..][..weights.len() * width];
    if width >= 4 * lanes {
        filter_blocks::<S, T, 4>(simd, rows, read, weights, out);
    } else if width >= 2 * lanes {
        filter_blocks::<S, T, 2>(simd, rows, read, weights, out);
    } else {
        for (x, out) in out.iter_mut().enumerate() {
            *out = rows
                .chunks_exact(width)
                .zip(weights)
                .map(|(row, weight)| read(row[x]) * weight)
                .sum();
        }
    }
}

/// In blocks of so many `VECTORS`. The last overlaps its neighbour, so that none is partial.
#[inline(always)]
fn filter_blocks<S: Simd, T: Copy, const VECTORS: usize>(
    simd: S,
    rows: &[T],
    read: impl Fn(T) -> f32 + Copy,
    weights: &[f32],
    out: &mut [f32],
) {
    let (width, lanes) = (out.len(), S::f32s::LEN);
    for block in 0..width.div_ceil(VECTORS * lanes) {
        let x = (block * VECTORS * lanes).min(width - VECTORS * lanes);
        let mut sums = [S::f32s::splat(simd, 0.0); VECTORS];
        for (k, &weight) in weights.iter().enumerate() {
            let block = &rows[k * width + x..][..VECTORS * lanes];
            for (sum, part) in sums.iter_mut().zip(block.chunks_exact(lanes)) {
                *sum = S::f32s::from_fn(simd, |i| read(part[i])).mul_add(weight, *sum);
            }
        }
        for (sum, out) in sums
            .iter()
            .zip(out[x..][..VECTORS * lanes].chunks_exact_mut(lanes))
        {
            sum.store_slice(out);
        }
    }
}

/// From 0 at the first end to 1 at the second.
pub(crate) fn ramp((from, to): (f32, f32), value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

#[test]
fn bands_change_no_bit() {
    let transposed = |plane: Plane| {
        let mut out = Plane::zeros(plane.height, plane.width);
        transpose(&plane.values, plane.width, &mut out.values);
        out
    };
    for height in [1, 31, 32, 63, 64, 101] {
        let mut plane = Plane::zeros(45, height);
        let mut rng = fastrand::Rng::with_seed(1);
        plane.values.fill_with(|| rng.f32());
        let (across, down) = (
            Taps::cubic(45, 20, 2.2),
            Taps::gaussian(height, height, 1.0, 2.0),
        );
        let whole = transposed(transposed(plane.filtered_down(&down)).filtered_down(&across));
        assert_eq!(plane.filtered(&across, &down).values, whole.values);
        assert_eq!(
            plane.filtered_down(&down).filtered_across(&across).values,
            whole.values
        );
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
