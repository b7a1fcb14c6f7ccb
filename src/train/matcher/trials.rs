//! Pairs of training prints, and what each stage of the matcher sees in them.

use fastrand::Rng;
use fearless_simd_macros::simd;

use super::population::Round;
use super::prints::{TrainingPrint, pairs_of};
use crate::matching::judge::{Judge, mean_logit};
use crate::matching::minutia_features::{MINUTIA_FEATURES, minutia_features};
use crate::matching::pairing::{Pair, Pairing, best_pairing};
use crate::matching::seeds::{Seeds, find_seeds};
use crate::matching::side::Side;
use crate::matching::summaries::{PairingFeatures, SeedFeatures};
use crate::matching::tolerances::Tolerances;
use crate::simd::LANES;
use crate::simd::bytes::round_small;
use crate::simd::int8::DotBytes;
use crate::simd::vectorised;

/// Features are kept as bytes, in steps of one over this, since there are millions.
pub(super) const FEATURE_STEPS: f32 = 32.0;

/// Two prints to compare, the smaller first.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub sides: [&'a Side; 2],
    /// Larger for a sensor with few pairs, so that no sensor decides alone.
    pub weight: f32,
    /// One for each sensor and round.
    pub group: usize,
}

/// What the judge is shown of a trial.
pub(super) struct Case {
    /// The share and the features of each minutia in the overlap.
    pub minutiae: Vec<(u8, [i8; MINUTIA_FEATURES])>,
    pub pairing: PairingFeatures,
}

/// From each round, up to `limit` genuine or impostor pairs of each sensor.
pub(super) fn draw<'a>(
    prints: &[TrainingPrint],
    rounds: &'a [Round],
    is_genuine: bool,
    limit: usize,
    rng: &mut Rng,
) -> Vec<Trial<'a>> {
    let mut pairs = pairs_of(prints, is_genuine);
    pairs.sort_by_key(|pair| &prints[pair[0]].sensor);
    let mut trials = Vec::new();
    for (sensor, pairs) in pairs
        .chunk_by_mut(|a, b| prints[a[0]].sensor == prints[b[0]].sensor)
        .enumerate()
    {
        // A sensor counts as the fourth root of its pairs: by the root of its fingers.
        let count = pairs.len().min(limit);
        let weight = (pairs.len() as f32).powf(0.25) / count as f32;
        for (group, round) in (sensor * rounds.len()..).zip(rounds) {
            rng.shuffle(pairs);
            pairs[..count].sort_unstable();
            for &[a, b] in &pairs[..count] {
                trials.extend(Trial::of([&round[a], &round[b]]).map(|trial| Trial {
                    weight,
                    group,
                    ..trial
                }));
            }
        }
    }
    trials
}

impl<'a> Trial<'a> {
    /// None if either print gave no template.
    pub fn of([a, b]: [&'a Option<Side>; 2]) -> Option<Self> {
        let mut sides = [a.as_ref()?, b.as_ref()?];
        sides.sort_by_key(|side| side.points.len());
        Some(Self {
            sides,
            weight: 1.0,
            group: 0,
        })
    }

    /// What the gate reads.
    pub fn seed_features(&self, within: &Tolerances) -> SeedFeatures {
        vectorised!(simd => first_stage(simd, self.sides, within))
    }

    /// The log odds of the best pairing, which need no network.
    pub fn odds(&self, within: &Tolerances) -> f32 {
        vectorised!(simd => pairing(simd, self.sides, within).odds)
    }

    pub fn case(&self, within: &Tolerances) -> Case {
        vectorised!(simd => second_stage(simd, self.sides, within, &[])).0
    }

    pub fn logit(&self, within: &Tolerances, judges: &[Judge]) -> f32 {
        vectorised!(simd => second_stage(simd, self.sides, within, judges)).1
    }
}

/// The best pairing's pairs, which need no network.
pub(super) fn pairs_between(sides: [&Side; 2], within: &Tolerances) -> Vec<Pair> {
    vectorised!(simd => pairing(simd, sides, within).pairs)
}

#[simd]
fn first_stage<S: DotBytes>(simd: S, sides: [&Side; 2], within: &Tolerances) -> SeedFeatures {
    let mut seeds = Seeds::new(simd);
    let consensus = find_seeds(simd, sides, within, &mut seeds);
    SeedFeatures::of(sides, &seeds, &consensus)
}

#[simd]
fn pairing<S: DotBytes>(simd: S, sides: [&Side; 2], within: &Tolerances) -> Pairing<S> {
    let mut seeds = Seeds::new(simd);
    let consensus = find_seeds(simd, sides, within, &mut seeds);
    best_pairing(simd, sides, &seeds, &consensus, within)
}

/// The mean logit of `judges`, or with none the minutiae of the case.
#[simd]
fn second_stage<S: DotBytes>(
    simd: S,
    sides: [&Side; 2],
    within: &Tolerances,
    judges: &[Judge],
) -> (Case, f32) {
    let mut seeds = Seeds::new(simd);
    let consensus = find_seeds(simd, sides, within, &mut seeds);
    let pairing = best_pairing(simd, sides, &seeds, &consensus, within);
    let minutiae = minutia_features(simd, sides, &seeds, &pairing);
    let mut case = Case {
        minutiae: Vec::new(),
        pairing: PairingFeatures::of(sides, (&seeds, &consensus), &pairing),
    };
    if !judges.is_empty() {
        let logit = mean_logit(simd, judges, (&minutiae, &case.pairing), |_| true);
        return (case, logit);
    }
    let byte = |value: f32| round_small(value * FEATURE_STEPS).clamp(-127, 127) as i8;
    for block in &minutiae {
        for lane in (0..LANES).filter(|&lane| byte(block.overlap[lane]) > 0) {
            let inputs = block.inputs.each_ref().map(|input| byte(input[lane]));
            case.minutiae
                .push((byte(block.overlap[lane]) as u8, inputs));
        }
    }
    case.minutiae.shrink_to_fit();
    (case, 0.0)
}
