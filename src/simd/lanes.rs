//! Sixteen numbers at a time.
//!
//! Kernels use this one width on every vector path. With no fused multiply-add, as in the matcher,
//! all paths then give the same bits.

use fearless_simd::{f32x16, prelude::*, u32x16};

pub(crate) const LANES: usize = 16;
/// The low bits of a key that hold its index.
const INDEX_MASK: u32 = 0x7f;

/// Sixteen numbers, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// `values` with `index` in their last seven bits, so that a maximum says where it came from.
#[inline(always)]
pub(crate) fn keyed<S: Simd>(simd: S, values: f32x16<S>, index: usize) -> f32x16<S> {
    let bits: u32x16<S> = values.bitcast();
    ((bits & !INDEX_MASK) | u32x16::splat(simd, index as u32)).bitcast()
}

/// The index that [`keyed`] put into `key`.
#[inline(always)]
pub(crate) fn index_of(key: f32) -> usize {
    (key.to_bits() & INDEX_MASK) as usize
}

/// The natural logarithm of a positive number, within 0.002.
#[inline(always)]
pub(crate) fn rough_ln(value: f32) -> f32 {
    let exponent = (value.to_bits() >> 23) as i32 - 127;
    let t = f32::from_bits(value.to_bits() & 0x007f_ffff | 0x3f80_0000) - 1.0;
    exponent as f32 * std::f32::consts::LN_2 + t * (0.986_45 + t * (-0.408_5 + t * 0.115_2))
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

#[test]
fn the_rough_logarithm_is_close() {
    for step in 0..2000 {
        let value = 1e-4 * 1.01f32.powi(step);
        assert!((rough_ln(value) - value.ln()).abs() < 0.002, "{value}");
    }
}
