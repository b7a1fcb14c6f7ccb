//! Fitting the gate, the judge, the calibration and the quality figure for one kind of descriptor.

use fastrand::Rng;

use super::dirt::fit_dirt_judges;
use super::networks::fit_judge;
use super::population::{self, Round};
use super::prints::TrainingPrint;
use super::rolled::rolled;
use super::small::fit_small_bias;
use super::tolerances::refit;
use super::trials::{Trial, draw};
use crate::engine::Models;
use crate::error::{Error, Result};
use crate::matching::judge::HEAD_INPUTS_WITHOUT_DIRT;
use crate::matching::score_model::{BIAS_INPUTS, bias_inputs};
use crate::matching::summaries::SeedFeatures;
use crate::matching::{Basis, ScoreModel};
use crate::nn::Perceptron;
use crate::simd::vectorised;
use crate::train::perceptron::{self, either};
use crate::train::quantiles::{calibrate, knots};
use crate::train::schedule::Schedule;

/// Augmented versions of every print. Augmenting minutiae is far quicker than augmenting images.
const MINUTIAE_ROUNDS: usize = 24;
const IMAGE_ROUNDS: usize = 4;
const TEXTURE_ROUNDS: usize = 16;
const ROLLED_ROUNDS: usize = 4;
const JUDGES: usize = 4;
/// 10 over the natural logarithm of 10.
const SCORE_PER_LOG_RATE: f32 = 4.343;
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

/// The impostor bias understates how much sensors differ in texture. More gain evens them a little
/// more, and turns away many more genuine pairs.
fn bias_gain(basis: Basis) -> f32 {
    match basis {
        Basis::Minutiae => 1.0,
        Basis::Texture => 1.3,
    }
}

/// The share of the promised rate that the worst training sensor may have, so that a new one keeps
/// the promise too. With texture, degraded and rolled prints reach 0.88 where whole ones have 0.75.
fn worst_share(basis: Basis) -> f64 {
    match basis {
        Basis::Minutiae => 0.75,
        Basis::Texture => 0.64,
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
    let mut tolerances = match (models.scores(basis).tolerances, what.refit_tolerances) {
        (start, true) => refit(start, &genuine, &impostor, rng),
        (kept, false) => kept,
    };

    let features =
        [&impostor, &genuine].map(|trials| each(trials, |t| t.seed_features(&tolerances)));
    let gate = perceptron::fit(schedule.steps, rng, |rng| {
        let (features, target) = either(&features, GENUINE_SHARE, rng);
        (features.inputs(), target)
    });
    let gate_logit = |trial: &Trial| run(&gate, &trial.seed_features(&tolerances));
    let gate_logits = each(&usual, gate_logit);
    let origins = each(&usual, |trial| (trial.group, trial.weight));
    let weighted = gate_logits
        .iter()
        .zip(&usual)
        .map(|(&logit, trial)| (logit, trial.weight));
    let knots = knots(weighted, 0..=gate_score(basis), 1.0);
    let least = knots[knots.len() - 1];

    let [judged, judged_genuine] =
        [(&impostor, &features[0]), (&genuine, &features[1])].map(|(trials, features)| {
            let passed = trials
                .iter()
                .zip(features)
                .filter(|(_, features)| run(&gate, features) >= least);
            Vec::from_iter(passed.map(|(trial, _)| *trial))
        });
    check_some(&[&judged, &judged_genuine])?;
    let cases =
        [&judged, &judged_genuine].map(|trials| each(trials, |trial| trial.case(&tolerances)));
    let judge = |_| {
        fit_judge(HEAD_INPUTS_WITHOUT_DIRT, schedule, rng, |rng| {
            either(&cases, GENUINE_SHARE, rng)
        })
    };
    let judges = (0..JUDGES).map(judge).collect::<Result<Vec<_>>>()?;

    let logit = |trial: &Trial| trial.logit(&tolerances, &judges);
    let impostor_bias = fit_impostor_bias(
        &impostor,
        &judged,
        each(&judged, logit),
        schedule.steps / 2 + 1,
        rng,
    );
    let parts = |trial: &Trial, gate_logit: f32| {
        let bias = || vectorised!(simd => impostor_bias.run(simd, &bias_inputs(trial.sides)));
        (gate_logit >= least).then(|| (logit(trial), bias()))
    };
    let usual_parts = Vec::from_iter(
        usual
            .iter()
            .zip(gate_logits)
            .map(|(trial, gate_logit)| parts(trial, gate_logit)),
    );
    let calibrated = |weight: f32| {
        let logits = usual_parts
            .iter()
            .map(|parts| parts.map(|(logit, bias)| logit - weight * bias));
        calibrate(
            &origins,
            logits.collect(),
            knots.clone(),
            worst_share(basis),
        )
    };
    // The bias is the logarithm of a rate, which the tail turns into logits.
    let bias_weight = bias_gain(basis) * SCORE_PER_LOG_RATE / calibrated(0.0)?.tail_slope;
    let calibration = calibrated(bias_weight)?;

    let score = |trial: &Trial| {
        let gate_logit = gate_logit(trial);
        let judged = parts(trial, gate_logit)
            .map(|(logit, bias)| calibration.final_score(gate_logit, logit - bias_weight * bias));
        judged
            .or(calibration.early_score(gate_logit))
            .unwrap_or(0.0)
    };
    let scores = each(&genuine, score);
    let quality = perceptron::fit(schedule.steps / 8 + 1, rng, |rng| {
        let index = rng.usize(..genuine.len());
        (
            genuine[index].sides[rng.usize(..2)].features.inputs(),
            1.0 - (-scores[index] / QUALITY_SCORE).exp(),
        )
    });
    let dirt_judges = match basis {
        Basis::Texture => fit_dirt_judges(
            prints,
            models,
            (&rounds[0], &genuine),
            &tolerances,
            score,
            schedule,
            rng,
        )?,
        Basis::Minutiae => Vec::new(),
    };
    tolerances.bias_weight = bias_weight;
    let mut model = ScoreModel {
        basis,
        descriptor_model: models.descriptor_model(basis),
        tolerances,
        gate,
        judges,
        dirt_judges,
        impostor_bias,
        small_bias: 0.0,
        calibration,
        quality,
    };
    model.small_bias = fit_small_bias(&model, prints, models, rng);
    Ok(model)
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
    for source in (0..natural).cycle().take(ROLLED_ROUNDS) {
        let mut round = rolled(
            prints,
            &rounds[source],
            &models.scores(basis).tolerances,
            rng,
        );
        if basis == Basis::Texture {
            round = population::augmented_texture(prints, &round, rng);
        }
        rounds.push(round);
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
    perceptron::fit(steps, rng, |rng| {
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
