//! What a pairing says about each minutia: the features that the judge's encoder reads.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::pairing::{Pair, Pairing};
use super::points::Point;
use super::seeds::Seeds;
use super::side::Side;
use crate::geometry::PoseBlock;
use crate::nn::features;
use crate::simd::lanes::rough_ln;
use crate::simd::{LANES, Lanes};

/// The first features. The very first says whether the minutia has a mate, and if not, all are zero.
pub(crate) const PAIR_FEATURES: usize = PairFeatures::COUNT;
pub(crate) const MINUTIA_FEATURES: usize = PairFeatures::COUNT + PlaceFeatures::COUNT;
/// The other print's minutiae within this many pixels are a minutia's surroundings.
const SURROUNDINGS: f32 = 75.0;
/// The nearness of the nearest of them, times this, less 1, is how far it lies in the overlap.
const OVERLAP_SHARPNESS: f32 = 3.0;
/// A pull of this many pixels to one side is a usual one.
const USUAL_PULL: f32 = 15.0;

/// Features are cut off at these, so that one odd minutia cannot decide.
const MAX_MISFIT: f32 = 9.0;
const MAX_SQUARED_TURN: f32 = 0.2;
const MAX_SQUARED_SINE: f32 = 0.5;
const MAX_ALIGNMENT: f32 = 1.5;
const MAX_NEIGHBOURS: f32 = 20.0;
const MAX_CLOSE_NEIGHBOURS: f32 = 4.0;
/// Added before a logarithm or a division.
const VARIANCE_FLOOR: f32 = 5.0;
const NEIGHBOURS_FLOOR: f32 = 0.1;
const CLOSE_FLOOR: f32 = 0.05;
const PULL_FLOOR: f32 = 1e-3;

features! {
    /// Of a minutia's pair. One that has no mate gets zeros in their place.
    struct PairFeatures {
        is_paired => (1.0, 0.0),
        mate_weight => (2.0, -1.0),
        cosine => (4.0, -2.0),
        /// How far the cosine lies below the best of either minutia.
        behind_rivals => (2.0, 0.0),
        /// From where the warp put it, in deviations.
        distance => (1.0, -1.2),
        turn => (8.0, -1.0),
        log_variance => (1.0, -3.0),
        crowding => (1.0, -1.0),
    }
}

features! {
    /// Of a minutia itself, and of the other print's minutiae around the place where it falls.
    struct PlaceFeatures {
        best_cosine => (6.0, -2.5),
        sameness => (6.0, -2.5),
        paired_share => (3.0, -1.0),
        /// Whether the closest point the same way, or the opposite way.
        alignment => (2.0, 0.0),
        weight => (2.0, -1.0),
        root_neighbours => (1.0, -2.0),
        neighbour_weight => (3.0, -1.5),
        /// Neighbours that all lie to one side show that the other print ends here.
        lopsidedness => (1.0, -1.5),
        root_close_neighbours => (2.0, -1.5),
        /// The sine of the angle at which the two prints' ridges cross.
        crossing => (5.0, -1.0),
        nearest_distance => (4.0, -1.0),
        crowding => (2.0, -1.0),
    }
}

/// The encoder's inputs for sixteen minutiae.
#[derive(Clone, Copy)]
pub(crate) struct BlockFeatures<S: Simd> {
    pub inputs: [f32x16<S>; MINUTIA_FEATURES],
    /// How far each lies in the part that both prints show, from 0 to 1.
    pub overlap: f32x16<S>,
}

/// The features of every block of both sides.
#[simd]
pub(crate) fn minutia_features<S: Simd>(
    simd: S,
    sides: [&Side; 2],
    seeds: &Seeds<S>,
    pairing: &Pairing<S>,
) -> Vec<BlockFeatures<S>> {
    let [a, b] = sides.map(|side| &side.points);
    let mut carried = a.blocks.clone();
    for (block, warped) in carried.iter_mut().zip(&pairing.warp.blocks) {
        let (x, y) = warped.headings();
        (block.x, block.y) = (Lanes(*warped.x[0]), Lanes(*warped.y[0]));
        (block.heading_x, block.heading_y) = (Lanes(*x), Lanes(*y));
    }
    let blocks = [&carried, &b.blocks];
    let mut all = Vec::with_capacity(a.blocks.len() + b.blocks.len());
    for (own, other) in [(0, 1), (1, 0)] {
        let others = Others {
            blocks: blocks[other],
            points: &sides[other].points.list,
            taken: &pairing.taken[other],
        };
        for (index, block) in blocks[own].iter().enumerate() {
            let best_cosine = match own {
                0 => f32x16::from_slice(simd, &seeds.peaks.rows[index * LANES..][..LANES]),
                _ => seeds.peaks.columns[index][0],
            };
            all.push(place_features(
                simd,
                (sides[own], index),
                block,
                best_cosine,
                &others,
            ));
        }
    }
    for pair in &pairing.pairs {
        let ends = [
            (pair.a, b.list[pair.b]),
            (carried.len() * LANES + pair.b, a.list[pair.a]),
        ];
        let features = pair_features(pair, sides, seeds);
        for (index, mate) in ends {
            let inputs = PairFeatures {
                mate_weight: mate.weight,
                ..features
            }
            .inputs();
            for (lanes, input) in all[index / LANES].inputs.iter_mut().zip(inputs) {
                lanes[index % LANES] = input;
            }
        }
    }
    all
}

