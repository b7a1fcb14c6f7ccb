//! One template's descriptors, packed so that all their cosines with another's come quickly.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::points::{MAX_BLOCKS, MAX_TEMPLATE_MINUTIAE};
use crate::simd::int8::{Dot, DotBytes, Totals, safely};
use crate::simd::lanes::{LANES, Lanes, keyed};
use crate::simd::prefetch::prefetch;

/// Values in a descriptor.
pub const TEXTURE_LENGTH: usize = 96;
/// Descriptors of either kind are as long.
pub(crate) const WIDTH: usize = TEXTURE_LENGTH;
/// What describes one minutia's surroundings. Its values lie within ±63.
pub(crate) type Descriptor = [i8; WIDTH];

/// Added to one side's values, since the dot product takes one side unsigned.
const BIAS: i32 = 64;
const STEPS: usize = WIDTH / 4;
/// Up to this size, as texture's values are, a whole dot product fits a narrow sum.
const SMALL: u8 = 8;
const _: () = assert!(2 * STEPS as i32 * (BIAS + SMALL as i32) * SMALL as i32 <= i16::MAX as i32);
/// Rows whose sums are kept in registers together.
const TILE_ROWS: usize = 8;

/// Sixteen descriptors, with four values of each in turn.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Columns {
    values: [[i8; 4 * LANES]; STEPS],
    /// Takes the bias out again.
    starts: [i32; LANES],
    /// One over each descriptor's length.
    scales: Lanes,
    /// Zero, but so low in unused lanes that they never win.
    floors: Lanes,
}

#[derive(Clone, Debug)]
pub(crate) struct Descriptors {
    count: usize,
    /// Whether no value is larger than [`SMALL`].
    are_small: bool,
    /// With the bias, and padded to whole tiles.
    rows: Vec<[u8; WIDTH]>,
    columns: Vec<Columns>,
}

/// The highest cosines in a table with one template down and the other across.
pub(crate) struct Peaks<S: Simd> {
    /// Each column's best and second best, keyed by their rows.
    pub columns: [[f32x16<S>; 2]; MAX_BLOCKS],
    /// Each row's best.
    pub rows: [f32; MAX_TEMPLATE_MINUTIAE],
}

impl<S: Simd> Peaks<S> {
    /// Those of an empty table.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            columns: [[f32x16::splat(simd, NO_COSINE); 2]; MAX_BLOCKS],
            rows: [NO_COSINE; MAX_TEMPLATE_MINUTIAE],
        }
    }
}

/// Lower than any cosine.
pub(crate) const NO_COSINE: f32 = -8.0;

impl Descriptors {
    pub fn new(descriptors: &[Descriptor]) -> Self {
        let count = descriptors.len();
        let mut rows = vec![[BIAS as u8; WIDTH]; count.next_multiple_of(TILE_ROWS)];
        let unused = Columns {
            values: [[0; 4 * LANES]; STEPS],
            starts: [0; LANES],
            scales: Lanes::default(),
            floors: Lanes([NO_COSINE; LANES]),
        };
        let mut columns = vec![unused; count.div_ceil(LANES)];
        for (index, descriptor) in descriptors.iter().enumerate() {
            let (block, lane) = (&mut columns[index / LANES], index % LANES);
            for (row, &value) in rows[index].iter_mut().zip(descriptor) {
                *row = (i32::from(value) + BIAS) as u8;
            }
            for (values, four) in block.values.iter_mut().zip(descriptor.as_chunks::<4>().0) {
                values[4 * lane..][..4].copy_from_slice(four);
            }
            let wide = descriptor.iter().map(|&value| i32::from(value));
            let square: i32 = wide.clone().map(|value| value * value).sum();
            block.starts[lane] = -BIAS * wide.sum::<i32>();
            block.scales.0[lane] = (square.max(1) as f32).sqrt().recip();
            block.floors.0[lane] = 0.0;
        }
        Self {
            count,
            are_small: descriptors
                .as_flattened()
                .iter()
                .fold(0, |most, value| value.unsigned_abs().max(most))
                <= SMALL,
            rows,
            columns,
        }
    }

    /// The descriptors as they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Descriptor> {
        let unbiased = |row: &[u8; WIDTH]| row.map(|value| (i32::from(value) - BIAS) as i8);
        self.rows[..self.count].iter().map(unbiased)
    }

    #[inline(always)]
    fn scale(&self, index: usize) -> f32 {
        self.columns[index / LANES].scales.0[index % LANES]
    }

    /// Asks for what [`find_peaks`] reads of the side that runs down, and [`cosine`](Self::cosine) of either.
    #[inline(always)]
    pub fn prefetch_rows(&self) {
        for columns in &self.columns {
            prefetch(&columns.scales);
            prefetch(&columns.floors);
        }
        prefetch(&self.rows[..]);
    }

    /// The same for the side that runs across.
    #[inline(always)]
    pub fn prefetch_columns(&self) {
        prefetch(&self.columns[..]);
    }

    /// The mean cosine between two of the descriptors.
    pub fn mean_cosine(&self) -> f32 {
        let mut sum = [0.0; WIDTH];
        for (index, row) in self.rows[..self.count].iter().enumerate() {
            let scale = self.scale(index);
            for (sum, &value) in sum.iter_mut().zip(row) {
                *sum += (f32::from(value) - BIAS as f32) * scale;
            }
        }
        let count = self.count as f32;
        (sum.iter().map(|sum| sum * sum).sum::<f32>() - count) / (count * (count - 1.0))
    }

    /// The cosine between descriptor `index` and `other`'s `other_index`.
    #[inline(always)]
    pub fn cosine(&self, index: usize, other: &Self, other_index: usize) -> f32 {
        let unbiased = |value: u8| i32::from(i16::from(value) - BIAS as i16);
        let mut dot = 0;
        for (&a, &b) in self.rows[index].iter().zip(&other.rows[other_index]) {
            dot += unbiased(a) * unbiased(b);
        }
        dot as f32 * self.scale(index) * other.scale(other_index)
    }
}

