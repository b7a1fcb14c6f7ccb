//! Which minutiae of two lists in one frame are the same.

use crate::image::STANDARD_DPI;
use crate::minutia::{Minutia, nearest_first};

/// How far apart two minutiae may be. Pixels are at 500 dpi.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub pixels: f32,
    pub degrees: f32,
}

/// Within about a ridge period: what matchers take for one minutia.
pub(super) const SAME_MINUTIA: Tolerance = Tolerance {
    pixels: 12.0,
    degrees: 30.0,
};

impl Tolerance {
    pub fn holds(self, a: &Minutia, b: &Minutia, dpi: f32) -> bool {
        a.is_near(b, self.pixels * dpi / STANDARD_DPI, self.degrees)
    }

    /// Places in `a` and `b`, the nearest first and each used once.
    pub fn pair_up(self, a: &[Minutia], b: &[Minutia], dpi: f32) -> Vec<(usize, usize)> {
        let all = (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j)));
        let close = all
            .filter(|&(i, j)| self.holds(&a[i], &b[j], dpi))
            .map(|(i, j)| (a[i].distance_to(&b[j]), [i, j]));
        let pairs = nearest_first(close.collect());
        pairs.into_iter().map(Into::into).collect()
    }
}
