//! A comparison from start to end: seeds for every pair of prints, and a pairing for the promising.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::evidence::{Testimony, testimonies};
use super::lanes::{LANES, rough_ln};
use super::pairing::{Pairing, SEED_SHARE, grow};
use super::perceptron::{HIDDEN, Perceptron};
use super::quality::{LIKENESS, TRAITS};
use super::scorer::{Judge, Scorer};
use super::seeds::{Consensus, Seeds, seeds, total};
use super::side::{Side, Tolerances};
use crate::simd::int8::DotBytes;

/// What the gate reads, and what the judge reads beside the pooled testimonies.
pub(super) type Summary = [f32; LANES];

/// Sums over minutiae are scaled by this, to the size of the other inputs.
pub(super) const POOLING: f32 = 0.05;

/// The most groups of seeds that are grown.
const ATTEMPTS: usize = 3;
/// Another group is grown only while the best pairing's log odds are below this...
const SETTLED_ODDS: f32 = 40.0;
/// ...and the group has this share of the first one's support.
const RIVAL_SUPPORT: f32 = 0.5;

/// The score of two sides, the smaller first, and their `pairs` if asked.
#[simd]
pub(super) fn run<S: DotBytes>(
    simd: S,
    scorer: &Scorer,
    sides: [&Side; 2],
    pairs: Option<&mut Vec<(usize, usize)>>,
) -> f32 {
    let within = &scorer.tolerances;
    let seeds = seeds(simd, sides[0], sides[1], within);
    let consensus = seeds.consensus(simd, [f32x16::splat(simd, 1.0); 2]);
    let promise = scorer
        .gate
        .run(simd, &first_summary(sides, &seeds, &consensus));
    let early = scorer.calibration.early_score(promise);
    if let (Some(score), None) = (early, &pairs) {
        return score;
    }
    let pairing = best_pairing(simd, sides, &seeds, &consensus, within);
    if let Some(pairs) = pairs {
        pairs.extend(pairing.pairs.iter().map(|pair| (pair.a, pair.b)));
    }
    if let Some(score) = early {
        return score;
    }
    if pairing.pairs.len() < 2 {
        return 0.0;
    }
    let testimonies = testimonies(simd, sides, &seeds, &pairing);
    let summary = second_summary(sides, &consensus, &pairing);
    let verdict = verdict(simd, &scorer.judge, &testimonies, &summary);
    scorer
        .calibration
        .final_score(verdict - handicap(simd, &scorer.handicap, sides, within))
}

/// What is taken from a verdict, so that a score means one false-match rate for prints of any size.
#[inline(always)]
pub(super) fn handicap<S: Simd>(
    simd: S,
    network: &Perceptron<{ 2 * TRAITS }>,
    sides: [&Side; 2],
    within: &Tolerances,
) -> f32 {
    within.handicap * network.run(simd, &joint_traits(sides))
}

pub(super) fn joint_traits([a, b]: [&Side; 2]) -> [f32; 2 * TRAITS] {
    bytemuck::cast([a.traits, b.traits])
}

/// The facts of the first stage, each scaled to about ±1.
#[inline(always)]
pub(super) fn first_summary<S: Simd>(
    sides: [&Side; 2],
    seeds: &Seeds<S>,
    consensus: &Consensus<S>,
) -> Summary {
    let ([low, high], strengths) = (consensus.shares, &seeds.strengths);
    let squares = [low * low, high * high];
    let [first, second, third] = consensus.support.map(|support| rough_ln(support + 0.05));
    let [count_a, real_a, count_b, real_b] = sizes(sides);
    [
        first,
        second,
        third,
        4.0 * (third - first) - 1.0,
        (low + high).reduce_sum() - 3.0,
        4.0 * low.max(high).reduce_max() - 2.0,
        8.0 * total(&squares, strengths) - 3.0,
        (strengths[0] + strengths[1]).reduce_sum() / 4.0 - 3.0,
        6.0 * strengths[0].max(strengths[1]).reduce_max() - 3.0,
        4.0 * total(&squares, &seeds.weights) - 2.0,
        rough_ln(seeds.spread(&squares) + 100.0) - 8.0,
        (sides[0].traits[LIKENESS + 1] + sides[1].traits[LIKENESS + 1]) / 2.0,
        count_a,
        real_a,
        count_b,
        real_b,
    ]
}

