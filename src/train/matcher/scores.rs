//! Fitting the gate, the judge, the calibration and the quality figure for one kind of descriptor.

use fastrand::Rng;

use super::networks;
use super::population::{self, Round};
use super::prints::TrainingPrint;
use super::quantiles::{calibrate, knots};
use super::tolerances::refit;
use super::trials::{Trial, draw};
use crate::engine::Models;
use crate::error::{Error, Result};
use crate::matching::score_model::{BIAS_INPUTS, bias_inputs};
use crate::matching::summaries::SeedFeatures;
use crate::matching::{Basis, ScoreModel};
use crate::nn::Perceptron;
use crate::simd::vectorised;
use crate::train::schedule::Schedule;

/// Augmented versions of every print. Augmenting minutiae is far quicker than augmenting images.
const MINUTIAE_ROUNDS: usize = 24;
const IMAGE_ROUNDS: usize = 4;
const TEXTURE_ROUNDS: usize = 16;
/// The most pairs drawn from a sensor in a round: genuine, impostor, and impostor to calibrate.
const GENUINE_PAIRS: usize = 500;
const IMPOSTOR_PAIRS: usize = 10_000;
const CALIBRATION_PAIRS: usize = 150_000;
/// The share of genuine pairs in a batch. Few, so that the networks attend to rare impostors.
const GENUINE_SHARE: f32 = 0.25;
/// The impostor bias learns which prints give the one impostor in this many that scores highest.
const HIGH_IMPOSTORS: usize = 200;
/// A template's quality is fitted to the mean of `1 - exp(-score / QUALITY_SCORE)`.
const QUALITY_SCORE: f32 = 90.0;

/// The score that a pair's seeds must reach for its pairing to be grown.
fn gate_score(basis: Basis) -> usize {
    match basis {
        Basis::Minutiae => 9,
        Basis::Texture => 10,
    }
}

/// What [`ScoreModel::fit`] fits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScoreFit {
    /// The kind of comparison.
    pub basis: Basis,
    /// Whether to search for better tolerances first, or to keep those of the models' own scores.
    pub refit_tolerances: bool,
}

impl ScoreFit {
    /// The networks and the calibration of `basis`, under the tolerances that it has.
    pub fn new(basis: Basis) -> Self {
        Self {
            basis,
            refit_tolerances: false,
        }
    }
}

impl ScoreModel {
    /// The steps that the embedded judges were trained for.
    pub const STEPS: usize = 4000;

    /// Fits scores to the descriptors of `models`, on one thread.
    pub fn fit(
        prints: &[TrainingPrint],
        models: &Models,
        what: ScoreFit,
        schedule: &Schedule,
    ) -> Result<Self> {
        fit(prints, models, what, schedule)
    }
}

