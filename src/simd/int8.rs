//! Dot products of bytes, the one kernel that needs intrinsics.

use fearless_simd::prelude::*;

/// The largest unsigned byte allowed. With seven bits, AVX2's 16-bit sums cannot saturate, so
/// every path gives the same integers.
pub(crate) const MAX_UNSIGNED: u8 = 127;

/// Training scales the weights so that this many steps of four bytes add up in 16 bits.
pub(crate) const NARROW_STEPS: usize = 12;
/// The most that the positive weights of such a sum may add up to, and the negative ones.
pub(crate) const NARROW_WEIGHTS: i32 = i16::MAX as i32 / MAX_UNSIGNED as i32;

/// A vector path that can sum products of bytes, four to a lane.
pub(crate) trait DotBytes: Simd {
    /// `sums[i] + Σ unsigned[k] × signed[4 i + k]` over `k` in `0..4`.
    #[inline(always)]
    fn dot_bytes(self, sums: Self::i32s, unsigned: [u8; 4], signed: &[i8]) -> Self::i32s {
        dot_anywhere(self, sums, unsigned, signed)
    }
}

/// As 16-bit halves, even and odd bytes need only a multiply, shifts and adds.
#[inline(always)]
fn dot_anywhere<S: Simd>(simd: S, sums: S::i32s, unsigned: [u8; 4], signed: &[i8]) -> S::i32s {
    let signed: S::i16s = S::i8s::from_slice(simd, signed).bitcast();
    let unsigned: S::i16s = S::i32s::splat(simd, i32::from_le_bytes(unsigned)).bitcast();
    let pairs = ((signed << 8) >> 8) * (unsigned & 0xff) + (signed >> 8) * (unsigned >> 8);
    let pairs: S::i32s = pairs.bitcast();
    sums + ((pairs << 16) >> 16) + (pairs >> 16)
}

#[cfg(not(target_arch = "x86_64"))]
impl<S: Simd> DotBytes for S {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{
        Avx2, Avx512, Sse2, i8x16, i8x32, i8x64, i32x4, i32x8, i32x16, kernel, prelude::*,
    };

    use super::DotBytes;

    kernel!(
        #[inline(always)]
        fn dot_sse2(simd: Sse2, sums: __m128i, unsigned: i32, signed: __m128i) -> __m128i {
            let unsigned = _mm_set1_epi32(unsigned);
            let even = _mm_madd_epi16(
                _mm_and_si128(unsigned, _mm_set1_epi16(0xff)),
                _mm_srai_epi16::<8>(_mm_slli_epi16::<8>(signed)),
            );
            let odd = _mm_madd_epi16(_mm_srli_epi16::<8>(unsigned), _mm_srai_epi16::<8>(signed));
            _mm_add_epi32(sums, _mm_add_epi32(even, odd))
        }
    );

    impl DotBytes for Sse2 {
        #[inline(always)]
        fn dot_bytes(self, sums: i32x4<Self>, unsigned: [u8; 4], signed: &[i8]) -> i32x4<Self> {
            let signed = i8x16::from_slice(self, signed).into();
            dot_sse2(self, sums.into(), i32::from_le_bytes(unsigned), signed).simd_into(self)
        }
    }

    kernel!(
        #[inline(always)]
        fn dot_avx512(simd: Avx512, sums: __m512i, unsigned: i32, signed: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(unsigned), signed)
        }
    );

    impl DotBytes for Avx512 {
        #[inline(always)]
        fn dot_bytes(self, sums: i32x16<Self>, unsigned: [u8; 4], signed: &[i8]) -> i32x16<Self> {
            let signed = i8x64::from_slice(self, signed).into();
            dot_avx512(self, sums.into(), i32::from_le_bytes(unsigned), signed).simd_into(self)
        }
    }

    kernel!(
        #[inline(always)]
        fn dot_avx2(simd: Avx2, sums: __m256i, unsigned: i32, signed: __m256i) -> __m256i {
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(unsigned), signed);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
    );

    impl DotBytes for Avx2 {
        #[inline(always)]
        fn dot_bytes(self, sums: i32x8<Self>, unsigned: [u8; 4], signed: &[i8]) -> i32x8<Self> {
            let signed = i8x32::from_slice(self, signed).into();
            dot_avx2(self, sums.into(), i32::from_le_bytes(unsigned), signed).simd_into(self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{levels, vectorised};

    fn check<S: DotBytes>(simd: S, unsigned: [u8; 4], signed: &[i8]) {
        let signed = &signed[..S::i8s::LEN];
        let got = simd.dot_bytes(S::i32s::splat(simd, 5), unsigned, signed);
        let anywhere = dot_anywhere(simd, S::i32s::splat(simd, 5), unsigned, signed);
        assert_eq!(got.as_slice(), anywhere.as_slice());
        for (got, four) in got.as_slice().iter().zip(signed.chunks(4)) {
            let naive: i32 = four
                .iter()
                .zip(unsigned)
                .map(|(&s, u)| s as i32 * u as i32)
                .sum();
            assert_eq!(*got, naive + 5);
        }
    }

    #[test]
    fn every_path_equals_the_naive_sum_even_at_the_extremes() {
        let mut rng = fastrand::Rng::with_seed(2);
        let random: Vec<i8> = (0..64).map(|_| rng.i8(..)).collect();
        for (_, level) in levels() {
            for signed in [&random[..], &[127; 64], &[-128; 64]] {
                for unsigned in [[MAX_UNSIGNED; 4], [0, 3, 100, 77]] {
                    vectorised!(level, simd => check(simd, unsigned, signed));
                }
            }
        }
    }
}
