//! Which of an extractor's minutiae in two impressions are the same, going by the reference minutiae.

use num_complex::Complex32;

use crate::error::Result;
use crate::image::STANDARD_DPI;
use crate::matching::Template;
use crate::minutia::{Angle, Minutia, nearest_first};

/// An alignment with fewer pairs may be wrong.
const SURE_PAIRS: usize = 10;
/// Further than this from every pair, in pixels, the alignment is not known.
const KNOWN_PIXELS: f32 = 60.0;
const MATE_PIXELS: f32 = 13.0;
const MATE_DEGREES: f32 = 35.0;

/// How one impression lies on another.
pub(super) struct Alignment {
    pairs: Vec<[Complex32; 2]>,
    pub rotation: Angle,
}

impl Alignment {
    /// Of two references from one sensor, if it is sure.
    pub fn new(a: &Template, b: &Template) -> Result<Option<Self>> {
        let comparison = a.compare(b)?;
        let ends = |&(i, j): &(usize, usize)| [a.minutiae()[i], b.minutiae()[j]];
        let pairs = comparison.pairs.iter().map(ends);
        Ok((pairs.len() >= SURE_PAIRS).then(|| Self {
            pairs: pairs
                .map(|ends| ends.map(|m| Complex32::new(m.x, m.y)))
                .collect(),
            rotation: comparison.rotation,
        }))
    }

    /// The minutiae of `a` and `b` that are each other's nearest.
    pub fn mates(&self, a: &Template, b: &Template) -> Vec<[usize; 2]> {
        let pixel = a.dpi() / STANDARD_DPI;
        let mut close = Vec::new();
        for (i, from) in a.minutiae().iter().enumerate() {
            let Some(from) = self.carry(from, pixel) else {
                continue;
            };
            for (j, to) in b.minutiae().iter().enumerate() {
                if from.is_near(to, MATE_PIXELS * pixel, MATE_DEGREES) {
                    close.push((from.distance_to(to), [i, j]));
                }
            }
        }
        nearest_first(close)
    }

    /// `minutia` in the second impression, moved as the pairs near it moved.
    fn carry(&self, minutia: &Minutia, pixel: f32) -> Option<Minutia> {
        let (right, down) = self.rotation.step();
        let (mut sum, mut total, mut nearest) = (Complex32::ZERO, 0.0, f32::MAX);
        for [from, to] in &self.pairs {
            let step = Complex32::new(minutia.x, minutia.y) - from;
            let weight = (step.norm_sqr() + 400.0).powi(-2);
            sum += (to + step * Complex32::new(right, down)) * weight;
            total += weight;
            nearest = nearest.min(step.norm_sqr());
        }
        let direction = minutia.direction + self.rotation;
        (nearest.sqrt() < KNOWN_PIXELS * pixel)
            .then(|| Minutia::new(sum.re / total, sum.im / total, direction))
    }
}
