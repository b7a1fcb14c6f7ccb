//! The second stage: from a group of seeds to all the pairs that one smooth warp explains.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::points::MAX_TEMPLATE_MINUTIAE;
use super::seeds::{Consensus, SEEDS, Seeds};
use super::side::Side;
use super::tolerances::Tolerances;
use super::warp::{Warp, bend};
use crate::geometry::RigidMotion;
use crate::simd::lanes::{LANES, index_of, keyed, ones, rough_ln};

/// The most groups of seeds that are grown.
const ATTEMPTS: usize = 3;
/// Another group is grown only while the best pairing's log odds are below this...
const SETTLED_ODDS: f32 = 40.0;
/// ...and the group has this share of the first one's support.
const RIVAL_SUPPORT: f32 = 0.5;
/// One pair always fits, so it shows nothing.
pub(crate) const FEWEST_PAIRS: usize = 2;
/// The log odds that a pair needs in each round. Sure pairs bend the warp before doubtful ones.
const NEEDED_ODDS: [f32; 3] = [2.0, 1.0, 0.0];
const MAX_ROUNDS: usize = 8;
/// A seed with less of the leader's share is left to the rounds.
const SEED_SHARE: f32 = 0.25;
/// The misfit, in variances, past which a minutia's nearest mate is not looked at.
const MAX_MISFIT: f32 = 20.0;
/// A turn of the directions counts like that of a step of this many pixels.
const LEVER: f32 = 30.0;
/// What the leader's own directions weigh in the first motion, like another seed's agreement.
const LEADER_WEIGHT: f32 = 0.3;

/// Two minutiae taken for the same, and how they fitted when they were paired.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    pub a: usize,
    pub b: usize,
    /// The squared distance from the predicted place, in variances.
    pub misfit: f32,
    /// The square of the angle between the predicted direction and the real one.
    pub turn: f32,
    pub variance: f32,
    pub cosine: f32,
}

pub(crate) struct Pairing<S: Simd> {
    pub pairs: Vec<Pair>,
    pub warp: Warp<S>,
    /// Which minutiae of either side have a mate.
    pub taken: [[bool; MAX_TEMPLATE_MINUTIAE]; 2],
    /// The sum of the logs of how much likelier each pair is for one finger than by chance.
    pub odds: f32,
}

