//! The first pass: a coarse score for a template, from its codes alone.
//!
//! Each of the probe's minutiae has one byte of a vector. Its likeness to a code is `Σ |pₖ|` over
//! the values of its descriptor `p` whose sign the code shares. A table holds that sum for each
//! byte that a code can have, so twelve vector additions compare a code with the whole probe.
//!
//! Each minutia takes the likest code as its mate. The pair's weight is its likeness, plus its lead
//! over the next code, less a floor. A few of the heaviest pairs are anchors, each of which implies
//! a rigid motion. The coarse score is
//!
//! ```text
//! max over anchors of Σ max(0, weight − misfit under the anchor's motion)
//! ```
//!
//! over the pairs. All of it is in integers, so every vector path gives the same figure.

use std::f32::consts::TAU;

use fearless_simd::{prelude::*, u8x64, u16x32};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::codes::{Code, SIGN_BYTES, TURN_STEPS, place_steps, surest, turn_steps};
use crate::matching::descriptors::{Descriptor, WIDTH};
use crate::matching::side::Side;

/// The most minutiae of a probe that take part.
const PROBE_MINUTIAE: usize = 64;
const ANCHORS: usize = 8;
/// A descriptor is scaled to this length, at which its values' sizes cannot sum to more than 255.
const LENGTH: f32 = 26.0;
/// How far above chance a likeness starts to count, and how much further for a doubtful minutia.
const FLOOR: f32 = 32.0;
const DOUBT: f32 = 20.0;
/// The steps by which a pair's place and turn may miss an anchor's motion at no cost. Each further
/// step of the place costs 4, and of the turn 2.
const PLACE_SLACK: u8 = 5;
const TURN_SLACK: u8 = 5;

/// One byte for each minutia of the probe.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u8; PROBE_MINUTIAE]);

impl Row {
    const ZERO: Self = Self([0; PROBE_MINUTIAE]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }
}

/// A probe, laid out to meet many templates.
pub(super) struct Sieve {
    /// For each byte of a code, what each of its values adds to the likeness.
    likeness: Vec<[Row; 256]>,
    /// The x and the y after each turn.
    turned: Vec<[Row; 2]>,
    directions: Row,
    /// Out of reach in unused lanes.
    floors: Row,
}

impl Sieve {
    pub fn new(side: &Side) -> Self {
        let minutiae = surest(side, PROBE_MINUTIAE);
        let (mut directions, mut floors) = (Row::ZERO, Row([u8::MAX; PROBE_MINUTIAE]));
        // What each value adds if a code's bit is clear, and if it is set.
        let mut gains = [[Row::ZERO; 2]; WIDTH];
        for (lane, (point, descriptor)) in minutiae.iter().enumerate() {
            let sizes = sizes(descriptor);
            for ((gains, &value), size) in gains.iter_mut().zip(descriptor).zip(sizes) {
                gains[usize::from(value < 0)].0[lane] = size;
            }
            let chance = sizes.iter().copied().map(f32::from).sum::<f32>() / 2.0;
            floors.0[lane] = (chance + FLOOR + DOUBT * (1.0 - point.weight)) as u8;
            directions.0[lane] = turn_steps(point.pose.heading);
        }
        let mut turned = vec![[Row::ZERO; 2]; TURN_STEPS];
        for (steps, [x, y]) in turned.iter_mut().enumerate() {
            let turn = Complex32::cis(steps as f32 * (TAU / TURN_STEPS as f32));
            for (lane, (point, _)) in minutiae.iter().enumerate() {
                [x.0[lane], y.0[lane]] = place_steps(point.pose.at * turn);
            }
        }
        Self {
            likeness: gains.as_chunks().0.iter().map(sums_of_gains).collect(),
            turned,
            directions,
            floors,
        }
    }
}

/// The size of each value at [`LENGTH`]. Rounding the running sum keeps the total right.
fn sizes(descriptor: &Descriptor) -> [u8; WIDTH] {
    let square: f32 = descriptor.iter().map(|&v| f32::from(v).powi(2)).sum();
    let (scale, mut sum) = (LENGTH / square.max(1.0).sqrt(), 0.5);
    descriptor.map(|value| {
        let before = sum as u8;
        sum += f32::from(value).abs() * scale;
        sum as u8 - before
    })
}

fn sums_of_gains(gains: &[[Row; 2]; 8]) -> [Row; 256] {
    std::array::from_fn(|byte| {
        let mut sums = Row::ZERO;
        for (bit, gains) in gains.iter().enumerate() {
            for (sum, gain) in sums.0.iter_mut().zip(&gains[byte >> bit & 1].0) {
                *sum += gain;
            }
        }
        sums
    })
}

