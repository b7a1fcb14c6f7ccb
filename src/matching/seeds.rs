//! The first stage: the likeliest pairs by descriptor alone, and how well they agree in geometry.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::descriptors::{NO_COSINE, Peaks, find_peaks};
use super::points::{MAX_BLOCKS, MAX_TEMPLATE_MINUTIAE};
use super::scale::Guess;
use super::side::Side;
use super::tolerances::Tolerances;
use crate::simd::int8::DotBytes;
use crate::simd::lanes::{LANES, Lanes, index_of, ones};

pub(crate) const SEEDS: usize = 32;
const BLOCKS: usize = SEEDS / LANES;
const BISECTIONS: usize = 10;
const POWER_ITERATIONS: usize = 3;
/// Seeds this close, in pixels, are one minutia found twice, and do not support each other.
const SAME_PLACE: f32 = 4.0;
/// The product of two weights that neither adds to a seed's strength nor takes from it.
const NEUTRAL_WEIGHT: f32 = 0.5;
/// So that every seed can join a group.
const LEAST_STRENGTH: f32 = 0.02;
/// Just under the merit of two equal descriptors.
const HIGHEST_THRESHOLD: f32 = 0.999;
/// A scale that the resolutions do not state needs this much more support.
const STATED_ADVANTAGE: f32 = 1.1;
/// These keep divisions away from zero.
const LEAST_SQUARED_STEP: f32 = 1e-3;
const LEAST_LENGTH: f32 = 1e-6;

/// One number for each seed.
pub(crate) type PerSeed<S> = [f32x16<S>; BLOCKS];

#[derive(Clone, Copy, Default)]
struct SeedBlock {
    from: [Lanes; 2],
    to: [Lanes; 2],
    /// The turn that the two directions imply, of length 1.
    turn: [Lanes; 2],
    /// Zero in unused lanes.
    strength: Lanes,
    weight: Lanes,
}

pub(crate) struct Seeds<S: Simd> {
    pub count: usize,
    /// The index of each seed's minutia on either side.
    pub pairs: [[u8; 2]; SEEDS],
    pub strengths: PerSeed<S>,
    /// The product of its two minutiae's weights.
    pub weights: PerSeed<S>,
    /// The x and the y of its minutia on the first side.
    places: [PerSeed<S>; 2],
    pub peaks: Peaks<S>,
    /// The scale at which they agree best.
    pub guess: Guess,
    pub agreement: Agreement<S>,
}

/// How well each two seeds agree, from 0 to 1, times the second one's strength.
type Agreement<S> = [PerSeed<S>; SEEDS];

/// The group of seeds that agree best with each other.
pub(crate) struct Consensus<S: Simd> {
    /// Each seed's share in it. The squares sum to 1.
    pub shares: PerSeed<S>,
    /// The support that a member has from the others, after each iteration.
    pub support: [f32; POWER_ITERATIONS],
}

impl<S: Simd> Consensus<S> {
    #[inline(always)]
    pub fn last_support(&self) -> f32 {
        self.support[POWER_ITERATIONS - 1]
    }
}

