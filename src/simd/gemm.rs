//! The product of two `f32` matrices, of which the right one is a multiple of [`LANES`] wide.

use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;

use super::{LANES, vectorised};

/// A left-hand matrix in any layout.
#[derive(Clone, Copy)]
pub(crate) struct Left<'a> {
    values: &'a [f32],
    depth: usize,
    transposed: bool,
}

impl<'a> Left<'a> {
    /// Rows of `depth` values, one after another.
    pub fn rows(values: &'a [f32], depth: usize) -> Self {
        Self {
            values,
            depth,
            transposed: false,
        }
    }

    /// The transpose of `depth` rows that lie one after another.
    pub fn transposed(values: &'a [f32], depth: usize) -> Self {
        Self {
            values,
            depth,
            transposed: true,
        }
    }
}

/// `out += left × right`, where `right` and `out` have rows of `width` values.
pub(crate) fn multiply_add(left: Left, right: &[f32], width: usize, out: &mut [f32]) {
    multiply_add_at(super::level(), left, right, width, out);
}

fn multiply_add_at(level: Level, left: Left, right: &[f32], width: usize, out: &mut [f32]) {
    assert!(width.is_multiple_of(LANES) && right.len() == left.depth * width);
    assert_eq!(left.values.len() * width, out.len() * left.depth);
    vectorised!(level, simd => product(simd, left, right, width, out));
}

/// Keeps the slice of `right` that a tile walks in the first-level cache.
const DEPTH_BLOCK: usize = 192;

#[simd]
fn product<S: Simd>(simd: S, left: Left, right: &[f32], width: usize, out: &mut [f32]) {
    let (rows, lanes) = (out.len() / width, S::f32s::LEN);
    for start in (0..left.depth).step_by(DEPTH_BLOCK) {
        let end = (start + DEPTH_BLOCK).min(left.depth);
        let mut column = 0;
        while column < width {
            // Only AVX-512 has the registers for more than two vectors a row.
            let vectors = ((width - column) / lanes).min(if lanes == 16 { 3 } else { 2 });
            let vectors = if width - column == 4 * lanes {
                2
            } else {
                vectors
            };
            let mut row = 0;
            while row < rows {
                let at = Tile {
                    row,
                    column,
                    start,
                    end,
                    width,
                };
                row += match (rows - row, vectors) {
                    (8.., 1) if lanes == 16 => tile::<S, 8, 1>(simd, left, right, at, out),
                    (8.., 2) if lanes == 16 => tile::<S, 8, 2>(simd, left, right, at, out),
                    (8.., _) if lanes == 16 => tile::<S, 8, 3>(simd, left, right, at, out),
                    (4.., 2) => tile::<S, 4, 2>(simd, left, right, at, out),
                    (_, 1) => tile::<S, 1, 1>(simd, left, right, at, out),
                    (_, 2) => tile::<S, 1, 2>(simd, left, right, at, out),
                    _ => tile::<S, 1, 3>(simd, left, right, at, out),
                };
            }
            column += vectors * lanes;
        }
    }
}

#[derive(Clone, Copy)]
struct Tile {
    row: usize,
    column: usize,
    start: usize,
    end: usize,
    width: usize,
}

/// Adds to `ROWS` rows of `VECTORS` vectors, held in registers, and returns `ROWS`.
#[simd]
fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    left: Left,
    right: &[f32],
    at: Tile,
    out: &mut [f32],
) -> usize {
    let (lanes, steps) = (S::f32s::LEN, at.end - at.start);
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    let right_rows = right[at.start * at.width..].chunks_exact(at.width);
    if left.transposed {
        let rows = out.len() / at.width;
        let columns = left.values[at.start * rows..at.end * rows].chunks_exact(rows);
        for (column, right) in columns.zip(right_rows) {
            let column = &column[at.row..][..ROWS];
            accumulate(simd, &mut sums, |r| column[r], &right[at.column..]);
        }
    } else {
        let mut rows = [&left.values[..steps]; ROWS];
        for (r, row) in rows.iter_mut().enumerate() {
            *row = &left.values[(at.row + r) * left.depth + at.start..][..steps];
        }
        for (step, right) in (0..steps).zip(right_rows) {
            accumulate(simd, &mut sums, |r| rows[r][step], &right[at.column..]);
        }
    }
    for (r, sums) in sums.iter().enumerate() {
        let out = &mut out[(at.row + r) * at.width + at.column..][..VECTORS * lanes];
        for (out, &sum) in out.chunks_exact_mut(lanes).zip(sums) {
            (S::f32s::from_slice(simd, out) + sum).store_slice(out);
        }
    }
    ROWS
}

#[inline(always)]
fn accumulate<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    sums: &mut [[S::f32s; VECTORS]; ROWS],
    left: impl Fn(usize) -> f32,
    right: &[f32],
) {
    let lanes = S::f32s::LEN;
    let right = &right[..VECTORS * lanes];
    for (r, sums) in sums.iter_mut().enumerate() {
        let factor = S::f32s::splat(simd, left(r));
        for (v, sum) in sums.iter_mut().enumerate() {
            *sum = S::f32s::from_slice(simd, &right[v * lanes..][..lanes]).mul_add(factor, *sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_equals_the_naive_product() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (rows, depth, width) in [
            (1, 1, 16),
            (13, 200, 32),
            (21, 7, 48),
            (9, 30, 64),
            (8, 5, 112),
        ] {
            let mut random = |count| (0..count).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
            let (a, b) = (random(rows * depth), random(depth * width));
            for (name, level) in crate::simd::levels() {
                for left in [Left::rows(&a, depth), Left::transposed(&a, depth)] {
                    let mut out = vec![1.0; rows * width];
                    multiply_add_at(level, left, &b, width, &mut out);
                    for (i, got) in out.iter().enumerate() {
                        let (r, c) = (i / width, i % width);
                        let at = |k| {
                            if left.transposed {
                                k * rows + r
                            } else {
                                r * depth + k
                            }
                        };
                        let naive: f32 = (0..depth).map(|k| a[at(k)] * b[k * width + c]).sum();
                        assert!((got - 1.0 - naive).abs() < 1e-4, "{name}");
                    }
                }
            }
        }
    }
}
