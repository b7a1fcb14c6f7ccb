//! The built-in extractor: zeros of the ridge wave, judged and corrected by the verifier.

use super::extractor::Extractor;
use super::resolution::check_resolution;
use crate::error::{Error, Result, check_range};
use crate::features::Flow;
use crate::geometry::Minutia;
use crate::image::{Image, Ridges};
use crate::verify::{ConvVerifier, best_distinct, eased, minutiae_show_finger};

/// Chosen by the built-in matcher's errors on the fingers kept aside from training.
const THRESHOLD: f32 = 0.3;
/// A second look at the doubtful pays; a third does not.
const FURTHER_LOOKS: usize = 1;

/// Finds minutiae directly in the grey values. No stage prefers a direction, so a turned image
/// gives the turned minutiae.
#[derive(Clone, Copy)]
pub struct BuiltinExtractor<'a> {
    /// Judges and corrects the candidates.
    pub verifier: &'a ConvVerifier,
    /// The least probability kept. It is lowered for a print that has few minutiae.
    pub threshold: f32,
}

impl Default for BuiltinExtractor<'_> {
    fn default() -> Self {
        Self::new(ConvVerifier::embedded())
    }
}

impl<'a> BuiltinExtractor<'a> {
    /// The extractor around `verifier`, with the default threshold.
    pub fn new(verifier: &'a ConvVerifier) -> Self {
        Self {
            verifier,
            threshold: THRESHOLD,
        }
    }

    /// The minutiae of `image`, whose ridges are `ridges`, best first.
    pub(crate) fn minutiae(&self, image: &Image, ridges: &Ridges) -> Result<Vec<Minutia>> {
        check_range("the threshold", self.threshold, 0.0..=1.0)?;
        let flow = Flow::new(ridges);
        let period = flow.period();
        check_resolution(image, period)?;
        let assessed = self
            .verifier
            .look_again(ridges, &flow.zeros(), FURTHER_LOOKS);
        let kept = best_distinct(&assessed, ridges.dpi(), |count| {
            eased(self.threshold, count)
        });
        let minutiae: Vec<Minutia> = kept.iter().map(|kept| kept.minutia).collect();
        if period.is_none() && !minutiae_show_finger(ridges, &minutiae) {
            return Err(Error::NoFinger);
        }
        // Doubtful minutiae may fill up a list, but are worth nothing alone.
        let has_any = minutiae
            .first()
            .is_some_and(|best| best.quality >= self.threshold);
        Ok(if has_any { minutiae } else { Vec::new() })
    }
}

impl Extractor for BuiltinExtractor<'_> {
    type Features = Vec<Minutia>;

    /// The minutiae, best first; or [`Error::NoFinger`] or [`Error::ResolutionMismatch`].
    fn extract(&self, image: &Image) -> Result<Vec<Minutia>> {
        self.minutiae(image, &Ridges::new(image))
    }
}