/// Grows the leading group of seeds, and its rivals while the outcome is in doubt.
#[simd]
pub(crate) fn best_pairing<S: Simd>(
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
        if rival.last_support() <= RIVAL_SUPPORT * first.last_support() {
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

/// The pairing that grows from `consensus`.
#[simd]
fn grow<S: Simd>(
    simd: S,
    sides: [&Side; 2],
    seeds: &Seeds<S>,
    consensus: &Consensus<S>,
    within: &Tolerances,
) -> Pairing<S> {
    let (order, members) = ranked(seeds, consensus);
    let mut motion = rigid_motion(sides, seeds, &order[..members]);
    motion.turn *= seeds.guess.factor;
    let mut pairing = Pairing {
        pairs: Vec::with_capacity(sides[0].points.len()),
        warp: Warp::new(simd, &sides[0].points, motion, within),
        taken: [[false; MAX_TEMPLATE_MINUTIAE]; 2],
        odds: 0.0,
    };
    for (rank, &seed) in order[..members].iter().enumerate() {
        let needed = if rank == 0 { f32::MIN } else { NEEDED_ODDS[1] };
        let pair = seeds.pairs[seed].map(usize::from);
        offer(simd, &mut pairing, sides, pair, needed, within);
    }
    let mut level = 0;
    for _ in 0..MAX_ROUNDS {
        let before = pairing.pairs.len();
        round(simd, &mut pairing, sides, NEEDED_ODDS[level], within);
        if level + 1 < NEEDED_ODDS.len() {
            level += 1;
        } else if pairing.pairs.len() <= before + 1 {
            break;
        }
    }
    pairing
}

/// The members of `consensus`, each minutia once: a rough pairing that costs next to nothing.
#[inline(always)]
pub(crate) fn leading_pairs<S: Simd>(
    seeds: &Seeds<S>,
    consensus: &Consensus<S>,
) -> Vec<(usize, usize)> {
    let (order, members) = ranked(seeds, consensus);
    let (mut pairs, mut taken) = (Vec::with_capacity(members), [0u128; 2]);
    for &seed in &order[..members] {
        let [i, j] = seeds.pairs[seed];
        if (taken[0] >> i | taken[1] >> j) & 1 == 0 {
            taken = [taken[0] | 1 << i, taken[1] | 1 << j];
            pairs.push((i.into(), j.into()));
        }
    }
    pairs
}

/// The seeds by falling share, and how many of them are members of the consensus.
#[inline(always)]
fn ranked<S: Simd>(seeds: &Seeds<S>, consensus: &Consensus<S>) -> ([usize; SEEDS], usize) {
    let [low, high] = consensus.shares;
    let least = low.max(high).reduce_max() * SEED_SHARE;
    let members = low.simd_ge(least).to_bitmask() | high.simd_ge(least).to_bitmask() << LANES;
    let (mut keys, mut count) = ([0; SEEDS], 0);
    for seed in ones(members & ((1 << seeds.count) - 1)) {
        let share = consensus.shares[seed / LANES][seed % LANES];
        keys[count] = !share.to_bits() & !(SEEDS as u32 - 1) | seed as u32;
        count += 1;
    }
    keys[..count].sort_unstable();
    (keys.map(|key| key as usize % SEEDS), count)
}

/// The leader's two places, and the turn that best fits the members that agree with it.
#[inline(always)]
fn rigid_motion<S: Simd>([a, b]: [&Side; 2], seeds: &Seeds<S>, members: &[usize]) -> RigidMotion {
    let ends = |seed: usize| {
        let [i, j] = seeds.pairs[seed].map(usize::from);
        [a.points.list[i].pose, b.points.list[j].pose]
    };
    let leader = members.first().copied().unwrap_or(0);
    let [from, to] = ends(leader);
    let prior = to.heading * from.heading.conj() * (LEADER_WEIGHT * LEVER.powi(2));
    let weighted = |&seed: &usize| {
        (
            ends(seed),
            seeds.agreement[leader][seed / LANES][seed % LANES],
        )
    };
    RigidMotion::fitted_about([from.at, to.at], prior, members.iter().map(weighted), LEVER)
}

/// Offers each free minutia of `a` the free one of `b` that fits it best, best fits first.
#[simd]
fn round<S: Simd>(
    simd: S,
    pairing: &mut Pairing<S>,
    [a, b]: [&Side; 2],
    needed: f32,
    within: &Tolerances,
) {
    let (mut free, mut free_count) = ([0u8; MAX_TEMPLATE_MINUTIAE], 0);
    for (j, &taken) in pairing.taken[1][..b.points.len()].iter().enumerate() {
        free[free_count % MAX_TEMPLATE_MINUTIAE] = j as u8;
        free_count += usize::from(!taken);
    }
    let (mut offers, mut count) = ([0u32; MAX_TEMPLATE_MINUTIAE], 0);
    let stiffness = 2.0 / within.direction.powi(2);
    for (index, block) in pairing.warp.blocks.iter().enumerate() {
        let (hx, hy) = block.headings();
        let (hx, hy) = (hx * stiffness, hy * stiffness);
        let spread = block.variance + within.noise();
        let precision = f32x16::splat(simd, 1.0) / spread;
        let mut best = f32x16::splat(simd, f32::MAX);
        for &j in &free[..free_count] {
            let to = &b.points.list[usize::from(j)];
            let (dx, dy) = (block.x[0] - to.pose.at.re, block.y[0] - to.pose.at.im);
            let misfit = (dx * dx + dy * dy) * precision + (stiffness + 1.0)
                - (hx * to.pose.heading.re + hy * to.pose.heading.im);
            best = best.min(keyed(simd, misfit, j.into()));
        }
        let used = (a.points.len() - index * LANES).min(LANES);
        for lane in ones(best.simd_lt(MAX_MISFIT).to_bitmask() & ((1 << used) - 1)) {
            let i = index * LANES + lane;
            let cost = best[lane] + 2.0 * rough_ln(spread[lane]);
            offers[count % MAX_TEMPLATE_MINUTIAE] =
                cost.to_bits() & !0xffff | (i << 8 | index_of(best[lane])) as u32;
            count += usize::from(!pairing.taken[0][i]);
        }
    }
    offers[..count].sort_unstable();
    for key in &offers[..count] {
        let [j, i, ..] = key.to_le_bytes().map(usize::from);
        offer(simd, pairing, [a, b], [i, j], needed, within);
    }
}

/// Pairs `i` with `j` if both are free and the log odds for it pass `needed`.
#[simd]
fn offer<S: Simd>(
    simd: S,
    pairing: &mut Pairing<S>,
    [a, b]: [&Side; 2],
    [i, j]: [usize; 2],
    needed: f32,
    within: &Tolerances,
) {
    if pairing.taken[0][i] || pairing.taken[1][j] {
        return;
    }
    let (from, to) = (&a.points.list[i], &b.points.list[j]);
    let predicted = pairing.warp.predict(i);
    let miss = (to.pose.at - predicted.pose.at) * to.pose.heading.conj();
    let turn = (to.pose.heading - predicted.pose.heading).norm_sqr();
    let along = predicted.variance + within.along.powi(2);
    let across = predicted.variance + within.across.powi(2);
    let misfit = miss.re.powi(2) / along + miss.im.powi(2) / across;
    let cosine = a.descriptors.cosine(i, &b.descriptors, j);
    let odds = within.odds
        - (misfit + turn / within.direction.powi(2) + rough_ln(along * across)) / 2.0
        + within.cosine_odds * cosine
        + within.weight_odds * (from.weight + to.weight - 1.0)
        + within.crowding_odds * (from.crowding + to.crowding) / 2.0;
    if odds > needed && !from.is_heaped && !to.is_heaped {
        (pairing.taken[0][i], pairing.taken[1][j]) = (true, true);
        pairing.odds += odds;
        pairing.pairs.push(Pair {
            a: i,
            b: j,
            misfit,
            turn,
            variance: predicted.variance,
            cosine,
        });
        bend(simd, &mut pairing.warp, i, to.pose.at, within);
    }
}
