//! What every verifier offers.

use super::conv::ConvVerifier;
use super::crowds::thin_crowds;
use super::evidence::Evidence;
use super::selection::{Kept, best_distinct, eased};
use crate::error::{Result, check_range};
use crate::geometry::Minutia;
use crate::image::{Image, Ridges};

/// BOZORTH3 scores 0 for a print with fewer minutiae.
const BOZORTH_MINIMUM: usize = 10;

/// Which candidates [`Verifier::verify_with`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct VerifyOptions {
    /// The least probability kept. `None` selects for a matcher: it takes the verifier's own,
    /// lowers it for a print that has few minutiae, and thins the corrected crowds of one that has many,
    /// as a threshold above the verifier's own does too.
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

    /// Whether it moves candidates onto the true minutiae, and does not only judge them.
    fn corrects(&self) -> bool {
        false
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

    /// The candidates that stay under `options`, in their order. Only those on a living finger can.
    fn verify_with(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        options: &VerifyOptions,
    ) -> Result<Vec<Kept>> {
        keep(self, ConvVerifier::embedded(), ridges, candidates, options)
    }
}

impl Verifier for ConvVerifier {
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        ridges.check_candidates(candidates)?;
        Ok(self.look_again(ridges, candidates, 0))
    }

    fn settle(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        ridges.check_candidates(candidates)?;
        Ok(self.settled(ridges, candidates))
    }

    fn corrects(&self) -> bool {
        true
    }

    fn threshold(&self) -> f32 {
        self.threshold
    }

    fn verify_with(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        options: &VerifyOptions,
    ) -> Result<Vec<Kept>> {
        keep(self, self, ridges, candidates, options)
    }
}

/// `locator` finds the image's own minutiae, where the candidates must be checked against them.
fn keep(
    verifier: &(impl Verifier + ?Sized),
    locator: &ConvVerifier,
    ridges: &Ridges,
    candidates: &[Minutia],
    options: &VerifyOptions,
) -> Result<Vec<Kept>> {
    let threshold = options.threshold.unwrap_or(verifier.threshold());
    check_range("the threshold", threshold, 0.0..=1.0)?;
    ridges.check_candidates(candidates)?;
    let evidence = Evidence::new(ridges, locator);
    if !evidence.has_finger() {
        return Ok(Vec::new());
    }
    let mut assessed = if options.correct {
        verifier.settle(ridges, candidates)?
    } else {
        let assessed = verifier.assess(ridges, candidates)?;
        let unmoved = |(m, candidate): (Minutia, &Minutia)| Minutia {
            quality: m.quality,
            ..*candidate
        };
        assessed.into_iter().zip(candidates).map(unmoved).collect()
    };
    if options.check_fit {
        evidence.check_fit(candidates, &assessed)?;
    }
    assessed
        .iter_mut()
        .for_each(|minutia| minutia.quality *= evidence.trust(minutia));
    let least_probability = |count| match options.threshold {
        _ if count < options.keep_at_least => 0.0,
        Some(fixed) => fixed,
        None => eased(threshold, count),
    };
    let mut kept = best_distinct(&assessed, ridges.dpi(), least_probability);
    kept.retain(|kept| evidence.trust(&kept.minutia) > 0.0);
    // Without correction, thinning would cost owners more than dropping gains them.
    let has_moved = |kept: &Kept| kept.minutia.distance_to(&candidates[kept.index]) > 0.0;
    // A stricter threshold must not bring crowds back.
    let is_thinned = options
        .threshold
        .is_none_or(|stated| stated > verifier.threshold());
    if is_thinned && kept.iter().any(has_moved) {
        thin_crowds(&mut kept, ridges.dpi(), options.keep_at_least);
    }
    kept.sort_by_key(|kept| kept.index);
    Ok(kept)
}