/// The facts of the second stage that are not of one minutia.
#[inline(always)]
pub(super) fn second_summary<S: Simd>(
    sides: [&Side; 2],
    consensus: &Consensus<S>,
    pairing: &Pairing<S>,
) -> Summary {
    let [count_a, real_a, count_b, real_b] = sizes(sides);
    let (pairs, odds) = (pairing.pairs.len() as f32, pairing.odds.max(0.0));
    let facts = [
        rough_ln(consensus.support[2] + 0.05),
        odds / 30.0 - 1.0,
        rough_ln(odds + 2.0) - 3.0,
        rough_ln(pairs + 1.0) - 2.3,
        odds / (pairs + 1.0) - 2.0,
        count_a,
        real_a,
        count_b,
        real_b,
    ];
    let mut summary = [0.0; LANES];
    let likeness = sides.iter().flat_map(|side| &side.traits[LIKENESS..]);
    for (slot, &fact) in summary.iter_mut().zip(facts.iter().chain(likeness)) {
        *slot = fact;
    }
    summary
}

/// The logarithms of each side's number of minutiae, and of how many should be real.
#[inline(always)]
fn sizes([a, b]: [&Side; 2]) -> [f32; 4] {
    let (a, b) = (&a.points, &b.points);
    [a.len() as f32, a.real, b.len() as f32, b.real].map(|count| 2.0 * rough_ln(count + 3.0) - 7.0)
}

/// Grows the leading group of seeds, and its rivals while the outcome is in doubt.
#[simd]
pub(super) fn best_pairing<S: Simd>(
    simd: S,
    sides: [&Side; 2],
    seeds: &Seeds<S>,
    first: &Consensus<S>,
    within: &Tolerances,
) -> Pairing<S> {
    let mut best = grow(simd, sides, seeds, first, within);
    let (mut open, mut shares) = ([f32x16::splat(simd, 1.0); 2], first.shares);
    for _ in 1..ATTEMPTS {
        if best.odds >= SETTLED_ODDS {
            break;
        }
        let least = shares[0].max(shares[1]).reduce_max() * SEED_SHARE;
        for (open, shares) in open.iter_mut().zip(shares) {
            *open = shares
                .simd_lt(least)
                .select(*open, f32x16::splat(simd, 0.0));
        }
        let rival = seeds.consensus(simd, open);
        if rival.support[2] <= RIVAL_SUPPORT * first.support[2] {
            break;
        }
        let pairing = grow(simd, sides, seeds, &rival, within);
        if pairing.odds > best.odds {
            best = pairing;
        }
        shares = rival.shares;
    }
    best
}

/// The log odds that the prints are of one finger.
#[simd]
pub(super) fn verdict<S: Simd>(
    simd: S,
    judge: &Judge,
    testimonies: &[Testimony<S>],
    summary: &Summary,
) -> f32 {
    let zero = f32x16::splat(simd, 0.0);
    let (mut sums, mut count) = ([zero; HIDDEN], zero);
    for Testimony { facts, shares } in testimonies {
        judge.witness.add_units(simd, facts, *shares, &mut sums);
        count += *shares;
    }
    let mut units = [0.0; HIDDEN];
    for (unit, sums) in units.iter_mut().zip(sums) {
        *unit = sums.reduce_sum() * POOLING;
    }
    let pooled = judge
        .witness
        .outputs(simd, &units, count.reduce_sum() * POOLING);
    judge.bench.run(simd, &bytemuck::cast([pooled, *summary]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::{Basis, Template};
    use crate::simd::{levels, vectorised};
    use crate::synthetic::Finger;

    #[test]
    fn every_path_gives_the_same_score_and_pairs_to_the_bit() {
        let templates = [0, 1, 2, 3, 4, 5]
            .map(|n| Template::from_image(&Finger::new(n / 2).print(n).image).unwrap());
        for basis in [Basis::Minutiae, Basis::Texture] {
            for pair in templates.windows(2) {
                let sides = [0, 1].map(|n| pair[n].side(basis).unwrap());
                let outcomes = Vec::from_iter(levels().into_iter().map(|(_, level)| {
                    let (scorer, mut pairs) = (Scorer::embedded(basis), Vec::new());
                    let score =
                        vectorised!(level, simd => run(simd, scorer, sides, Some(&mut pairs)));
                    (score, pairs)
                }));
                assert!(
                    outcomes.iter().all(|outcome| *outcome == outcomes[0]),
                    "{outcomes:?}"
                );
            }
        }
    }
}
