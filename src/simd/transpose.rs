//! The transpose of a matrix of `f32` values or of bytes.

use fearless_simd::{Level, prelude::*, u8x16};
use fearless_simd_macros::simd;

use super::vectorised;

/// What can be transposed, in square blocks whose rows are one vector.
pub(crate) trait Element: Copy + Default {
    type Row<S: Simd>: SimdBase<S, Element = Self>;
}

impl Element for f32 {
    type Row<S: Simd> = S::f32s;
}

impl Element for u8 {
    type Row<S: Simd> = u8x16<S>;
}

/// Writes the transpose of `from`, whose rows hold `width` values, to `to`.
pub(crate) fn transpose<T: Element>(from: &[T], width: usize, to: &mut [T]) {
    transpose_at(super::level(), from, width, to);
}

fn transpose_at<T: Element>(level: Level, from: &[T], width: usize, to: &mut [T]) {
    vectorised!(level, simd => by_blocks(simd, from, width, from.len() / width, to));
}

#[simd]
fn by_blocks<S: Simd, T: Element>(simd: S, from: &[T], width: usize, height: usize, to: &mut [T]) {
    const LARGEST_BLOCK: usize = 16;
    let block = T::Row::<S>::LEN;
    if width < block || height < block {
        for (i, &value) in from.iter().enumerate() {
            to[i % width * height + i / width] = value;
        }
        return;
    }
    // The last block of each side overlaps its neighbour, so that none is partial.
    for y in (0..height).step_by(block).map(|y| y.min(height - block)) {
        for x in (0..width).step_by(block).map(|x| x.min(width - block)) {
            let mut rows = [T::Row::<S>::splat(simd, T::default()); LARGEST_BLOCK];
            for (r, row) in rows[..block].iter_mut().enumerate() {
                *row = T::Row::<S>::from_slice(simd, &from[(y + r) * width + x..][..block]);
            }
            for _ in 0..block.ilog2() {
                let old = rows;
                for r in 0..block / 2 {
                    (rows[2 * r], rows[2 * r + 1]) = old[r].interleave(old[r + block / 2]);
                }
            }
            for (r, row) in rows[..block].iter().enumerate() {
                row.store_slice(&mut to[(x + r) * height + y..][..block]);
            }
        }
    }
}

#[test]
fn every_path_transposes_every_shape() {
    for (width, height) in [(1, 1), (3, 20), (8, 8), (19, 33), (40, 16)] {
        let from: Vec<f32> = (0..width * height).map(|i| i as f32).collect();
        for (name, level) in super::levels() {
            let mut to = vec![-1.0; from.len()];
            transpose_at(level, &from, width, &mut to);
            let moved = |i: usize| to[i % width * height + i / width] == from[i];
            assert!((0..from.len()).all(moved), "{name}");
            let bytes = |values: &[f32]| Vec::from_iter(values.iter().map(|&v| v as u32 as u8));
            let mut turned = vec![0; from.len()];
            transpose_at(level, &bytes(&from), width, &mut turned);
            assert_eq!(turned, bytes(&to), "{name}");
        }
    }
}
