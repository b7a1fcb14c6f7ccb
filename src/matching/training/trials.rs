//! Pairs of training prints, and what each stage of the matcher sees in them.

use fastrand::Rng;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::population::Round;
use super::{TrainingPrint, pairs_of};
use crate::matching::evidence::{FACTS, testimonies};
use crate::matching::lanes::LANES;
use crate::matching::scorer::Judge;
use crate::matching::seeds::seeds;
use crate::matching::side::{Side, Tolerances};
use crate::matching::stages::{Summary, best_pairing, first_summary, second_summary, verdict};
use crate::simd::bytes::round_small;
use crate::simd::int8::DotBytes;
use crate::simd::vectorised;

/// Facts are kept as bytes, in steps of one over this, since there are millions.
pub(super) const FACT_STEPS: f32 = 32.0;

/// Two prints to compare, the smaller first.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub sides: [&'a Side; 2],

    /// Larger for a sensor with few pairs, so that no sensor decides alone.
    pub weight: f32,
}

/// What the judge is shown of a trial.
pub(super) struct Case {
    /// The share and the facts of each minutia in the overlap.
    pub minutiae: Vec<(u8, [i8; FACTS])>,
    pub summary: Summary,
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
    for pairs in pairs.chunk_by_mut(|a, b| prints[a[0]].sensor == prints[b[0]].sensor) {
        // A sensor counts as the fourth root of its pairs: by the root of its fingers.
        let count = pairs.len().min(limit);
        let weight = (pairs.len() as f32).powf(0.25) / count as f32;
        for round in rounds {
            rng.shuffle(pairs);
            pairs[..count].sort_unstable();
            for &[a, b] in &pairs[..count] {
                if let (Some(a), Some(b)) = (&round[a], &round[b]) {
                    let sides = if a.points.len() <= b.points.len() {
                        [a, b]
                    } else {
                        [b, a]
                    };
                    trials.push(Trial { sides, weight });
                }
            }
        }
    }
    trials
}

impl Trial<'_> {
    /// What the gate reads.
    pub fn first_summary(&self, within: &Tolerances) -> Summary {
        vectorised!(simd => first_stage(simd, self.sides, within))
    }

    pub fn case(&self, within: &Tolerances) -> Case {
        vectorised!(simd => second_stage(simd, self.sides, within, None)).0
    }

    pub fn verdict(&self, within: &Tolerances, judge: &Judge) -> f32 {
        vectorised!(simd => second_stage(simd, self.sides, within, Some(judge))).1
    }
}

#[simd]
fn first_stage<S: DotBytes>(simd: S, sides: [&Side; 2], within: &Tolerances) -> Summary {
    let seeds = seeds(simd, sides[0], sides[1], within);
    let consensus = seeds.consensus(simd, [f32x16::splat(simd, 1.0); 2]);
    first_summary(sides, &seeds, &consensus)
}

/// The verdict of `judge`, or with no judge the minutiae of the case.
#[simd]
fn second_stage<S: DotBytes>(
    simd: S,
    sides: [&Side; 2],
    within: &Tolerances,
    judge: Option<&Judge>,
) -> (Case, f32) {
    let seeds = seeds(simd, sides[0], sides[1], within);
    let consensus = seeds.consensus(simd, [f32x16::splat(simd, 1.0); 2]);
    let pairing = best_pairing(simd, sides, &seeds, &consensus, within);
    let testimonies = testimonies(simd, sides, &seeds, &pairing);
    let mut case = Case {
        minutiae: Vec::new(),
        summary: second_summary(sides, &consensus, &pairing),
    };
    if let Some(judge) = judge {
        let verdict = verdict(simd, judge, &testimonies, &case.summary);
        return (case, verdict);
    }
    let byte = |value: f32| round_small(value * FACT_STEPS).clamp(-127, 127) as i8;
    for testimony in &testimonies {
        for lane in (0..LANES).filter(|&lane| byte(testimony.shares[lane]) > 0) {
            let facts = testimony.facts.each_ref().map(|facts| byte(facts[lane]));
            case.minutiae
                .push((byte(testimony.shares[lane]) as u8, facts));
        }
    }
    case.minutiae.shrink_to_fit();
    (case, 0.0)
}
