//! Vector kernels, each written once and dispatched at run time.
//!
//! The widest path that the processor has is used. The environment variable `MINUTIA_SIMD`
//! (`avx2` or `portable`), read once, caps it, so that every path can be tested and timed.

pub(crate) mod aligned;
pub(crate) mod bytes;
pub(crate) mod gemm;
pub(crate) mod int8;
pub(crate) mod lanes;
pub(crate) mod matrix;
pub(crate) mod transpose;

use std::sync::LazyLock;

use fearless_simd::Level;
pub(crate) use lanes::{LANES, Lanes};

/// The paths that this processor can run, widest first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        let best = Level::new();
        levels.extend(
            best.as_avx512()
                .map(|token| ("avx512", Level::Avx512(token))),
        );
        levels.extend(best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
    }
    levels.push(("portable", Level::baseline()));
    levels
}

static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let levels = levels();
    let cap = std::env::var("MINUTIA_SIMD").unwrap_or_default();
    *levels
        .iter()
        .find(|(name, _)| *name == cap)
        .unwrap_or(&levels[0])
});

/// The path in use.
pub(crate) fn level() -> Level {
    CHOSEN.1
}

/// The name of the path in use: `avx512`, `avx2` or `portable`.
pub fn path_name() -> &'static str {
    CHOSEN.0
}

/// Evaluates `$body` with `$simd` bound to the token of `$level`, or of the path in use.
///
/// Unlike `fearless_simd::dispatch!` it has no SSE4 path, which saves a copy of every kernel.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        $crate::simd::vectorised!($crate::simd::level(), $simd => $body)
    };
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match level {
            fearless_simd::Level::Avx512($simd) => $body,
            fearless_simd::Level::Avx2($simd) => $body,
            other => {
                let $simd = other.as_sse2().expect("x86-64 has SSE2");
                $body
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}
pub(crate) use vectorised;
