//! Small parts of prints, and the bias that keeps their strangers to the promised rate.

use fastrand::Rng;

use super::population::extracted;
use super::prints::TrainingPrint;
use super::trials::{Trial, draw};
use crate::engine::Models;
use crate::geometry::{Minutia, STANDARD_DPI};
use crate::matching::comparison::score;
use crate::matching::points::place;
use crate::matching::score_model::smallness;
use crate::matching::side::Side;
use crate::matching::{Basis, ScoreModel, Template};
use crate::train::augment::bell;
use crate::train::quantiles::knots;

/// The sides of the parts, in pixels at 500 dpi. Those that are compared have one size, as from one
/// sensor: the descriptors see the border, so that makes strangers more alike.
const SIDES: [f32; 6] = [96.0, 104.0, 112.0, 128.0, 144.0, 160.0];
/// How far a part's centre strays from the print's.
const STRAY: f32 = 12.0;
const PAIRS: usize = 50_000;
/// The highest score that enough strangers reach to measure it.
const MEASURED_SCORE: usize = 37;
/// The share of the promised rate that they may have: the worst sensor has over twice the mean.
const MARGIN: f64 = 0.35;

/// The bias under which small parts of strangers' prints keep the promise of `model`, which has
/// none yet. Both prints of a pair are cut, and about their cores, where strangers are most alike.
pub(super) fn fit_small_bias(
    model: &ScoreModel,
    prints: &[TrainingPrint],
    models: &Models,
    rng: &mut Rng,
) -> f32 {
    let rounds = SIDES.map(|side| {
        let part = |print| part_of(print, side, models, model.basis, rng);
        prints.iter().map(part).collect()
    });
    let mut trials = draw(prints, &rounds, false, PAIRS, rng);
    trials.retain(|trial| smallness(trial.sides) == 1.0);
    if trials.is_empty() {
        return 0.0;
    }
    let scored = |trial: &Trial| (score(trial.sides, model, None), trial.weight);
    let reached = knots(
        trials.iter().map(scored),
        MEASURED_SCORE..=MEASURED_SCORE,
        MARGIN,
    )[0];
    (reached - MEASURED_SCORE as f32).max(0.0) / model.calibration.tail_slope
}

/// A square of `print` about the middle of its minutiae.
fn part_of(
    print: &TrainingPrint,
    side: f32,
    models: &Models,
    basis: Basis,
    rng: &mut Rng,
) -> Option<Side> {
    let (image, reference) = (&print.image, print.reference.minutiae());
    let side = side * image.dpi() / STANDARD_DPI;
    let [left, top] = [|m: &Minutia| m.x, |m: &Minutia| m.y].map(|axis| {
        let middle = reference.iter().map(axis).sum::<f32>() / reference.len() as f32;
        (middle + STRAY * bell(rng) - side / 2.0).max(0.0)
    });
    if basis == Basis::Texture {
        let (left, top, side) = (left as usize, top as usize, side as usize);
        let (width, height) = (
            image.width().checked_sub(left)?,
            image.height().checked_sub(top)?,
        );
        return extracted(
            models,
            &image
                .cropped(left, top, side.min(width), side.min(height))
                .ok()?,
        );
    }
    let is_inside =
        |m: &&Minutia| (0.0..side).contains(&(m.x - left)) && (0.0..side).contains(&(m.y - top));
    let found = rng.choice(&print.found)?.as_ref()?.minutiae();
    let part = Template::bare(
        found.iter().filter(is_inside).copied().collect(),
        image.dpi(),
    )
    .ok()?;
    Some(
        models
            .geometry()
            .describe(place(part.minutiae(), part.dpi())),
    )
}
