//! The features of a comparison as a whole: of its seeds for the gate, of its pairing for the judge.

use fearless_simd::prelude::*;

use super::pairing::Pairing;
use super::print_features::{COUNT_FLOOR, SPREAD_FLOOR};
use super::seeds::{Consensus, Seeds, total};
use super::side::Side;
use crate::nn::features;
use crate::simd::lanes::rough_ln;

/// Added before a logarithm is taken.
const SUPPORT_FLOOR: f32 = 0.05;
const ODDS_FLOOR: f32 = 2.0;
/// The log odds of a pairing that just matches.
const MATCHING_ODDS: f32 = 30.0;

features! {
    /// What the gate reads. The first print has the fewer minutiae.
    pub(crate) struct SeedFeatures {
        /// Of the leading group of seeds, after each power iteration.
        log_first_support => (1.0, 0.0),
        log_second_support => (1.0, 0.0),
        log_support => (1.0, 0.0),
        support_growth => (4.0, -1.0),
        /// The root of the group's size, if all had equal shares.
        total_share => (1.0, -3.0),
        leader_share => (4.0, -2.0),
        group_strength => (8.0, -3.0),
        total_strength => (0.25, -3.0),
        best_strength => (6.0, -3.0),
        group_weight => (4.0, -2.0),
        log_group_spread => (1.0, -8.0),
        mean_sameness => (1.0, 0.0),
        log_first_count => (2.0, -7.0),
        log_first_real_count => (2.0, -7.0),
        log_second_count => (2.0, -7.0),
        log_second_real_count => (2.0, -7.0),
    }
}

impl SeedFeatures {
    #[inline(always)]
    pub fn of<S: Simd>([a, b]: [&Side; 2], seeds: &Seeds<S>, consensus: &Consensus<S>) -> Self {
        let ([low, high], strengths) = (consensus.shares, &seeds.strengths);
        let squares = [low * low, high * high];
        let [first, second, last] = consensus.support.map(log_support);
        let sameness = |side: &Side| side.features.standardised().mean_sameness;
        Self {
            log_first_support: first,
            log_second_support: second,
            log_support: last,
            support_growth: last - first,
            total_share: (low + high).reduce_sum(),
            leader_share: low.max(high).reduce_max(),
            group_strength: total(&squares, strengths),
            total_strength: (strengths[0] + strengths[1]).reduce_sum(),
            best_strength: strengths[0].max(strengths[1]).reduce_max(),
            group_weight: total(&squares, &seeds.weights),
            log_group_spread: rough_ln(seeds.spread(&squares) + SPREAD_FLOOR),
            mean_sameness: (sameness(a) + sameness(b)) / 2.0,
            log_first_count: log_count(a.points.len() as f32),
            log_first_real_count: log_count(a.points.real),
            log_second_count: log_count(b.points.len() as f32),
            log_second_real_count: log_count(b.points.real),
        }
    }
}

features! {
    /// What the judge reads that is not of one minutia.
    pub(crate) struct PairingFeatures {
        log_support => (1.0, 0.0),
        odds => (1.0, -1.0),
        log_odds => (1.0, -3.0),
        log_pairs => (1.0, -2.3),
        odds_per_pair => (1.0, -2.0),
        log_first_count => (2.0, -7.0),
        log_first_real_count => (2.0, -7.0),
        log_second_count => (2.0, -7.0),
        log_second_real_count => (2.0, -7.0),
        first_high_sameness => (1.0, 0.0),
        first_mean_sameness => (1.0, 0.0),
        first_mean_cosine => (1.0, 0.0),
        second_high_sameness => (1.0, 0.0),
        second_mean_sameness => (1.0, 0.0),
        second_mean_cosine => (1.0, 0.0),
        /// Always 0: a network's inputs come in fours.
        padding => (1.0, 0.0),
    }
}

impl PairingFeatures {
    #[inline(always)]
    pub fn of<S: Simd>([a, b]: [&Side; 2], consensus: &Consensus<S>, pairing: &Pairing<S>) -> Self {
        let (pairs, odds) = (pairing.pairs.len() as f32, pairing.odds.max(0.0));
        let (first, second) = (a.features.standardised(), b.features.standardised());
        Self {
            log_support: log_support(consensus.last_support()),
            odds: odds / MATCHING_ODDS,
            log_odds: rough_ln(odds + ODDS_FLOOR),
            log_pairs: rough_ln(pairs + 1.0),
            odds_per_pair: odds / (pairs + 1.0),
            log_first_count: log_count(a.points.len() as f32),
            log_first_real_count: log_count(a.points.real),
            log_second_count: log_count(b.points.len() as f32),
            log_second_real_count: log_count(b.points.real),
            first_high_sameness: first.high_sameness,
            first_mean_sameness: first.mean_sameness,
            first_mean_cosine: first.mean_cosine,
            second_high_sameness: second.high_sameness,
            second_mean_sameness: second.mean_sameness,
            second_mean_cosine: second.mean_cosine,
            padding: 0.0,
        }
    }
}

#[inline(always)]
fn log_support(support: f32) -> f32 {
    rough_ln(support + SUPPORT_FLOOR)
}

#[inline(always)]
fn log_count(count: f32) -> f32 {
    rough_ln(count + COUNT_FLOOR)
}