/// Fills new `seeds`, which are too large to return, and gives the consensus among all of them.
#[simd]
pub(crate) fn find_seeds<S: DotBytes>(
    simd: S,
    [a, b]: [&Side; 2],
    within: &Tolerances,
    seeds: &mut Seeds<S>,
) -> Consensus<S> {
    find_peaks(simd, &a.descriptors, &b.descriptors, &mut seeds.peaks);
    let mut merits = [[f32x16::splat(simd, NO_COSINE); 2]; MAX_BLOCKS];
    let merits = &mut merits[..b.points.blocks.len()];
    rate(simd, &seeds.peaks, within, merits);
    let threshold = threshold(merits.as_flattened());

    let mut blocks = [SeedBlock::default(); BLOCKS];
    let mut count = 0;
    for (index, (merits, keys)) in merits.iter().zip(&seeds.peaks.columns).enumerate() {
        let chosen = merits[0].simd_gt(threshold).to_bitmask()
            | merits[1].simd_gt(threshold).to_bitmask() << LANES;
        for place in ones(chosen).take(SEEDS - count) {
            let key = keys[place / LANES % 2][place % LANES];
            let (i, j) = (index_of(key), index * LANES + place % LANES);
            let (from, to) = (&a.points.list[i], &b.points.list[j]);
            let (block, lane) = (&mut blocks[count / LANES], count % LANES);
            let set = |lanes: &mut [Lanes; 2], value: Complex32| {
                (lanes[0].0[lane], lanes[1].0[lane]) = (value.re, value.im);
            };
            set(&mut block.from, from.pose.at);
            set(&mut block.to, to.pose.at);
            set(&mut block.turn, to.pose.heading * from.pose.heading.conj());
            let weight = from.weight * to.weight;
            block.strength.0[lane] = (key - within.seed_cosine
                + within.seed_weight * (weight - NEUTRAL_WEIGHT))
                .max(LEAST_STRENGTH);
            block.weight.0[lane] = weight;
            seeds.pairs[count] = [i as u8, j as u8];
            count += 1;
        }
    }
    seeds.count = count;
    for (index, block) in blocks.iter().enumerate() {
        seeds.strengths[index] = block.strength.load(simd);
        seeds.weights[index] = block.weight.load(simd);
        seeds.places[0][index] = block.from[0].load(simd);
        seeds.places[1][index] = block.from[1].load(simd);
    }
    let (guess, other) = Guess::all_for(a.scale, b.scale);
    let all = [f32x16::splat(simd, 1.0); BLOCKS];
    seeds.guess = guess;
    fill_agreement(simd, &blocks, guess.factor, within, &mut seeds.agreement);
    let consensus = seeds.consensus(simd, all);
    if let Some(other) = other {
        let mut agreement = [[f32x16::splat(simd, 0.0); BLOCKS]; SEEDS];
        fill_agreement(simd, &blocks, other.factor, within, &mut agreement);
        let rival = seeds.consensus_by(simd, &agreement, all);
        if rival.last_support() > STATED_ADVANTAGE * consensus.last_support() {
            (seeds.guess, seeds.agreement) = (other, agreement);
            return rival;
        }
    }
    consensus
}

/// With the first side's lengths multiplied by `factor`.
#[simd]
fn fill_agreement<S: Simd>(
    simd: S,
    blocks: &[SeedBlock; BLOCKS],
    factor: f32,
    within: &Tolerances,
    agreement: &mut Agreement<S>,
) {
    let mut blocks = *blocks;
    for places in blocks.iter_mut().flat_map(|block| &mut block.from) {
        *places = Lanes(*(places.load(simd) * factor));
    }
    for (column, others) in blocks.iter().enumerate() {
        for (seed, row) in agreement.iter_mut().enumerate() {
            row[column] = agree(simd, &blocks[seed / LANES], seed % LANES, others, within);
        }
    }
}

/// A candidate's merit is its cosine, less a share of how far it lies below its rivals.
#[inline(always)]
fn rate<S: Simd>(simd: S, peaks: &Peaks<S>, within: &Tolerances, merits: &mut [[f32x16<S>; 2]]) {
    for (merits, keys) in merits.iter_mut().zip(&peaks.columns) {
        for (merit, &key) in merits.iter_mut().zip(keys) {
            let mut row_peaks = [0.0; LANES];
            for (peak, &key) in row_peaks.iter_mut().zip(key.as_slice()) {
                *peak = peaks.rows[index_of(key) % MAX_TEMPLATE_MINUTIAE];
            }
            let behind = f32x16::load_array(simd, row_peaks) + keys[0] - key - key;
            *merit = key - behind.max(0.0) * within.rivalry;
        }
    }
}

/// A merit that about [`SEEDS`] candidates pass, and no more unless many of them nearly tie.
#[inline(always)]
fn threshold<S: Simd>(merits: &[f32x16<S>]) -> f32 {
    let (mut threshold, mut step, mut chosen) = (HIGHEST_THRESHOLD, 2.0, 0);
    for _ in 0..BISECTIONS {
        step /= 2.0;
        let mut passed = 0;
        for merits in merits {
            passed += merits.simd_gt(threshold - step).to_bitmask().count_ones() as usize;
        }
        if passed <= SEEDS {
            (threshold, chosen) = (threshold - step, passed);
        }
    }
    // Two copies of one print have all their merits within the last step.
    if chosen < SEEDS / 2 {
        threshold - step
    } else {
        threshold
    }
}

