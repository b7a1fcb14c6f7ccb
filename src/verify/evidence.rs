//! What an image says for itself: where it shows a finger, and whether candidates are its own.

use std::borrow::Cow;

use super::conv::ConvVerifier;
use super::selection::{best_distinct, is_likely};
use crate::capture::Finder;
use crate::capture::survey::Survey;
use crate::error::{Error, Result};
use crate::features::flow::{BORDER, Flow};
use crate::geometry::{Minutia, Nearby, STANDARD_DPI, Tolerance};
use crate::image::Ridges;
use crate::image::plane::Plane;

/// A minutia of this probability is plain to see.
const PLAIN: f32 = 0.7;
/// Fewer candidates, or fewer plain minutiae, than this are too few to tell a misfit.
const LEAST_TO_JUDGE: usize = 10;
/// Candidates of which this share look genuine fit, and need no closer look.
const FITTING_SHARE: f32 = 0.25;
/// A candidate that had to move further than this was not genuine.
const UNMOVED: Tolerance = Tolerance::new(10.0, 30.0);
/// On the training sets an image's own candidates hit 0.24 of its plain minutiae or more, and 99
/// in 100 foreign lists 0.13 or less.
const LEAST_HIT_SHARE: f32 = 0.18;
const COVERED_PIXELS: f32 = 60.0;
const HIT: Tolerance = Tolerance::new(7.0, 30.0);

pub(super) struct Evidence<'a> {
    ridges: &'a Ridges,
    locator: &'a ConvVerifier,
    halved: Plane,
    survey: Survey,
}

impl<'a> Evidence<'a> {
    pub fn new(ridges: &'a Ridges, locator: &'a ConvVerifier) -> Self {
        let halved = ridges.wave.halved(BORDER);
        let survey = Survey::new(Finder::embedded(), ridges, (&halved, BORDER));
        Self {
            ridges,
            locator,
            halved,
            survey,
        }
    }

    pub fn has_finger(&self) -> bool {
        self.survey.has_finger(self.ridges)
    }

    /// How far `minutia` is a living finger's, from 0 to 1.
    pub fn trust(&self, minutia: &Minutia) -> f32 {
        self.survey.trust(self.ridges, minutia)
    }

    /// Refuses candidates that neither look genuine nor lie on the image's own plain minutiae. A poor
    /// print's candidates look no better, but they do include what little it shows.
    pub fn check_fit(&self, candidates: &[Minutia], assessed: &[Minutia]) -> Result<()> {
        let dpi = self.ridges.dpi();
        let is_genuine = |(m, candidate): &(&Minutia, &Minutia)| {
            is_likely(m) && UNMOVED.holds(m, candidate, dpi)
        };
        let genuine = assessed.iter().zip(candidates).filter(is_genuine).count();
        if assessed.len() < LEAST_TO_JUDGE
            || genuine as f32 >= FITTING_SHARE * assessed.len() as f32
        {
            return Ok(());
        }
        // An extractor may pass over a faint part of its own image, so only what it covers counts.
        let (candidates, reach) = (Nearby::new(candidates), COVERED_PIXELS * dpi / STANDARD_DPI);
        let is_covered = |m: &Minutia| {
            candidates
                .strip(m, reach)
                .any(|candidate| candidate.distance_to(m) < reach)
        };
        let plain = Vec::from_iter(self.plain_minutiae().into_iter().filter(is_covered));
        let hits = plain
            .iter()
            .filter(|m| candidates.has_near(m, HIT, dpi))
            .count();
        if plain.len() >= LEAST_TO_JUDGE
            && (hits as f32) < LEAST_HIT_SHARE * plain.len().min(assessed.len()) as f32
        {
            return Err(Error::CandidatesDoNotFit(format!(
                "they hit {hits} of the {} plain minutiae among them",
                plain.len()
            )));
        }
        Ok(())
    }

    fn plain_minutiae(&self) -> Vec<Minutia> {
        let zeros = Flow::of(self.ridges, Cow::Borrowed(&self.halved)).zeros();
        let assessed = self.locator.look_again(self.ridges, &zeros, 0);
        let kept = best_distinct(&assessed, self.ridges.dpi(), |_| PLAIN);
        kept.iter().map(|kept| kept.minutia).collect()
    }
}
