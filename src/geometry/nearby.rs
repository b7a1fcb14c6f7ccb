//! Finding a minutia's neighbours without a look at every other.

use super::minutia::Minutia;
use super::tolerance::Tolerance;

/// Minutiae from left to right.
#[derive(Default)]
pub(crate) struct Nearby(Vec<Minutia>);

impl Nearby {
    pub fn new(minutiae: &[Minutia]) -> Self {
        let mut sorted = minutiae.to_vec();
        sorted.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        Self(sorted)
    }

    pub fn insert(&mut self, minutia: Minutia) {
        let place = self.0.partition_point(|other| other.x < minutia.x);
        self.0.insert(place, minutia);
    }

    /// Those within `pixels` of `minutia` along x, and a few more, so that rounding loses none.
    pub fn strip(
        &self,
        minutia: &Minutia,
        pixels: f32,
    ) -> impl Iterator<Item = &Minutia> + use<'_> {
        let (left, right) = (minutia.x - pixels - 1.0, minutia.x + pixels + 1.0);
        let first = self.0.partition_point(|other| other.x < left);
        self.0[first..].iter().take_while(move |m| m.x <= right)
    }

    /// Any one that may be `minutia`.
    pub fn near(&self, minutia: &Minutia, within: Tolerance, dpi: f32) -> Option<&Minutia> {
        self.strip(minutia, within.pixels_at(dpi))
            .find(|other| within.holds(other, minutia, dpi))
    }

    pub fn has_near(&self, minutia: &Minutia, within: Tolerance, dpi: f32) -> bool {
        self.near(minutia, within, dpi).is_some()
    }
}

#[test]
fn it_finds_what_a_look_at_every_minutia_finds() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut at = || rng.u8(..100) as f32;
    let mut random = || Minutia::new(at(), at(), crate::Angle::from_degrees(at()));
    let mut all = Vec::from_iter((0..20).map(|_| random()));
    let mut nearby = Nearby::new(&all);
    for minutia in (0..500).map(|_| random()) {
        let is_near = all.iter().any(|other| other.is_near(&minutia, 5.0, 35.0));
        assert_eq!(
            nearby.has_near(&minutia, Tolerance::new(5.0, 35.0), 500.0),
            is_near
        );
        nearby.insert(minutia);
        all.push(minutia);
    }
}
