//! What an image says for itself: whether it shows a finger, and whether candidates are its own.

use super::nearby::Nearby;
use super::{ConvVerifier, best_distinct};
use crate::error::{Error, Result};
use crate::features::Flow;
use crate::image::{Ridges, STANDARD_DPI};
use crate::minutia::Minutia;

/// A minutia of this probability is plain to see.
const PLAIN: f32 = 0.7;
/// Noise shows fewer plain minutiae than this, and fewer than one in this many pixels.
const LEAST_PLAIN: usize = 5;
const PIXELS_PER_PLAIN: usize = 60_000;
/// Fewer candidates, or fewer plain minutiae, than this are too few to tell a misfit.
const LEAST_TO_JUDGE: usize = 10;
/// Candidates of which this share look genuine fit, and need no closer look.
const FITTING_SHARE: f32 = 0.25;
/// A candidate that had to move further than this was not genuine.
const MOVED_PIXELS: f32 = 10.0;
/// On the training sets an image's own candidates hit 0.24 of its plain minutiae or more, and 99
/// in 100 foreign lists 0.13 or less.
const LEAST_HIT_SHARE: f32 = 0.18;
const COVERED_PIXELS: f32 = 60.0;
const HIT_PIXELS: f32 = 7.0;
const HIT_DEGREES: f32 = 30.0;

/// Whether ridges too broken to show a period are still a finger's, by their verified `minutiae`.
pub(crate) fn minutiae_show_finger(ridges: &Ridges, minutiae: &[Minutia]) -> bool {
    let (width, height) = ridges.size();
    let needed = LEAST_PLAIN.max(width * height / PIXELS_PER_PLAIN);
    minutiae.iter().filter(|m| m.quality > PLAIN).count() >= needed
}

pub(super) fn has_finger(ridges: &Ridges) -> bool {
    let flow = Flow::new(ridges);
    flow.period().is_some() || minutiae_show_finger(ridges, &plain_minutiae(ridges, &flow))
}

/// Refuses candidates that neither look genuine nor lie on the image's own plain minutiae. A poor
/// print's candidates look no better, but they do include what little it shows.
pub(super) fn check_fit(
    ridges: &Ridges,
    candidates: &[Minutia],
    assessed: &[Minutia],
) -> Result<()> {
    let scale = ridges.dpi() / STANDARD_DPI;
    let is_genuine = |(m, candidate): &(&Minutia, &Minutia)| {
        m.quality > 0.5 && m.is_near(candidate, MOVED_PIXELS * scale, HIT_DEGREES)
    };
    let genuine = assessed.iter().zip(candidates).filter(is_genuine).count();
    if assessed.len() < LEAST_TO_JUDGE || genuine as f32 >= FITTING_SHARE * assessed.len() as f32 {
        return Ok(());
    }
    // An extractor may pass over a faint part of its own image, so only what it covers counts.
    let mut plain = plain_minutiae(ridges, &Flow::new(ridges));
    let reach = COVERED_PIXELS * scale;
    let candidates = Nearby::new(candidates);
    plain.retain(|m| {
        candidates
            .strip(m, reach)
            .any(|candidate| candidate.distance_to(m) < reach)
    });
    let is_hit = |m: &&Minutia| candidates.has_near(m, HIT_PIXELS * scale, HIT_DEGREES);
    let hits = plain.iter().filter(is_hit).count();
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

fn plain_minutiae(ridges: &Ridges, flow: &Flow) -> Vec<Minutia> {
    let assessed = ConvVerifier::embedded().look_again(ridges, &flow.zeros(), 0);
    best_distinct(&assessed, ridges.dpi(), |_| PLAIN)
        .iter()
        .map(|kept| kept.minutia)
        .collect()
}
