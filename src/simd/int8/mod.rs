//! Dot products of bytes, the one kernel that needs intrinsics.

#[cfg(target_arch = "aarch64")]
pub(crate) mod arm;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

use fearless_simd::prelude::*;

/// The largest unsigned byte allowed. With seven bits, two products cannot saturate 16, so every
/// path gives the same integers.
pub(crate) const MAX_UNSIGNED: u8 = 127;
/// Training scales the weights so that this many steps of four bytes add up in 16 bits.
pub(crate) const NARROW_STEPS: usize = 12;
/// The most that the positive weights of such a sum may add up to, and the negative ones.
pub(crate) const NARROW_WEIGHTS: i32 = i16::MAX as i32 / MAX_UNSIGNED as i32;

pub(crate) type Totals<D> = <<D as Dot>::Simd as Simd>::i32s;

/// A way to sum products of bytes, four to a lane.
pub(crate) trait Dot: Copy {
    type Simd: Simd;
    type Sums: Copy;
    /// Whether a lane's sum is two of 16 bits: one for the first two of every four products, and one
    /// for the last two. The caller must keep those from overflowing, or use [`Wide`].
    const IS_NARROW: bool;
    /// How many vectors of sums its registers hold beside their operands.
    const REGISTERS: usize = 8;

    fn simd(self) -> Self::Simd;

    /// Runs `work`, compiled for its instructions.
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        self.simd().vectorize(work)
    }

    fn no_sums(self) -> Self::Sums;

    /// `sums[i] + Σ unsigned[k] × signed[4 i + k]` over `k` in `0..4`.
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums;

    fn totals(self, sums: Self::Sums) -> Totals<Self>;
}

/// A vector path with its own way to sum products of bytes.
pub(crate) trait DotBytes: Simd + Dot<Simd = Self> {}

impl<S: Simd + Dot<Simd = S>> DotBytes for S {}

/// The items of a [`Dot`] whose sums are its totals.
macro_rules! wide_sums {
    () => {
        type Sums = $crate::simd::int8::Totals<Self>;
        const IS_NARROW: bool = false;

        #[inline(always)]
        fn no_sums(self) -> Self::Sums {
            Self::Sums::splat(self.simd(), 0)
        }

        #[inline(always)]
        fn totals(self, sums: Self::Sums) -> Self::Sums {
            sums
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use wide_sums;

/// Widens a narrow sum at every step, so that any bytes are safe.
#[derive(Clone, Copy)]
pub(crate) struct Wide<D>(pub D);

impl<D: Dot> Dot for Wide<D> {
    type Simd = D::Simd;
    wide_sums!();

    #[inline(always)]
    fn simd(self) -> D::Simd {
        self.0.simd()
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, unsigned: [u8; 4], signed: &[i8]) -> Self::Sums {
        sums + self
            .0
            .totals(self.0.add_products(self.0.no_sums(), unsigned, signed))
    }
}

/// Evaluates `$body` with `$dot` as it is, or in its [`Wide`] form unless `$fits_narrow`.
macro_rules! safely {
    ($dot:ident, $fits_narrow:expr => $body:expr) => {{
        if !$crate::simd::int8::is_narrow($dot) || $fits_narrow {
            $body
        } else {
            let $dot = $crate::simd::int8::Wide($dot);
            $body
        }
    }};
}
pub(crate) use safely;

#[inline(always)]
pub(crate) fn is_narrow<D: Dot>(_: D) -> bool {
    D::IS_NARROW
}

/// Evaluates `$body` with `$dot` bound to the best [`Dot`] of a [`Path`](super::Path).
macro_rules! dotted {
    ($path:expr, $dot:ident => $body:expr) => {{
        let path: $crate::simd::Path = $path;
        match path.extension {
            #[cfg(target_arch = "x86_64")]
            Some($crate::simd::int8::Extension::AvxVnni($dot)) => $body,
            #[cfg(target_arch = "x86_64")]
            Some($crate::simd::int8::Extension::Avx512Vnni($dot)) => $body,
            #[cfg(target_arch = "aarch64")]
            Some($crate::simd::int8::Extension::DotProduct($dot)) => $body,
            None => $crate::simd::vectorised!(path.level, $dot => $body),
        }
    }};
}
pub(crate) use dotted;

/// An instruction for these sums that some processors of a vector path have.
#[derive(Clone, Copy)]
pub(crate) enum Extension {
    #[cfg(target_arch = "x86_64")]
    AvxVnni(x86::AvxVnni),
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni(x86::Avx512Vnni),
    #[cfg(target_arch = "aarch64")]
    DotProduct(arm::DotProduct),
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl<S: Simd> Dot for S {
    type Simd = S;
    wide_sums!();

    #[inline(always)]
    fn simd(self) -> S {
        self
    }

    #[inline(always)]
    fn add_products(self, sums: S::i32s, unsigned: [u8; 4], signed: &[i8]) -> S::i32s {
        sums + products_anywhere(self, unsigned, signed)
    }
}

/// As 16-bit halves, even and odd bytes need only a multiply, shifts and adds.
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[inline(always)]
fn products_anywhere<S: Simd>(simd: S, unsigned: [u8; 4], signed: &[i8]) -> S::i32s {
    let signed: S::i16s = S::i8s::from_slice(simd, signed).bitcast();
    let unsigned: S::i16s = S::i32s::splat(simd, i32::from_le_bytes(unsigned)).bitcast();
    let pairs = ((signed << 8) >> 8) * (unsigned & 0xff) + (signed >> 8) * (unsigned >> 8);
    let pairs: S::i32s = pairs.bitcast();
    ((pairs << 16) >> 16) + (pairs >> 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<D: Dot>(dot: D, steps: usize, unsigned: [u8; 4], signed: &[i8]) {
        let signed = &signed[..4 * Totals::<D>::LEN];
        let sum = || {
            (0..steps).fold(dot.no_sums(), |sums, _| {
                dot.add_products(sums, unsigned, signed)
            })
        };
        let (got, anywhere) = (
            dot.totals(dot.enabled(sum)),
            products_anywhere(dot.simd(), unsigned, signed),
        );
        for (lane, four) in signed.chunks(4).enumerate() {
            let naive: i32 = four
                .iter()
                .zip(unsigned)
                .map(|(&s, u)| s as i32 * u as i32)
                .sum();
            assert_eq!((got[lane], anywhere[lane]), (steps as i32 * naive, naive));
        }
    }

    #[test]
    fn every_path_equals_the_naive_sum_even_at_the_extremes() {
        let mut rng = fastrand::Rng::with_seed(2);
        let random: Vec<i8> = (0..64).map(|_| rng.i8(..)).collect();
        let most = (NARROW_WEIGHTS as usize / 2 / NARROW_STEPS) as i8;
        for path in crate::simd::paths() {
            for unsigned in [[MAX_UNSIGNED; 4], [0, 3, 100, 77]] {
                for signed in [&random[..], &[127; 64], &[-128; 64]] {
                    dotted!(path, dot => check(dot, 1, unsigned, signed));
                    dotted!(path, dot => safely!(dot, false => check(dot, 99, unsigned, signed)));
                }
                for signed in [[most; 64], [-most; 64]] {
                    dotted!(path, dot => check(dot, NARROW_STEPS, unsigned, &signed));
                }
            }
        }
    }
}
