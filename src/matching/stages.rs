//! A comparison from start to end.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::pairing::{Pairing, grow};
use super::seeds::seeds;
use super::side::{Side, Tolerances};
use crate::simd::int8::DotBytes;

#[simd]
pub(super) fn run<S: DotBytes>(
    simd: S,
    sides: [&Side; 2],
    within: &Tolerances,
    pairs: Option<&mut Vec<(usize, usize)>>,
) -> f32 {
    let seeds = seeds(simd, sides[0], sides[1], within);
    let consensus = seeds.consensus(simd, [f32x16::splat(simd, 1.0); 2]);
    let mut pairing = Pairing::new(sides[0]);
    grow(simd, &mut pairing, sides, (&seeds, &consensus), within);
    if let Some(pairs) = pairs {
        pairs.extend(pairing.pairs.iter().map(|pair| (pair.a, pair.b)));
    }
    let counts = (sides[0].points.len() * sides[1].points.len()) as f32;
    (pairing.odds * 5.0 / counts.powf(0.25) - 8.0).max(0.0)
}
