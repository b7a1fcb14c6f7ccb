//! Rounding `f32` to small integers in loops that vectorise, which `as` casts do not.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The nearest integer to a value of less than 2²² in size.
#[inline(always)]
pub(crate) fn round_small(value: f32) -> i32 {
    // At this size one unit in the last place is 1, so the addition does the rounding.
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

/// Rounds `values` to bytes, saturating.
#[simd]
pub(crate) fn round_all<S: Simd>(_: S, values: &[f32], out: &mut [u8]) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = round_small(value).clamp(0, 255) as u8;
    }
}

#[test]
fn rounding_is_to_the_nearest_on_both_sides_of_zero() {
    assert_eq!(
        [-2.6, -0.4, 0.0, 0.6, 254.4].map(round_small),
        [-3, 0, 0, 1, 254]
    );
}
