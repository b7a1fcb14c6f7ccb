//! What a pairing says about each minutia: the evidence that the judge weighs.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::lanes::{LANES, Lanes, rough_ln};
use super::pairing::{Pair, Pairing};
use super::points::Block;
use super::seeds::Seeds;
use super::side::Side;

/// Facts about one minutia: of its pair (zero if it has none), its descriptor and its surroundings.
pub(super) const FACTS: usize = PAIR_FACTS + DESCRIPTOR_FACTS + 10;
const DESCRIPTOR_FACTS: usize = 2;
const PAIR_FACTS: usize = 8;
/// The other print's minutiae within this many pixels are a minutia's surroundings.
const SURROUNDINGS: f32 = 75.0;

/// The evidence of sixteen minutiae.
#[derive(Clone, Copy)]
pub(super) struct Testimony<S: Simd> {
    pub facts: [f32x16<S>; FACTS],
    /// How far each lies in the part that both prints show, from 0 to 1.
    pub shares: f32x16<S>,
}

/// The testimony of every block of both sides.
#[simd]
pub(super) fn testimonies<S: Simd>(
    simd: S,
    sides: [&Side; 2],
    seeds: &Seeds<S>,
    pairing: &Pairing<S>,
) -> Vec<Testimony<S>> {
    let [a, b] = sides.map(|side| &side.points);
    let mut carried = a.blocks.clone();
    for (block, warped) in carried.iter_mut().zip(&pairing.warp.blocks) {
        let (x, y) = warped.headings();
        (block.x, block.y) = (Lanes(*warped.x[0]), Lanes(*warped.y[0]));
        (block.heading_x, block.heading_y) = (Lanes(*x), Lanes(*y));
    }
    let mut all = Vec::with_capacity(a.blocks.len() + b.blocks.len());
    for (side, blocks) in [[&carried, &b.blocks], [&b.blocks, &carried]]
        .into_iter()
        .enumerate()
    {
        let taken = &pairing.taken[1 - side][..sides[1 - side].points.len()];
        for (index, block) in blocks[0].iter().enumerate() {
            let mut testimony = surroundings(simd, block, blocks[1], taken);
            let best = match side {
                0 => f32x16::from_slice(simd, &seeds.peaks.rows[index * LANES..][..LANES]),
                _ => seeds.peaks.columns[index][0],
            };
            testimony.facts[PAIR_FACTS] = best * 6.0 - 2.5;
            testimony.facts[PAIR_FACTS + 1] = sides[side].sameness[index].load(simd) * 6.0 - 2.5;
            all.push(testimony);
        }
    }
    for pair in &pairing.pairs {
        let mut facts = pair_facts(pair, sides, seeds);
        let ends = [
            (pair.a, b.list[pair.b]),
            (carried.len() * LANES + pair.b, a.list[pair.a]),
        ];
        for (index, mate) in ends {
            facts[1] = 2.0 * mate.weight - 1.0;
            for (lanes, fact) in all[index / LANES].facts.iter_mut().zip(facts) {
                lanes[index % LANES] = fact;
            }
        }
    }
    all
}

/// Each fact is scaled to about ±1. The second is left for the mate's weight.
#[inline(always)]
fn pair_facts<S: Simd>(pair: &Pair, [a, b]: [&Side; 2], seeds: &Seeds<S>) -> [f32; PAIR_FACTS] {
    let crowding = a.points.list[pair.a].crowding + b.points.list[pair.b].crowding;
    let rivals = seeds.peaks.rows[pair.a] + seeds.peaks.columns[pair.b / LANES][0][pair.b % LANES];
    [
        1.0,
        0.0,
        4.0 * pair.cosine - 2.0,
        2.0 * rivals - 4.0 * pair.cosine,
        pair.misfit.min(9.0).sqrt() - 1.2,
        8.0 * pair.turn.min(0.2).sqrt() - 1.0,
        rough_ln(pair.variance + 5.0) - 3.0,
        crowding - 1.0,
    ]
}

/// How the minutiae of `others`, of which the `taken` have mates, lie around each of `own`.
#[simd]
fn surroundings<S: Simd>(simd: S, own: &Block, others: &[Block], taken: &[bool]) -> Testimony<S> {
    let (x, y) = (own.x.load(simd), own.y.load(simd));
    let (heading_x, heading_y) = (own.heading_x.load(simd), own.heading_y.load(simd));
    let zero = f32x16::splat(simd, 0.0);
    let [mut all, mut real, mut pull_x, mut pull_y] = [zero; 4];
    let [mut paired, mut close, mut across, mut along, mut nearest] = [zero; 5];
    for (index, &is_taken) in taken.iter().enumerate() {
        let (other, lane) = (&others[index / LANES], index % LANES);
        let (dx, dy) = (x - other.x.0[lane], y - other.y.0[lane]);
        let near = ((dx * dx + dy * dy) * -SURROUNDINGS.powi(-2) + 1.0).max(0.0);
        let cosine = heading_x * other.heading_x.0[lane] + heading_y * other.heading_y.0[lane];
        let very_near = (near * near) * (near * near);
        let very_near = very_near * very_near;
        all += near;
        real += near * other.weight.0[lane];
        pull_x += near * dx;
        pull_y += near * dy;
        close += very_near;
        across += very_near * (-cosine * cosine + 1.0).max(0.0).min(0.5);
        along += very_near * very_near * cosine;
        paired += near * f32::from(is_taken);
        nearest = nearest.max(near);
    }
    // Neighbours that all lie to one side show that the other print ends here.
    let lopsided = (pull_x * pull_x + pull_y * pull_y).sqrt() / (all + 1e-3);
    let mut facts = [zero; FACTS];
    facts[PAIR_FACTS + DESCRIPTOR_FACTS..].copy_from_slice(&[
        paired / (all + 0.1) * 3.0 - 1.0,
        along.max(-1.5).min(1.5) * 2.0,
        own.weight.load(simd) * 2.0 - 1.0,
        all.min(20.0).sqrt() - 2.0,
        real / (all + 0.1) * 3.0 - 1.5,
        lopsided / 15.0 - 1.5,
        close.min(4.0).sqrt() * 2.0 - 1.5,
        (across / (close + 0.05)).sqrt() * 5.0 - 1.0,
        (-nearest + 1.0).sqrt() * 4.0 - 1.0,
        own.crowding.load(simd) * 2.0 - 1.0,
    ]);

    Testimony {
        facts,
        shares: (nearest * 3.0 - 1.0).max(0.0).min(1.0),
    }
}