/// With steps p and q between two seeds on either side, and their turns r and s, the misfit is
///
/// `(|p| - |q|)² / (length² + stretch² |p| |q|) + ∠(q / p, r + s)² / bearing² + ∠(r, s)² / twist²`
///
/// and the agreement is `max(0, 1 - misfit / 2)²`. Small-angle forms spare the roots and arcs.
#[inline(always)]
fn agree<S: Simd>(
    simd: S,
    block: &SeedBlock,
    lane: usize,
    others: &SeedBlock,
    within: &Tolerances,
) -> f32x16<S> {
    let px = others.from[0].load(simd) - block.from[0].0[lane];
    let py = others.from[1].load(simd) - block.from[1].0[lane];
    let qx = others.to[0].load(simd) - block.to[0].0[lane];
    let qy = others.to[1].load(simd) - block.to[1].0[lane];
    let rx = others.turn[0].load(simd) + block.turn[0].0[lane];
    let ry = others.turn[1].load(simd) + block.turn[1].0[lane];
    let (p, q) = (px * px + py * py, qx * qx + qy * qy);
    let (sum, gap) = (p + q + LEAST_SQUARED_STEP, p - q);
    let allowed = sum * (2.0 * within.stretch.powi(2)) + 4.0 * within.length.powi(2);
    let (wx, wy) = (qx * px + qy * py, qy * px - qx * py);
    let (along, across) = (wx * rx + wy * ry, wy * rx - wx * ry);
    let turned = across * across * allowed * (0.5 / within.bearing.powi(2));
    let twist = 0.5 / within.twist.powi(2);
    let fit = (rx * rx + ry * ry) * twist + (1.0 - 4.0 * twist)
        - (gap * gap * sum + turned) / (sum * sum * allowed);
    let fit = fit.max(0.0);
    let is_apart = p.min(q).min(along).simd_gt(SAME_PLACE.powi(2));
    is_apart.select(
        fit * fit * others.strength.load(simd),
        f32x16::splat(simd, 0.0),
    )
}

impl<S: Simd> Seeds<S> {
    /// None yet.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zeros = [f32x16::splat(simd, 0.0); BLOCKS];
        Self {
            count: 0,
            pairs: [[0; 2]; SEEDS],
            strengths: zeros,
            weights: zeros,
            places: [zeros; 2],
            peaks: Peaks::new(simd),
            guess: Guess::all_for(None, None).0,
            agreement: [zeros; SEEDS],
        }
    }

    /// The variance of the seeds' places, under `weights` that sum to 1.
    #[inline(always)]
    pub fn spread(&self, weights: &PerSeed<S>) -> f32 {
        let mut spread = 0.0;
        for places in &self.places {
            let mean = total(places, weights);
            let (low, high) = (places[0] - mean, places[1] - mean);
            spread += total(&[low * low, high * high], weights);
        }
        spread
    }

    /// The leading eigenvector of the agreement among the seeds for which `open` is 1.
    #[inline(always)]
    pub fn consensus(&self, simd: S, open: PerSeed<S>) -> Consensus<S> {
        self.consensus_by(simd, &self.agreement, open)
    }

    #[inline(always)]
    fn consensus_by(&self, simd: S, agreement: &Agreement<S>, open: PerSeed<S>) -> Consensus<S> {
        let mut shares = [self.strengths[0] * open[0], self.strengths[1] * open[1]];
        let mut support = [0.0; POWER_ITERATIONS];
        normalise(&mut shares);
        for support in &mut support {
            // Two sums a block halve the chain of additions.
            let mut sums = [[f32x16::splat(simd, 0.0); BLOCKS]; 2];
            let (lower, upper) = agreement.split_at(LANES);
            for (lane, (lower, upper)) in lower.iter().zip(upper).enumerate() {
                for ((sums, row), shares) in sums.iter_mut().zip([lower, upper]).zip(&shares) {
                    sums[0] += row[0] * shares[lane];
                    sums[1] += row[1] * shares[lane];
                }
            }
            for block in 0..BLOCKS {
                shares[block] = (sums[0][block] + sums[1][block]) * open[block];
            }
            *support = normalise(&mut shares);
        }
        Consensus { shares, support }
    }
}

/// Scales `values` to length 1, and returns the length that they had.
#[inline(always)]
fn normalise<S: Simd>(values: &mut PerSeed<S>) -> f32 {
    let length = total(values, values).sqrt();
    let scale = 1.0 / (length + LEAST_LENGTH);
    *values = [values[0] * scale, values[1] * scale];
    length
}

/// The sum of the products.
#[inline(always)]
pub(crate) fn total<S: Simd>(a: &PerSeed<S>, b: &PerSeed<S>) -> f32 {
    (a[0] * b[0] + a[1] * b[1]).reduce_sum()
}
