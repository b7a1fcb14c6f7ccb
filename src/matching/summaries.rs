//! The features of a comparison as a whole: of its seeds for the gate, of its pairing for the judge.

use fearless_simd::prelude::*;
use num_complex::Complex32;

use super::pairing::Pairing;
use super::points::Points;
use super::print_features::{COUNT_FLOOR, SPREAD_FLOOR};
use super::seeds::{Consensus, Seeds, total};
use super::side::Side;
use crate::nn::features;
use crate::simd::lanes::rough_ln;

/// Added before a logarithm is taken.
const SUPPORT_FLOOR: f32 = 0.05;
const ODDS_FLOOR: f32 = 2.0;
const WEIGHT_FLOOR: f32 = 0.01;
/// Features are cut off at these.
const MAX_DEPARTURE: f32 = 0.35;
const MAX_RELATIVE_WEIGHT: f32 = 1.6;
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
        scale_departure => (4.0, 0.0),
        period_mismatch => (8.0, 0.0),
        /// Of the descriptors of one print, averaged over both.
        mean_cosine => (1.0, 0.0),
        high_sameness => (1.0, 0.0),
    }
}

impl SeedFeatures {
    #[inline(always)]
    pub fn of<S: Simd>([a, b]: [&Side; 2], seeds: &Seeds<S>, consensus: &Consensus<S>) -> Self {
        let ([low, high], strengths) = (consensus.shares, &seeds.strengths);
        let squares = [low * low, high * high];
        let [first, second, last] = consensus.support.map(log_support);
        let (own_a, own_b) = (a.features.standardised(), b.features.standardised());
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
            mean_sameness: (own_a.mean_sameness + own_b.mean_sameness) / 2.0,
            log_first_count: log_count(a.points.len() as f32),
            log_first_real_count: log_count(a.points.real),
            log_second_count: log_count(b.points.len() as f32),
            log_second_real_count: log_count(b.points.real),
            scale_departure: seeds.guess.departure.min(MAX_DEPARTURE),
            period_mismatch: seeds.guess.period_mismatch.min(MAX_DEPARTURE),
            mean_cosine: (own_a.mean_cosine + own_b.mean_cosine) / 2.0,
            high_sameness: (own_a.high_sameness + own_b.high_sameness) / 2.0,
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
        /// Always 0, as in version 1.
        padding => (1.0, 0.0),
        scale_departure => (4.0, 0.0),
        period_mismatch => (8.0, 0.0),
        /// The mean weight of the paired minutiae over that of all, on the side where it is lower.
        /// Residue pairs where it is weak, beside a finger that is strong.
        relative_weight => (4.0, -4.0),
        /// Of the paired minutiae's places.
        log_pair_spread => (1.0, -8.0),
        /// The roots of the dirtier print's dirt, and of the clutter that both have.
        overlay => (4.0, -0.5),
        residue => (3.0, 0.0),
        clutter => (2.0, 0.0),
        shared_clutter => (2.0, 0.0),
    }
}

impl PairingFeatures {
    #[inline(always)]
    pub fn of<S: Simd>(
        [a, b]: [&Side; 2],
        (seeds, consensus): (&Seeds<S>, &Consensus<S>),
        pairing: &Pairing<S>,
    ) -> Self {
        let (pairs, odds) = (pairing.pairs.len() as f32, pairing.odds.max(0.0));
        let (first, second) = (a.features.standardised(), b.features.standardised());
        let (mut weights, mut sum, mut squares, count) =
            ([0.0; 2], Complex32::ZERO, 0.0, pairs.max(1.0));
        for pair in &pairing.pairs {
            let (from, to) = (&a.points.list[pair.a], &b.points.list[pair.b]);
            weights = [weights[0] + from.weight, weights[1] + to.weight];
            (sum, squares) = (sum + to.pose.at, squares + to.pose.at.norm_sqr());
        }
        let relative = |all: &Points, paired: f32| {
            (paired / count * all.len() as f32 / (all.real + WEIGHT_FLOOR)).min(MAX_RELATIVE_WEIGHT)
        };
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
            overlay: a.dirt.overlay.max(b.dirt.overlay).sqrt(),
            residue: a.dirt.residue.max(b.dirt.residue).sqrt(),
            clutter: a.dirt.clutter.max(b.dirt.clutter).sqrt(),
            shared_clutter: a.dirt.clutter.min(b.dirt.clutter).sqrt(),
            scale_departure: seeds.guess.departure.min(MAX_DEPARTURE),
            period_mismatch: seeds.guess.period_mismatch.min(MAX_DEPARTURE),
            relative_weight: relative(&a.points, weights[0]).min(relative(&b.points, weights[1])),
            log_pair_spread: rough_ln(
                (squares / count - (sum / count).norm_sqr()).max(0.0) + SPREAD_FLOOR,
            ),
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
