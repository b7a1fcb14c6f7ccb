//! What every verifier offers, and the rule for which candidates stay.

use super::evidence::{check_fit, has_finger};
use super::nearby::Nearby;
use crate::error::{Result, check_range};
use crate::image::{Image, Ridges, STANDARD_DPI};
use crate::minutia::Minutia;

/// BOZORTH3 scores 0 for a print with fewer minutiae.
const BOZORTH_MINIMUM: usize = 10;
/// A print with this many minutiae needs no doubtful ones.
pub(super) const PLENTY: usize = 40;
/// Candidates this close after correction are one minutia.
const MERGE_PIXELS: f32 = 5.0;
const MERGE_DEGREES: f32 = 35.0;

/// Which candidates [`Verifier::verify_with`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct VerifyOptions {
    /// The least probability kept. `None` takes the verifier's own, and lowers it for a print
    /// that has few minutiae.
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

    /// Each candidate, in order, corrected as far as this verifier can, with the probability of the
    /// minutia that it has become. That is higher than [`assess`](Self::assess) gives for a false
    /// candidate that could be moved onto a true minutia.
    fn settle(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        self.assess(ridges, candidates)
    }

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
        check_range("the threshold", threshold, 0.0..=1.0)?;
        let assessed = if options.correct {
            self.settle(ridges, candidates)?
        } else {
            let assessed = self.assess(ridges, candidates)?;
            let unmoved = |(m, candidate): (Minutia, &Minutia)| Minutia {
                quality: m.quality,
                ..*candidate
            };
            assessed.into_iter().zip(candidates).map(unmoved).collect()
        };
        if options.check_fit {
            check_fit(ridges, candidates, &assessed)?;
        }
        let least_probability = |count| match options.threshold {
            _ if count < options.keep_at_least => 0.0,
            Some(fixed) => fixed,
            None => eased(threshold, count),
        };
        let mut kept = best_distinct(&assessed, ridges.dpi(), least_probability);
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

/// `threshold`, lowered while only `count` minutiae are kept: a matcher that is short of minutiae
/// gains even from doubtful ones.
pub(crate) fn eased(threshold: f32, count: usize) -> f32 {
    threshold * (count as f32 / PLENTY as f32).clamp(0.35, 1.0).powi(3)
}

/// The best minutiae first, without twins, while they reach the `least_probability` for the count
/// that is kept so far.
pub(crate) fn best_distinct(
    assessed: &[Minutia],
    dpi: f32,
    least_probability: impl Fn(usize) -> f32,
) -> Vec<Kept> {
    let mut order: Vec<usize> = (0..assessed.len()).collect();
    order.sort_by(|&a, &b| assessed[b].quality.total_cmp(&assessed[a].quality));
    let pixels = MERGE_PIXELS * dpi / STANDARD_DPI;
    let (mut kept, mut better) = (Vec::new(), Nearby::default());
    for index in order {
        let minutia = assessed[index];
        if minutia.quality < least_probability(kept.len()) {
            break;
        }
        if !better.has_near(&minutia, pixels, MERGE_DEGREES) {
            better.insert(minutia);
            kept.push(Kept { index, minutia });
        }
    }
    kept
}