fn fit(
    prints: &[TrainingPrint],
    models: &Models,
    what: ScoreFit,
    schedule: &Schedule,
) -> Result<ScoreModel> {
    let (basis, rng) = (what.basis, &mut Rng::with_seed(schedule.seed));
    let (rounds, natural) = rounds(prints, models, basis, rng);
    let genuine = draw(prints, &rounds, true, GENUINE_PAIRS, rng);
    let impostor = draw(prints, &rounds, false, IMPOSTOR_PAIRS, rng);
    let usual = draw(prints, &rounds[..natural], false, CALIBRATION_PAIRS, rng);

    check_some(&[&impostor, &genuine, &usual])?;
    let tolerances = match (models.scores(basis).tolerances, what.refit_tolerances) {
        (start, true) => refit(start, &genuine, &impostor, rng),
        (kept, false) => kept,
    };

    let summaries =
        [&impostor, &genuine].map(|trials| each(trials, |t| t.seed_features(&tolerances)));
    let gate = networks::fit(schedule.steps, rng, |rng| {
        let (summary, target) = either(&summaries, GENUINE_SHARE, rng);
        (summary.inputs(), target)
    });
    let gate_logits = each(&usual, |trial| {
        run(&gate, &trial.seed_features(&tolerances))
    });
    let knots = knots(&usual, &gate_logits, 0..=gate_score(basis));
    let passes = |gate_logit: f32| gate_logit >= knots[knots.len() - 1];

    let judged =
        [(&impostor, &summaries[0]), (&genuine, &summaries[1])].map(|(trials, summaries)| {
            let passed = trials
                .iter()
                .zip(summaries)
                .filter(|(_, summary)| passes(run(&gate, summary)));
            passed.map(|(trial, _)| *trial).collect::<Vec<_>>()
        });
    check_some(&[&judged[0], &judged[1]])?;
    let cases = judged
        .each_ref()
        .map(|trials| each(trials, |trial| trial.case(&tolerances)));
    let judge = networks::fit_judge(schedule, rng, |rng| either(&cases, GENUINE_SHARE, rng))?;

    let logits = each(&judged[0], |trial| trial.logit(&tolerances, &judge));
    let impostor_bias =
        fit_impostor_bias(&impostor, &judged[0], logits, schedule.steps / 4 + 1, rng);
    let logit = |trial: &Trial| {
        let bias = vectorised!(simd => impostor_bias.run(simd, &bias_inputs(trial.sides)));
        trial.logit(&tolerances, &judge) - tolerances.bias_weight * bias
    };
    let logits = usual
        .iter()
        .zip(&gate_logits)
        .map(|(trial, &gate_logit)| passes(gate_logit).then(|| logit(trial)));
    let calibration = calibrate(&usual, logits.collect(), knots)?;

    let outcomes = each(&genuine, |trial| {
        let early = calibration.early_score(run(&gate, &trial.seed_features(&tolerances)));
        let score = early.unwrap_or_else(|| calibration.final_score(logit(trial)));
        (trial.sides, 1.0 - (-score / QUALITY_SCORE).exp())
    });
    let quality = networks::fit(schedule.steps / 8 + 1, rng, |rng| {
        let (sides, target) = outcomes[rng.usize(..outcomes.len())];
        (sides[rng.usize(..2)].features.inputs(), target)
    });
    Ok(ScoreModel {
        basis,
        descriptor_model: models.descriptor_model(basis),
        tolerances,
        gate,
        judge,
        impostor_bias,
        calibration,
        quality,
    })
}

/// Every version of the prints, and how many of the first are as they are.
fn rounds(
    prints: &[TrainingPrint],
    models: &Models,
    basis: Basis,
    rng: &mut Rng,
) -> (Vec<Round>, usize) {
    let mut rounds = population::natural(prints, models, basis, rng);
    let natural = rounds.len();
    if basis == Basis::Minutiae {
        rounds.extend(
            (0..MINUTIAE_ROUNDS).map(|n| population::augmented_minutiae(prints, models, n, rng)),
        );
    } else {
        rounds.extend((0..IMAGE_ROUNDS).map(|_| population::augmented_images(prints, models, rng)));
        for source in (0..rounds.len()).cycle().take(TEXTURE_ROUNDS) {
            rounds.push(population::augmented_texture(prints, &rounds[source], rng));
        }
    }
    (rounds, natural)
}

/// Learns to tell the impostors with the highest `logits` from `all`, by their prints' features alone.
fn fit_impostor_bias(
    all: &[Trial],
    judged: &[Trial],
    logits: Vec<f32>,
    steps: usize,
    rng: &mut Rng,
) -> Perceptron<BIAS_INPUTS> {
    let mut ranked: Vec<_> = logits.into_iter().zip(judged).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let high = ranked.iter().take(all.len() / HIGH_IMPOSTORS + 1);
    let groups = [all.to_vec(), high.map(|(_, trial)| **trial).collect()];
    networks::fit(steps, rng, |rng| {
        let (trial, target) = either(&groups, 0.5, rng);
        (bias_inputs(trial.sides), target)
    })
}

fn each<'a, T>(trials: &[Trial<'a>], value: impl Fn(&Trial<'a>) -> T) -> Vec<T> {
    trials.iter().map(value).collect()
}

fn run(gate: &Perceptron<{ SeedFeatures::COUNT }>, features: &SeedFeatures) -> f32 {
    vectorised!(simd => gate.run(simd, &features.inputs()))
}

fn check_some(groups: &[&[Trial]]) -> Result<()> {
    if groups.iter().any(|trials| trials.is_empty()) {
        let reason = "two fingers from one sensor are needed, and two impressions of one";
        return Err(Error::InsufficientData(reason.into()));
    }
    Ok(())
}

/// A sample of the first group with the target 0, or at the rate `share` one of the second with 1.
fn either<'a, T>(groups: &'a [Vec<T>; 2], share: f32, rng: &mut Rng) -> (&'a T, f32) {
    let is_second = rng.f32() < share;
    let samples = &groups[usize::from(is_second)];
    (&samples[rng.usize(..samples.len())], f32::from(is_second))
}
