//! Sums of products of bytes on AArch64. The unsigned bytes have seven bits, so they pass as signed.

use std::arch::aarch64::*;

use fearless_simd::{Neon, i8x16, kernel, prelude::*};

use super::{Dot, Totals, wide_sums};

kernel!(
    #[inline(always)]
    fn add_widening(
        simd: Neon,
        sums: [int16x8_t; 2],
        unsigned: i32,
        signed: int8x16_t,
    ) -> [int16x8_t; 2] {
        let unsigned = vreinterpretq_s8_s32(vdupq_n_s32(unsigned));
        [
            vmlal_s8(sums[0], vget_low_s8(unsigned), vget_low_s8(signed)),
            vmlal_high_s8(sums[1], unsigned, signed),
        ]
    }
);

kernel!(
    #[inline(always)]
    fn add_fours(simd: Neon, sums: [int16x8_t; 2]) -> int32x4_t {
        vpaddlq_s16(vpaddq_s16(sums[0], sums[1]))
    }
);

impl Dot for Neon {
    type Simd = Self;
    /// One for each of the sixteen products.
    type Sums = [int16x8_t; 2];
    const IS_NARROW: bool = true;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn no_sums(self) -> Self::Sums {
        [<Self as Simd>::i16s::splat(self, 0).into(); 2]
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
        add_widening(
            self,
            sums,
            i32::from_le_bytes(unsigned),
            i8x16::from_slice(self, signed).into(),
        )
    }

    #[inline(always)]
    fn totals(self, sums: Self::Sums) -> Totals<Self> {
        add_fours(self, sums).simd_into(self)
    }
}

/// NEON with the dot-product instruction. A value proves that the processor has it.
#[derive(Clone, Copy)]
pub(crate) struct DotProduct(Neon);

impl DotProduct {
    pub fn detect(neon: Neon) -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("dotprod").then_some(Self(neon))
    }
}

#[allow(unsafe_code, reason = "the instruction has no stable intrinsic")]
impl Dot for DotProduct {
    type Simd = Neon;
    const REGISTERS: usize = 16;
    wide_sums!();

    #[inline(always)]
    fn simd(self) -> Neon {
        self.0
    }

    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found the feature.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
        #[inline]
        #[target_feature(enable = "dotprod")]
        fn sdot(mut sums: int32x4_t, four: f32, signed: int8x16_t) -> int32x4_t {
            // SAFETY: it reads three registers, and writes the first.
            unsafe {
                std::arch::asm!(
                    "sdot {sums:v}.4s, {signed:v}.16b, {four:v}.4b[0]",
                    sums = inout(vreg) sums,
                    signed = in(vreg) signed,
                    four = in(vreg) four,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            sums
        }
        // As a float, the four bytes are loaded straight into a vector register.
        let (four, signed) = (
            f32::from_le_bytes(unsigned),
            i8x16::from_slice(self.0, signed),
        );
        // SAFETY: `detect` found the feature.
        unsafe { sdot(sums.into(), four, signed.into()) }.simd_into(self.0)
    }
}