/// Computes every cosine, and keeps only the `peaks`, which start as new.
#[simd]
pub(crate) fn find_peaks<S: DotBytes>(
    simd: S,
    down: &Descriptors,
    across: &Descriptors,
    peaks: &mut Peaks<S>,
) {
    let lowest = f32x16::splat(simd, NO_COSINE);
    for (tile, rows) in down.rows.as_chunks::<TILE_ROWS>().0.iter().enumerate() {
        let first = tile * TILE_ROWS;
        let own = &down.columns[first / LANES];
        let scales = &own.scales.0[first % LANES..][..TILE_ROWS];
        let floors = &own.floors.0[first % LANES..][..TILE_ROWS];
        let mut row_peaks = [lowest; TILE_ROWS];
        for (columns, [best, second]) in across.columns.iter().zip(&mut peaks.columns) {
            let dots =
                safely!(simd, down.are_small && across.are_small => dot_tile(simd, rows, columns));
            for row in 0..TILE_ROWS {
                let cosines = f32x16::load_array_ref(simd, &dots[row])
                    * scales[row]
                    * columns.scales.load(simd)
                    + (columns.floors.load(simd) + floors[row]);
                row_peaks[row] = row_peaks[row].max(cosines);
                let keys = keyed(simd, cosines, first + row);
                *second = second.max(best.min(keys));
                *best = best.max(keys);
            }
        }
        for (peak, lanes) in peaks.rows[first..].iter_mut().zip(row_peaks) {
            *peak = lanes.reduce_max();
        }
    }
}

/// Each descriptor's highest cosine with another, and 0 in unused lanes.
#[simd]
pub(crate) fn sameness<S: DotBytes>(simd: S, descriptors: &Descriptors) -> Vec<Lanes> {
    let mut peaks = Peaks::new(simd);
    find_peaks(simd, descriptors, descriptors, &mut peaks);
    let used = peaks.columns[..descriptors.columns.len()].iter();
    used.map(|[_, second]| Lanes(*second.max(0.0))).collect()
}

#[inline(always)]
fn dot_tile<D: Dot>(
    dot: D,
    rows: &[[u8; WIDTH]; TILE_ROWS],
    columns: &Columns,
) -> [[f32; LANES]; TILE_ROWS] {
    let (mut dots, lanes) = ([[0.0; LANES]; TILE_ROWS], Totals::<D>::LEN);
    for part in 0..LANES / lanes {
        let start = Totals::<D>::from_slice(dot.simd(), &columns.starts[part * lanes..][..lanes]);
        let mut sums = [dot.no_sums(); TILE_ROWS];
        for (step, values) in columns.values.iter().enumerate() {
            let values = &values[4 * part * lanes..][..4 * lanes];
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = dot.add_products(*sum, row.as_chunks().0[step], values);
            }
        }
        for (dots, sum) in dots.iter_mut().zip(sums) {
            let sum: <D::Simd as Simd>::f32s = (start + dot.totals(sum)).to_float();
            sum.store_slice(&mut dots[part * lanes..][..lanes]);
        }
    }
    dots
}

#[test]
fn peaks_on_every_path_are_those_of_the_whole_table() {
    use crate::simd::lanes::index_of;
    use crate::simd::{levels, vectorised};

    fn check<S: DotBytes>(simd: S, down: &Descriptors, across: &Descriptors) {
        let mut peaks = Peaks::new(simd);
        find_peaks(simd, down, across, &mut peaks);
        for column in 0..across.count {
            let mut rows: Vec<usize> = (0..down.count).collect();
            let cosine = |row| down.cosine(row, across, column);
            rows.sort_by(|&a, &b| cosine(b).total_cmp(&cosine(a)));
            for (keys, &row) in peaks.columns[column / LANES].iter().zip(&rows) {
                assert_eq!(index_of(keys[column % LANES]), row);
            }
        }
        for (row, &peak) in peaks.rows[..down.count].iter().enumerate() {
            let cosines = (0..across.count).map(|column| down.cosine(row, across, column));
            assert_eq!(peak, cosines.fold(NO_COSINE, f32::max));
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for (counts, most) in [([2, 5], 63), ([21, 37], SMALL as i8), ([128, 128], 63)] {
        let [down, across] = counts.map(|count| {
            let random = |_| std::array::from_fn(|_| rng.i8(-most..=most));
            let values: Vec<Descriptor> = (0..count).map(random).collect();
            let packed = Descriptors::new(&values);
            assert!(packed.iter().eq(values));
            packed
        });
        for (_, level) in levels() {
            vectorised!(level, simd => check(simd, &down, &across));
        }
    }
}
