//! The built-in extractor: zeros of the ridge wave, judged and corrected by the verifier.

use super::extractor::Extractor;
use crate::capture::scan::Scan;
use crate::capture::{Finder, only_capture};
use crate::error::{Result, check_range};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::verify::{ConvVerifier, best_distinct, eased};

/// Chosen by the built-in matcher's errors on the fingers kept aside from training.
const THRESHOLD: f32 = 0.3;
/// A candidate that is trusted less could only fill up a list.
const LEAST_TRUST: f32 = 0.2;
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

    /// The minutiae of the one finger that `finder` finds in `image`.
    pub(crate) fn extract_with(&self, finder: &Finder, image: &Image) -> Result<Vec<Minutia>> {
        let capture = only_capture(finder, image)?;
        Ok(self
            .minutiae(&capture.scan)?
            .iter()
            .map(|minutia| capture.placed(minutia))
            .collect())
    }

    /// The minutiae of what is living in `scan`, best first.
    pub(crate) fn minutiae(&self, scan: &Scan) -> Result<Vec<Minutia>> {
        check_range("the threshold", self.threshold, 0.0..=1.0)?;
        let trust = |minutia: &Minutia| scan.survey.trust(&scan.ridges, minutia);
        let mut candidates = scan.flow().zeros();
        candidates.retain(|zero| trust(zero) > LEAST_TRUST);
        let mut assessed = self
            .verifier
            .look_again(&scan.ridges, &candidates, FURTHER_LOOKS);
        assessed
            .iter_mut()
            .for_each(|minutia| minutia.quality *= trust(minutia));
        let kept = best_distinct(&assessed, scan.ridges.dpi(), |count| {
            eased(self.threshold, count)
        });
        let minutiae: Vec<Minutia> = kept.iter().map(|kept| kept.minutia).collect();
        // Doubtful minutiae may fill up a list, but are worth nothing alone.
        let has_any = minutiae
            .first()
            .is_some_and(|best| best.quality >= self.threshold);
        Ok(if has_any { minutiae } else { Vec::new() })
    }
}

impl Extractor for BuiltinExtractor<'_> {
    type Features = Vec<Minutia>;

    /// The minutiae, best first; or why the image has not one finger to go by.
    fn extract(&self, image: &Image) -> Result<Vec<Minutia>> {
        self.extract_with(Finder::embedded(), image)
    }
}
