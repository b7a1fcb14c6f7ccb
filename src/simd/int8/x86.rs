//! Sums of products of bytes on x86-64.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Sse2, Sse4_2, kernel, prelude::*};

use super::{Dot, Totals, wide_sums};

#[inline(always)]
fn load<S: Simd>(simd: S, signed: &[i8]) -> S::i8s {
    S::i8s::from_slice(simd, signed)
}

kernel!(
    #[inline(always)]
    fn products_sse2(simd: Sse2, unsigned: i32, signed: __m128i) -> __m128i {
        let unsigned = _mm_set1_epi32(unsigned);
        let even = _mm_madd_epi16(
            _mm_and_si128(unsigned, _mm_set1_epi16(0xff)),
            _mm_srai_epi16::<8>(_mm_slli_epi16::<8>(signed)),
        );
        let odd = _mm_madd_epi16(_mm_srli_epi16::<8>(unsigned), _mm_srai_epi16::<8>(signed));
        _mm_add_epi32(even, odd)
    }
);

impl Dot for Sse2 {
    type Simd = Self;
    wide_sums!();

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
        let products = products_sse2(
            self,
            i32::from_le_bytes(unsigned),
            load(self, signed).into(),
        );
        sums + Self::Sums::simd_from(self, products)
    }
}

/// SSSE3's multiply of bytes, which adds each two products in 16 bits, at either width.
macro_rules! narrow_dot {
    ($token:ident, $vector:ty, $splat:ident, $multiply:ident, $widen:ident) => {
        impl Dot for $token {
            type Simd = Self;
            type Sums = <Self as Simd>::i16s;
            const IS_NARROW: bool = true;

            #[inline(always)]
            fn simd(self) -> Self {
                self
            }

            #[inline(always)]
            fn no_sums(self) -> Self::Sums {
                Self::Sums::splat(self, 0)
            }

            #[inline(always)]
            fn add_products(
                self,
                sums: Self::Sums,
                unsigned: [u8; 4],
                signed: &[i8],
            ) -> Self::Sums {
                kernel!(
                    #[inline(always)]
                    fn pairs(simd: $token, unsigned: i32, signed: $vector) -> $vector {
                        $multiply($splat(unsigned), signed)
                    }
                );
                let pairs = pairs(
                    self,
                    i32::from_le_bytes(unsigned),
                    load(self, signed).into(),
                );
                sums + Self::Sums::simd_from(self, pairs)
            }

            #[inline(always)]
            fn totals(self, sums: Self::Sums) -> Totals<Self> {
                kernel!(
                    #[inline(always)]
                    fn widened(simd: $token, sums: $vector) -> $vector {
                        $widen(sums, $splat(0x0001_0001))
                    }
                );
                widened(self, sums.into()).simd_into(self)
            }
        }
    };
}

narrow_dot!(
    Sse4_2,
    __m128i,
    _mm_set1_epi32,
    _mm_maddubs_epi16,
    _mm_madd_epi16
);
narrow_dot!(
    Avx2,
    __m256i,
    _mm256_set1_epi32,
    _mm256_maddubs_epi16,
    _mm256_madd_epi16
);

kernel!(
    #[inline(always)]
    fn add_avx512(simd: Avx512, sums: __m512i, unsigned: i32, signed: __m512i) -> __m512i {
        _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(unsigned), signed)
    }
);

impl Dot for Avx512 {
    type Simd = Self;
    const REGISTERS: usize = 24;
    wide_sums!();

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
        add_avx512(
            self,
            sums.into(),
            i32::from_le_bytes(unsigned),
            load(self, signed).into(),
        )
        .simd_into(self)
    }
}

/// AVX2 with VNNI in one of its two encodings. A value proves that the processor has it.
macro_rules! vnni {
    ($name:ident, $add:ident, $($feature:tt),+) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(Avx2);

        impl $name {
            pub fn detect(avx2: Avx2) -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(avx2))
            }
        }

        #[allow(unsafe_code, reason = "`fearless_simd` has no token for it")]
        impl Dot for $name {
            type Simd = Avx2;
            wide_sums!();

            #[inline(always)]
            fn simd(self) -> Avx2 {
                self.0
            }

            #[inline(always)]
            fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
                #[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
                $(#[target_feature(enable = $feature)])+
                fn run<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the first features are those of `Avx2`, and `detect` found the others.
                unsafe { run(work) }
            }

            #[inline(always)]
            fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
                let unsigned = Self::Sums::splat(self.0, i32::from_le_bytes(unsigned));
                // SAFETY: `detect` found the instruction.
                unsafe { $add(sums.into(), unsigned.into(), load(self.0, signed).into()) }.simd_into(self.0)
            }
        }
    };
}

// Alder Lake and later.
vnni!(AvxVnni, _mm256_dpbusd_avx_epi32, "avxvnni");
// Cascade Lake, which lacks the rest of the AVX-512 path.
vnni!(Avx512Vnni, _mm256_dpbusd_epi32, "avx512vnni", "avx512vl");
