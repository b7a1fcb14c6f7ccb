//! The first pass: how promising a template is, from its codes alone.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::codes::{Code, SIGN_BYTES, codes_of};
use crate::matching::side::Side;

/// A probe, laid out to meet many templates.
pub(super) struct Sieve(Vec<Code>);

impl Sieve {
    pub fn new(side: &Side) -> Self {
        Self(codes_of(side))
    }
}

/// The higher, the likelier that `codes` are of the probe's finger.
#[simd]
pub(super) fn promise<S: Simd>(_: S, sieve: &Sieve, codes: &[Code]) -> u32 {
    let alike = |a: &Code, b: &Code| (0..SIGN_BYTES).map(|i| (a[i] ^ b[i]).count_zeros()).sum();
    let best = |a| codes.iter().map(|b| alike(a, b)).max().unwrap_or(0u32);
    sieve
        .0
        .iter()
        .map(|a| best(a).saturating_sub(60).pow(2))
        .sum()
}
