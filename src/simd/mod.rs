//! Vector kernels, each written once and dispatched at run time.
//!
//! The fastest path that the processor has is used. The environment variable `MINUTIA_SIMD`
//! (a [name](path_name), such as `avx2`, `sse4` or `portable`), read once, caps it, so that every path can be tested and timed.

pub(crate) mod aligned;
pub(crate) mod bytes;
pub(crate) mod gemm;
pub(crate) mod int8;
pub(crate) mod lanes;
pub(crate) mod matrix;
pub(crate) mod prefetch;
pub(crate) mod transpose;

use std::sync::LazyLock;

use fearless_simd::Level;
use int8::Extension;
pub(crate) use lanes::{LANES, Lanes};

/// The instructions that the kernels use.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub name: &'static str,
    pub level: Level,
    pub extension: Option<Extension>,
}

/// The paths that this processor can run, fastest first.
pub(crate) fn paths() -> Vec<Path> {
    let path = |name, level, extension| Path {
        name,
        level,
        extension,
    };
    let portable = path("portable", Level::baseline(), None);
    #[cfg(target_arch = "x86_64")]
    let others = {
        use int8::x86::{Avx512Vnni, AvxVnni};
        let best = Level::new();
        let avx2 = |name, extension| Some(path(name, Level::Avx2(best.as_avx2()?), extension));
        [
            best.as_avx512()
                .map(|token| path("avx512", Level::Avx512(token), None)),
            best.as_avx2()
                .and_then(AvxVnni::detect)
                .and_then(|dot| avx2("avx-vnni", Some(Extension::AvxVnni(dot)))),
            best.as_avx2()
                .and_then(Avx512Vnni::detect)
                .and_then(|dot| avx2("avx512-vnni", Some(Extension::Avx512Vnni(dot)))),
            avx2("avx2", None),
            best.as_sse4_2()
                .map(|token| path("sse4", Level::Sse4_2(token), None)),
        ]
    };
    #[cfg(target_arch = "aarch64")]
    let others = [portable
        .level
        .as_neon()
        .and_then(int8::arm::DotProduct::detect)
        .map(|dot| path("dotprod", portable.level, Some(Extension::DotProduct(dot))))];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let others = [None];
    others.into_iter().flatten().chain([portable]).collect()
}

/// The paths that differ in more than their sums of bytes.
#[cfg(test)]
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let plain = paths().into_iter().filter(|path| path.extension.is_none());
    plain.map(|path| (path.name, path.level)).collect()
}

static CHOSEN: LazyLock<Path> = LazyLock::new(|| {
    let (paths, cap) = (paths(), std::env::var("MINUTIA_SIMD").unwrap_or_default());
    *paths
        .iter()
        .find(|path| path.name == cap)
        .unwrap_or(&paths[0])
});

/// The path in use.
pub(crate) fn path() -> Path {
    *CHOSEN
}

pub(crate) fn level() -> Level {
    CHOSEN.level
}

/// The name of the path in use: `avx512`, `avx-vnni`, `avx512-vnni`, `avx2` or `sse4` on x86-64,
/// `dotprod` on ARM, or `portable`.
pub fn path_name() -> &'static str {
    CHOSEN.name
}

/// Evaluates `$body` with `$simd` bound to the token of `$level`, or of the path in use.
///
/// Unlike `fearless_simd::dispatch!` it keeps each token's own type, whatever the build's target.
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
            fearless_simd::Level::Sse4_2($simd) => $body,
            other => {
                let $simd = other.as_sse2().expect("x86-64 has SSE2");
                $body
            }
        };
        #[cfg(target_arch = "aarch64")]
        let result = {
            let $simd = level.as_neon().expect("AArch64 has NEON");
            $body
        };
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}
pub(crate) use vectorised;

#[test]
fn the_path_in_use_is_the_first_or_the_one_asked_for() {
    let names = Vec::from_iter(paths().iter().map(|path| path.name));
    println!("paths: {}", names.join(" "));
    let asked = std::env::var("MINUTIA_SIMD")
        .ok()
        .filter(|name| names.contains(&name.as_str()));
    assert_eq!(path_name(), asked.as_deref().unwrap_or(names[0]));
}
