//! Prints with known minutiae, for training and measuring verifiers.

use crate::error::Result;
use crate::geometry::{Minutia, Tolerance, check_inside};
use crate::image::Image;

/// A reference minutia of less quality makes a candidate neither genuine nor false.
pub(crate) const SURE_QUALITY: f32 = 0.6;
/// A candidate with any reference minutia this near is not false.
const DOUBTFUL: Tolerance = Tolerance {
    degrees: 45.0,
    ..Tolerance::SAME_MINUTIA
};

/// A print to learn from.
#[derive(Clone, Debug)]
pub struct LabelledPrint {
    /// The image.
    pub image: Image,
    /// The same for all impressions of one finger, and for no other.
    pub finger: String,
    /// The minutiae taken as true; their quality is the labeller's confidence.
    pub reference: Vec<Minutia>,
    /// What an extractor found, true and false.
    pub candidates: Vec<Minutia>,
}

impl LabelledPrint {
    /// Refuses minutiae that are too many, not finite, or outside the image, as training does.
    pub fn check(&self) -> Result<()> {
        let size = (self.image.width(), self.image.height());
        check_inside(&self.reference, size, "reference minutiae")?;
        check_inside(&self.candidates, size, "candidates")
    }

    /// The [`label`] of each candidate.
    pub fn labels(&self) -> Vec<Option<bool>> {
        let label = |candidate| label(candidate, &self.reference, self.image.dpi());
        self.candidates.iter().map(label).collect()
    }
}

/// Whether `candidate` is genuine, or `None` where the reference leaves it in doubt.
///
/// It is genuine if a reference minutia of quality 0.6 or more lies within 12 px (at 500 dpi) and
/// 30 degrees, and false if none at all lies within 12 px and 45 degrees.
pub fn label(candidate: &Minutia, reference: &[Minutia], dpi: f32) -> Option<bool> {
    if true_minutia(candidate, reference, dpi).is_some() {
        return Some(true);
    }
    let doubtful = reference.iter().any(|m| DOUBTFUL.holds(m, candidate, dpi));
    (!doubtful).then_some(false)
}

/// The nearest reference minutia that makes `candidate` genuine.
pub(crate) fn true_minutia<'a>(
    candidate: &Minutia,
    reference: &'a [Minutia],
    dpi: f32,
) -> Option<&'a Minutia> {
    nearest_within_tolerance(candidate, reference, dpi, SURE_QUALITY)
}

/// The nearest reference minutia of `least_quality` or more that `candidate` may stand for.
pub(crate) fn nearest_within_tolerance<'a>(
    candidate: &Minutia,
    reference: &'a [Minutia],
    dpi: f32,
    least_quality: f32,
) -> Option<&'a Minutia> {
    let sure = reference.iter().filter(|m| m.quality >= least_quality);
    Some(Tolerance::SAME_MINUTIA.nearest(candidate, sure, dpi)?.1)
}