/// The higher, the likelier that `codes` are of the probe's finger.
#[simd]
pub(super) fn coarse_score<S: Simd>(simd: S, sieve: &Sieve, codes: &[Code]) -> u32 {
    let splat = |value| u8x64::splat(simd, value);
    let tables = &sieve.likeness[..SIGN_BYTES];
    let [mut best, mut second, mut x, mut y, mut direction] = [splat(0); 5];
    for code in codes {
        let mut likeness = splat(0);
        for (table, &byte) in tables.iter().zip(code) {
            likeness += table[usize::from(byte)].load(simd);
        }
        let is_liker = likeness.simd_gt(best);
        second = second.max(best.min(likeness));
        best = best.max(likeness);
        x = is_liker.select(splat(code[SIGN_BYTES]), x);
        y = is_liker.select(splat(code[SIGN_BYTES + 1]), y);
        direction = is_liker.select(splat(code[SIGN_BYTES + 2]), direction);
    }
    let weights = best
        .saturating_add(best - second)
        .saturating_sub(sieve.floors.load(simd));
    let turns = direction - sieve.directions.load(simd);

    let mut coarse_score = 0;
    for key in heaviest(simd, weights) {
        let anchor = usize::from(key) % PROBE_MINUTIAE;
        let [from_x, from_y] = &sieve.turned[usize::from(turns[anchor])];
        let shift_x = splat(x[anchor].wrapping_sub(from_x.0[anchor]));
        let shift_y = splat(y[anchor].wrapping_sub(from_y.0[anchor]));
        let place = apart(x - from_x.load(simd), shift_x)
            .saturating_add(apart(y - from_y.load(simd), shift_y))
            .saturating_sub(splat(PLACE_SLACK));
        let turn = apart(turns, splat(turns[anchor])).saturating_sub(splat(TURN_SLACK));
        let half = place.saturating_add(place).saturating_add(turn);
        let votes: u16x32<S> = weights.saturating_sub(half.saturating_add(half)).bitcast();
        coarse_score = coarse_score.max(((votes & 0xff) + (votes >> 8)).reduce_sum());
    }
    coarse_score.into()
}

/// The shorter way round between bytes that wrap.
#[inline(always)]
fn apart<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
    (a - b).min(b - a)
}

/// `256 × weight + lane` for the heaviest of every eighth lane, which needs no sorting.
#[inline(always)]
fn heaviest<S: Simd>(simd: S, weights: u8x64<S>) -> [u16; ANCHORS] {
    let (low, high) = u8x64::from_fn(simd, |lane| lane as u8).interleave(weights);
    let (low, high) = (low.bitcast::<u16x32<S>>().max(high.bitcast::<u16x32<S>>())).split();
    let (low, high) = low.max(high).split();
    low.max(high).to_array()
}

#[cfg(test)]
mod tests {
    use super::super::codes::{GEOMETRY_CODES, codes_of};
    use super::*;
    use crate::matching::Template;
    use crate::simd::{levels, vectorised};
    use crate::synthetic::Finger;

    /// The equations at the top of this file, one minutia at a time.
    fn naive(probe: &Side, sieve: &Sieve, codes: &[Code]) -> u32 {
        let mut pairs = Vec::new();
        for (lane, (point, descriptor)) in surest(probe, PROBE_MINUTIAE).iter().enumerate() {
            let sizes = sizes(descriptor);
            let likeness = |code: &&Code| -> i32 {
                let shared = |&k: &usize| (code[k / 8] >> (k % 8) & 1 == 1) == (descriptor[k] < 0);
                (0..WIDTH).filter(shared).map(|k| i32::from(sizes[k])).sum()
            };
            let mate = codes.iter().rev().max_by_key(likeness).unwrap();
            let mut all = Vec::from_iter(codes.iter().map(|code| likeness(&code)));
            all.sort_by(|a, b| b.cmp(a));
            let weight = ((2 * all[0] - all[1]).min(255) - i32::from(sieve.floors.0[lane])).max(0);
            let [.., x, y, direction] = *mate;
            let turn = direction.wrapping_sub(turn_steps(point.pose.heading));
            pairs.push((weight, point.pose.at, [x, y], turn));
        }
        let apart = |a: u8, b: u8| i32::from(a.wrapping_sub(b) as i8).abs();
        let support = |anchor: &(i32, Complex32, [u8; 2], u8)| -> i32 {
            let turn = Complex32::cis(f32::from(anchor.3) * (TAU / 256.0));
            let shift = |at, to: [u8; 2], i: usize| to[i].wrapping_sub(place_steps(at * turn)[i]);
            let vote = |&(weight, at, to, own): &(i32, Complex32, [u8; 2], u8)| {
                let [x, y] = [0, 1].map(|i| apart(shift(at, to, i), shift(anchor.1, anchor.2, i)));
                let place = (x + y - i32::from(PLACE_SLACK)).max(0);
                let turn = (apart(own, anchor.3) - i32::from(TURN_SLACK)).max(0);
                (weight - 4 * place - 2 * turn).max(0)
            };
            pairs.iter().map(vote).sum()
        };
        let anchor = |first| {
            pairs
                .iter()
                .skip(first)
                .step_by(ANCHORS)
                .max_by_key(|p| p.0)
        };
        (0..ANCHORS).filter_map(anchor).map(support).max().unwrap() as u32
    }

    #[test]
    fn every_path_gives_the_naive_score() {
        let templates = [(1, 1), (1, 2), (2, 1)].map(|(finger, impression)| {
            Template::from_minutiae(&Finger::new(finger).print(impression).minutiae, 500.0).unwrap()
        });
        let model = crate::Engine::embedded().models().geometry();
        let probe = &*templates[0].geometry(model);
        let sieve = Sieve::new(probe);
        let coarse_scores = templates.each_ref().map(|template| {
            let codes = codes_of(&template.geometry(model), GEOMETRY_CODES);
            let expected = naive(probe, &sieve, &codes);
            for (path, level) in levels() {
                let got = vectorised!(level, simd => coarse_score(simd, &sieve, &codes));
                assert_eq!(got, expected, "{path}");
            }
            expected
        });
        assert!(coarse_scores[0] > coarse_scores[1] && coarse_scores[1] > 2 * coarse_scores[2]);
    }

    #[test]
    fn no_likeness_overflows_a_byte() {
        for value in [1, 7, -63] {
            let total: u32 = sizes(&[value; WIDTH]).into_iter().map(u32::from).sum();
            assert_eq!(total, 255);
        }
    }
}
