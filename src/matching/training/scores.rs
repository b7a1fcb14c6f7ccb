//! Fitting the gate, the judge, the calibration and the quality figure for one kind of descriptor.

use fastrand::Rng;

use super::population::{self, Extract, Round};
use super::quantiles::{calibrate, knots};
use super::trials::{Trial, draw};
use super::{TrainingPrint, networks};
use crate::error::{Error, Result};
use crate::learn::Schedule;
use crate::matching::lanes::LANES;
use crate::matching::perceptron::Perceptron;
use crate::matching::quality::TRAITS;
use crate::matching::scorer::{Basis, Scorer};
use crate::matching::side::Tolerances;
use crate::matching::stages::{self, joint_traits};
use crate::simd::vectorised;

/// The steps that the embedded judges were trained for.
pub const SCORE_STEPS: usize = 4000;
/// Harmed versions of every print. Harming minutiae is far quicker than harming images.
const MINUTIAE_ROUNDS: usize = 24;
const IMAGE_ROUNDS: usize = 4;
const TEXTURE_ROUNDS: usize = 16;
/// The most pairs drawn from a sensor in a round: genuine, impostor, and impostor to calibrate.
const GENUINE_PAIRS: usize = 500;
const IMPOSTOR_PAIRS: usize = 10_000;
const CALIBRATION_PAIRS: usize = 150_000;
/// The share of genuine pairs in a batch. Few, so that the networks attend to rare impostors.
const GENUINE_SHARE: f32 = 0.25;
/// The handicap learns which prints give the one impostor in this many that scores highest.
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

/// Fits the scores to the embedded descriptors of `basis`, and returns the bytes of
/// `models/geometry_scores.model` or `models/texture_scores.model`.
///
/// `extract` finds the minutiae of harmed images, for [`Basis::Texture`].
pub fn fit_scores(
    prints: &[TrainingPrint],
    basis: Basis,
    extract: Extract,
    schedule: &Schedule,
) -> Result<Vec<u8>> {
    let rng = &mut Rng::with_seed(schedule.seed);
    let (rounds, natural) = rounds(prints, basis, extract, rng);
    let tolerances = Tolerances::of(basis);
    let genuine = draw(prints, &rounds, true, GENUINE_PAIRS, rng);
    let impostor = draw(prints, &rounds, false, IMPOSTOR_PAIRS, rng);
    let usual = draw(prints, &rounds[..natural], false, CALIBRATION_PAIRS, rng);

    let summaries =
        [&impostor, &genuine].map(|trials| each(trials, |t| t.first_summary(&tolerances)));
    check_some(&[&impostor, &genuine, &usual])?;
    let gate = networks::fit(schedule.steps, rng, |rng| {
        let (summary, target) = either(&summaries, GENUINE_SHARE, rng);
        (*summary, target)
    });
    let promises = each(&usual, |trial| {
        run(&gate, &trial.first_summary(&tolerances))
    });
    let knots = knots(&usual, &promises, 0..=gate_score(basis));
    let passes = |promise: f32| promise >= knots[knots.len() - 1];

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

    let verdicts = each(&judged[0], |trial| trial.verdict(&tolerances, &judge));
    let handicap = fit_handicap(&impostor, &judged[0], verdicts, schedule.steps / 4 + 1, rng);
    let verdict = |trial: &Trial| {
        let handicap =
            vectorised!(simd => stages::handicap(simd, &handicap, trial.sides, &tolerances));
        trial.verdict(&tolerances, &judge) - handicap
    };
    let verdicts = usual
        .iter()
        .zip(&promises)
        .map(|(trial, &promise)| passes(promise).then(|| verdict(trial)));
    let calibration = calibrate(&usual, verdicts.collect(), knots)?;

    let outcomes = each(&genuine, |trial| {
        let early = calibration.early_score(run(&gate, &trial.first_summary(&tolerances)));
        let score = early.unwrap_or_else(|| calibration.final_score(verdict(trial)));
        (trial.sides, 1.0 - (-score / QUALITY_SCORE).exp())
    });
    let quality = networks::fit(schedule.steps / 8 + 1, rng, |rng| {
        let (sides, target) = outcomes[rng.usize(..outcomes.len())];
        (sides[rng.usize(..2)].traits, target)
    });
    let scorer = Scorer {
        descriptors: basis.model_id(),
        tolerances,
        gate,
        judge,
        handicap,
        calibration,
        quality,
    };
    Ok(scorer.to_bytes())
}

/// Every version of the prints, and how many of the first are unharmed.
fn rounds(
    prints: &[TrainingPrint],
    basis: Basis,
    extract: Extract,
    rng: &mut Rng,
) -> (Vec<Round>, usize) {
    let mut rounds = population::natural(prints, basis, rng);
    let natural = rounds.len();
    if basis == Basis::Minutiae {
        rounds.extend((0..MINUTIAE_ROUNDS).map(|n| population::harmed_minutiae(prints, n, rng)));
    } else {
        rounds.extend((0..IMAGE_ROUNDS).map(|_| population::harmed_images(prints, extract, rng)));
        for source in (0..rounds.len()).cycle().take(TEXTURE_ROUNDS) {
            rounds.push(population::harmed_texture(prints, &rounds[source], rng));
        }
    }
    (rounds, natural)
}

/// Learns to tell the impostors with the highest `verdicts` from `all`, by their traits alone.
fn fit_handicap(
    all: &[Trial],
    judged: &[Trial],
    verdicts: Vec<f32>,
    steps: usize,
    rng: &mut Rng,
) -> Perceptron<{ 2 * TRAITS }> {
    let mut ranked: Vec<_> = verdicts.into_iter().zip(judged).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let high = ranked.iter().take(all.len() / HIGH_IMPOSTORS + 1);
    let groups = [all.to_vec(), high.map(|(_, trial)| **trial).collect()];
    networks::fit(steps, rng, |rng| {
        let (trial, target) = either(&groups, 0.5, rng);
        (joint_traits(trial.sides), target)
    })
}

fn each<'a, T>(trials: &[Trial<'a>], value: impl Fn(&Trial<'a>) -> T) -> Vec<T> {
    trials.iter().map(value).collect()
}

fn run(gate: &Perceptron<LANES>, summary: &[f32; LANES]) -> f32 {
    vectorised!(simd => gate.run(simd, summary))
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