/// All but the mate's weight, which differs between the pair's two ends.
#[inline(always)]
fn pair_features<S: Simd>(pair: &Pair, [a, b]: [&Side; 2], seeds: &Seeds<S>) -> PairFeatures {
    let rivals = seeds.peaks.rows[pair.a] + seeds.peaks.columns[pair.b / LANES][0][pair.b % LANES];
    PairFeatures {
        is_paired: 1.0,
        mate_weight: 0.0,
        cosine: pair.cosine,
        behind_rivals: rivals - 2.0 * pair.cosine,
        distance: pair.misfit.min(MAX_MISFIT).sqrt(),
        turn: pair.turn.min(MAX_SQUARED_TURN).sqrt(),
        log_variance: rough_ln(pair.variance + VARIANCE_FLOOR),
        crowding: a.points.list[pair.a].crowding + b.points.list[pair.b].crowding,
    }
}

/// The other print's minutiae in the common frame, and which of them have mates.
struct Others<'a> {
    blocks: &'a [PoseBlock],
    points: &'a [Point],
    taken: &'a [bool],
}

/// Of block `index` of `side`, which lies at `own` in the common frame.
#[simd]
fn place_features<S: Simd>(
    simd: S,
    (side, index): (&Side, usize),
    own: &PoseBlock,
    best_cosine: f32x16<S>,
    others: &Others,
) -> BlockFeatures<S> {
    let (x, y) = (own.x.load(simd), own.y.load(simd));
    let (heading_x, heading_y) = (own.heading_x.load(simd), own.heading_y.load(simd));
    let zero = f32x16::splat(simd, 0.0);
    let [mut all, mut real, mut pull_x, mut pull_y] = [zero; 4];
    let [mut paired, mut close, mut across, mut along, mut nearest] = [zero; 5];
    for (index, (point, &is_taken)) in others.points.iter().zip(others.taken).enumerate() {
        let (other, lane) = (&others.blocks[index / LANES], index % LANES);
        let (dx, dy) = (x - other.x.0[lane], y - other.y.0[lane]);
        let near = ((dx * dx + dy * dy) * -SURROUNDINGS.powi(-2) + 1.0).max(0.0);
        let cosine = heading_x * other.heading_x.0[lane] + heading_y * other.heading_y.0[lane];
        let very_near = (near * near) * (near * near);
        let very_near = very_near * very_near;
        all += near;
        real += near * point.weight;
        pull_x += near * dx;
        pull_y += near * dy;
        close += very_near;
        across += very_near * (-cosine * cosine + 1.0).max(0.0).min(MAX_SQUARED_SINE);
        along += very_near * very_near * cosine;
        paired += near * f32::from(is_taken);
        nearest = nearest.max(near);
    }
    let features = PlaceFeatures {
        best_cosine,
        sameness: side.sameness[index].load(simd),
        paired_share: paired / (all + NEIGHBOURS_FLOOR),
        alignment: along.max(-MAX_ALIGNMENT).min(MAX_ALIGNMENT),
        weight: side.points.weights[index].load(simd),
        root_neighbours: all.min(MAX_NEIGHBOURS).sqrt(),
        neighbour_weight: real / (all + NEIGHBOURS_FLOOR),
        lopsidedness: (pull_x * pull_x + pull_y * pull_y).sqrt() / (all + PULL_FLOOR) / USUAL_PULL,
        root_close_neighbours: close.min(MAX_CLOSE_NEIGHBOURS).sqrt(),
        crossing: (across / (close + CLOSE_FLOOR)).sqrt(),
        nearest_distance: (-nearest + 1.0).sqrt(),
        crowding: side.points.crowding[index].load(simd),
    };
    let mut inputs = [zero; MINUTIA_FEATURES];
    inputs[PairFeatures::COUNT..].copy_from_slice(&features.inputs());
    BlockFeatures {
        inputs,
        overlap: (nearest * OVERLAP_SHARPNESS - 1.0).max(0.0).min(1.0),
    }
}
