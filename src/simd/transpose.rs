//! The transpose of an `f32` matrix.

use fearless_simd::{Level, f32x8, prelude::*};
use fearless_simd_macros::simd;

use super::vectorised;

const BLOCK: usize = 8;

/// Writes the transpose of `from`, whose rows hold `width` values, to `to`.
pub(crate) fn transpose(from: &[f32], width: usize, to: &mut [f32]) {
    transpose_at(super::level(), from, width, to);
}

fn transpose_at(level: Level, from: &[f32], width: usize, to: &mut [f32]) {
    let height = from.len() / width;
    if width < BLOCK || height < BLOCK {
        for (i, &value) in from.iter().enumerate() {
            to[i % width * height + i / width] = value;
        }
    } else {
        vectorised!(level, simd => by_blocks(simd, from, width, height, to));
    }
}

#[simd]
fn by_blocks<S: Simd>(simd: S, from: &[f32], width: usize, height: usize, to: &mut [f32]) {
    // The last block of each side overlaps its neighbour, so that none is partial.
    for y in (0..height).step_by(BLOCK).map(|y| y.min(height - BLOCK)) {
        for x in (0..width).step_by(BLOCK).map(|x| x.min(width - BLOCK)) {
            let mut rows = [f32x8::splat(simd, 0.0); BLOCK];
            for (r, row) in rows.iter_mut().enumerate() {
                *row = f32x8::from_slice(simd, &from[(y + r) * width + x..][..BLOCK]);
            }
            for _ in 0..BLOCK.ilog2() {
                let old = rows;
                for r in 0..BLOCK / 2 {
                    (rows[2 * r], rows[2 * r + 1]) = old[r].interleave(old[r + BLOCK / 2]);
                }
            }
            for (r, row) in rows.iter().enumerate() {
                row.store_slice(&mut to[(x + r) * height + y..][..BLOCK]);
            }
        }
    }
}

#[test]
fn every_path_transposes_every_shape() {
    for (width, height) in [(1, 1), (3, 20), (8, 8), (19, 33)] {
        let from: Vec<f32> = (0..width * height).map(|i| i as f32).collect();
        for (name, level) in super::levels() {
            let mut to = vec![-1.0; from.len()];
            transpose_at(level, &from, width, &mut to);
            let moved = |i: usize| to[i % width * height + i / width] == from[i];
            assert!((0..from.len()).all(moved), "{name}");
        }
    }
}
