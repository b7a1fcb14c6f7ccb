//! When two minutiae in one frame are the same.

use super::minutia::{Minutia, STANDARD_DPI};

/// How far apart two sightings of one minutia may be.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// At 500 dpi.
    pub pixels: f32,
    pub degrees: f32,
}

impl Tolerance {
    /// Within about a ridge period: what matchers take for one minutia.
    pub const SAME_MINUTIA: Self = Self::new(12.0, 30.0);

    pub const fn new(pixels: f32, degrees: f32) -> Self {
        Self { pixels, degrees }
    }

    pub fn pixels_at(self, dpi: f32) -> f32 {
        self.pixels * dpi / STANDARD_DPI
    }

    pub fn holds(self, a: &Minutia, b: &Minutia, dpi: f32) -> bool {
        a.is_near(b, self.pixels_at(dpi), self.degrees)
    }

    /// The place in `others` of the nearest that may be `minutia`.
    pub fn nearest<'a>(
        self,
        minutia: &Minutia,
        others: impl IntoIterator<Item = &'a Minutia>,
        dpi: f32,
    ) -> Option<(usize, &'a Minutia)> {
        let near =
            (others.into_iter().enumerate()).filter(|(_, other)| self.holds(minutia, other, dpi));
        near.min_by(|a, b| {
            minutia
                .distance_to(a.1)
                .total_cmp(&minutia.distance_to(b.1))
        })
    }

    /// Places in `a` and `b`, the nearest first and each used once.
    pub fn pair_up(self, a: &[Minutia], b: &[Minutia], dpi: f32) -> Vec<(usize, usize)> {
        let all = (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j)));
        let mut pairs = Vec::from_iter(all.filter(|&(i, j)| self.holds(&a[i], &b[j], dpi)));
        let distance = |&(i, j): &(usize, usize)| a[i].distance_to(&b[j]);
        pairs.sort_by(|p, q| distance(p).total_cmp(&distance(q)));
        let (mut used_a, mut used_b) = (vec![false; a.len()], vec![false; b.len()]);
        pairs.retain(|&(i, j)| {
            let is_free = !used_a[i] && !used_b[j];
            used_a[i] |= is_free;
            used_b[j] |= is_free;
            is_free
        });
        pairs
    }
}
