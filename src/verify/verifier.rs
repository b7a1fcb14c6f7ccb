//! What every verifier offers, and the rule for which candidates stay.

use super::evidence::{check_fit, has_finger};
use crate::error::{Error, Result};
use crate::image::{Image, Ridges, STANDARD_DPI};
use crate::minutia::Minutia;

/// BOZORTH3 scores 0 for a print with fewer minutiae.
const BOZORTH_MINIMUM: usize = 10;
/// Candidates this close after correction are one minutia.
const MERGE_PIXELS: f32 = 5.0;
const MERGE_DEGREES: f32 = 35.0;

/// Which candidates [`Verifier::verify_with`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct VerifyOptions {
    /// The least probability kept; `None` takes the verifier's own.
    pub threshold: Option<f32>,
    /// A poor print keeps this many of its best candidates, even below the threshold.
    pub keep_at_least: usize,
    /// Whether to take the verifier's position, direction and kind, or only to drop.
    pub correct: bool,
    /// Whether candidates that miss the image's own minutiae, as another image's do, are an error.
    pub check_fit: bool,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            threshold: None,
            keep_at_least: BOZORTH_MINIMUM,
            correct: true,
            check_fit: true,
        }
    }
}

/// A candidate that stayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kept {
    /// Its place among the candidates.
    pub index: usize,
    /// The minutia, corrected, with its probability as its quality.
    pub minutia: Minutia,
}

/// Judges the candidates of any extractor by the grey values around them.
pub trait Verifier: Send + Sync {
    /// Each candidate, in order, with its probability of being genuine as its quality, and with
    /// whatever this verifier can correct.
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>>;

    /// The least probability worth keeping for a matcher.
    fn threshold(&self) -> f32;

    /// Each candidate's probability of being genuine, in order.
    fn probabilities(&self, image: &Image, candidates: &[Minutia]) -> Result<Vec<f32>> {
        let assessed = self.assess(&Ridges::new(image), candidates)?;
        Ok(assessed.iter().map(|minutia| minutia.quality).collect())
    }

    /// The minutiae that stay under the default options, in the candidates' order.
    fn verify(&self, image: &Image, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        let kept = self.verify_with(&Ridges::new(image), candidates, &VerifyOptions::default())?;
        Ok(kept.iter().map(|kept| kept.minutia).collect())
    }

    /// The candidates that stay under `options`, in their order. An image with no finger keeps none.
    fn verify_with(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        options: &VerifyOptions,
    ) -> Result<Vec<Kept>> {
        let threshold = options.threshold.unwrap_or(self.threshold());
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::InvalidArgument(format!(
                "the threshold {threshold} is outside 0 to 1"
            )));
        }
        let mut assessed = self.assess(ridges, candidates)?;
        if options.check_fit {
            check_fit(ridges, &assessed)?;
        }
        if !options.correct {
            for (minutia, candidate) in assessed.iter_mut().zip(candidates) {
                *minutia = Minutia {
                    quality: minutia.quality,
                    ..*candidate
                };
            }
        }
        let mut kept = best_distinct(&assessed, ridges.dpi(), threshold, options.keep_at_least);
        let is_poor = kept
            .iter()
            .filter(|kept| kept.minutia.quality > 0.5)
            .count()
            < BOZORTH_MINIMUM;
        if is_poor && !kept.is_empty() && !has_finger(ridges) {
            kept.clear();
        }
        kept.sort_by_key(|kept| kept.index);
        Ok(kept)
    }
}

/// The minutiae that reach `threshold`, or the best `at_least`, best first and without twins.
pub(crate) fn best_distinct(
    assessed: &[Minutia],
    dpi: f32,
    threshold: f32,
    at_least: usize,
) -> Vec<Kept> {
    let mut order: Vec<usize> = (0..assessed.len()).collect();
    order.sort_by(|&a, &b| assessed[b].quality.total_cmp(&assessed[a].quality));
    let pixels = MERGE_PIXELS * dpi / STANDARD_DPI;
    let mut kept: Vec<Kept> = Vec::new();
    for index in order {
        let minutia = assessed[index];
        if minutia.quality < threshold && kept.len() >= at_least {
            break;
        }
        if !kept
            .iter()
            .any(|better| better.minutia.is_near(&minutia, pixels, MERGE_DEGREES))
        {
            kept.push(Kept { index, minutia });
        }
    }
    kept
}
