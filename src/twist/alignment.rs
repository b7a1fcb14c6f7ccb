//! The turn and shift between two sets of minutiae.
//!
//! Pairs of minutiae with like neighbours each propose a motion. A proposal pairs up the rest, is
//! refitted to those pairs, and is judged by how well they and their neighbours agree.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::points::{Points, agreement, likeness};
use crate::error::Result;
use crate::geometry::{Angle, Minutia, RigidMotion};
use crate::simd::{LANES, vectorised};

/// How many of the likest pairs propose a motion.
const PROPOSALS: usize = 20;
/// How often each proposal is refitted, and how often more the best is.
const ROUNDS: usize = 2;
const FINAL_ROUNDS: usize = 3;
/// Minutiae pair within this many pixels, plus a share of their distance from the motion's pivot,
/// because skin stretches.
const PAIR_PIXELS: f32 = 10.0;
const PAIR_SHARE: f32 = 0.08;
/// In the fit, a direction weighs as much as a position this far from the pivot.
const DIRECTION_LEVER: f32 = 25.0;
/// A pair weighs the neighbours that it shares, plus this.
const LONE_PAIR: f32 = 0.1;
/// One pair always fits, so it shows nothing.
const FEWEST_PAIRS: usize = 2;

/// The rigid motion that brings a probe's minutiae onto a reference's.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    /// The turn, counter-clockwise, about the probe's origin.
    pub rotation: Angle,
    /// The reference's resolution over the probe's.
    pub scale: f32,
    /// The shift after turning and scaling, in the reference's pixels, right and down.
    pub shift: (f32, f32),
    /// The minutiae that coincide, as places in the probe's and in the reference's list.
    pub pairs: Vec<(usize, usize)>,
    /// How strongly the minutiae bear the motion out: the neighbours that the pairs share, per
    /// minutia. Different fingers seldom reach 0.4; two good prints of one finger pass 1.
    pub support: f32,
}

impl Alignment {
    /// The best motion at any angle, or `None` if no two pairs of minutiae agree on one.
    ///
    /// Prints of different fingers get one too, with little [`support`](Self::support).
    pub fn estimate(
        probe: &[Minutia],
        probe_dpi: f32,
        reference: &[Minutia],
        reference_dpi: f32,
    ) -> Result<Option<Self>> {
        let probe = Points::new(probe, probe_dpi)?;
        Ok(Self::between(
            &probe,
            &Points::new(reference, reference_dpi)?,
        ))
    }

    pub(super) fn between(probe: &Points, reference: &Points) -> Option<Self> {
        if probe.points.len().min(reference.points.len()) < FEWEST_PAIRS {
            return None;
        }
        let Fit {
            motion,
            pairs,
            support,
        } = vectorised!(simd => best_fit(simd, probe, reference))?;
        let shift = motion.shift() / reference.scale;
        let places = |pair: &Pair| (probe.indices[pair.probe], reference.indices[pair.reference]);
        let counts = (probe.points.len() * reference.points.len()) as f32;
        Some(Self {
            rotation: motion.rotation(),
            scale: probe.scale / reference.scale,
            shift: (shift.re, shift.im),
            pairs: pairs.iter().map(places).collect(),
            support: support / counts.sqrt(),
        })
    }

    /// A minutia of the probe, where it falls on the reference.
    pub fn apply(&self, minutia: &Minutia) -> Minutia {
        let (x, y) = (self.rotation).turn(minutia.x * self.scale, minutia.y * self.scale);
        Minutia {
            x: x + self.shift.0,
            y: y + self.shift.1,
            direction: minutia.direction + self.rotation,
            ..*minutia
        }
    }
}

#[derive(Clone, Copy)]
struct Pair {
    probe: usize,
    reference: usize,
    weight: f32,
}

struct Fit {
    motion: RigidMotion,
    pairs: Vec<Pair>,
    support: f32,
}

fn fitted(pairs: &[Pair], probe: &Points, reference: &Points) -> RigidMotion {
    let ends = |pair: &Pair| [probe.points[pair.probe], reference.points[pair.reference]];
    RigidMotion::fitted(
        pairs.iter().map(|pair| (ends(pair), pair.weight)),
        DIRECTION_LEVER,
    )
}

#[simd]
fn best_fit<S: Simd>(simd: S, probe: &Points, reference: &Points) -> Option<Fit> {
    let (table, stride) = (
        likeness(simd, probe, reference),
        reference.blocks.len() * LANES,
    );
    let refine = |mut pairs: Vec<Pair>, rounds: usize| {
        for _ in 0..rounds {
            pairs = pair_up(simd, &fitted(&pairs, probe, reference), probe, reference);
            if pairs.len() < FEWEST_PAIRS {
                return None;
            }
            for pair in &mut pairs {
                pair.weight *= table[pair.probe * stride + pair.reference] + LONE_PAIR;
            }
        }
        Some(Fit {
            motion: fitted(&pairs, probe, reference),
            support: pairs.iter().map(|pair| pair.weight).sum(),
            pairs,
        })
    };
    let mut best: Option<Fit> = None;
    for proposal in likest(&table, stride) {
        let is_proposal =
            |pair: &Pair| (pair.probe, pair.reference) == (proposal.probe, proposal.reference);
        if best
            .as_ref()
            .is_some_and(|best| best.pairs.iter().any(is_proposal))
        {
            continue;
        }
        let to_beat = best.as_ref().map_or(0.0, |best| best.support);
        best = refine(vec![proposal], ROUNDS)
            .filter(|fit| fit.support > to_beat)
            .or(best);
    }
    refine(best?.pairs, FINAL_ROUNDS)
}

/// The [`PROPOSALS`] largest entries of the table, largest first.
fn likest(table: &[f32], stride: usize) -> Vec<Pair> {
    let mut best: Vec<Pair> = Vec::with_capacity(PROPOSALS + 1);
    let mut least = 0.0;
    for (index, &weight) in table.iter().enumerate() {
        if weight > least {
            let pair = Pair {
                probe: index / stride,
                reference: index % stride,
                weight,
            };
            best.insert(best.partition_point(|other| other.weight >= weight), pair);
            best.truncate(PROPOSALS);
            least = best.get(PROPOSALS - 1).map_or(0.0, |last| last.weight);
        }
    }
    best
}

/// The pairs that coincide under `motion`, one to one, weighted by their agreement.
#[simd]
fn pair_up<S: Simd>(
    simd: S,
    motion: &RigidMotion,
    probe: &Points,
    reference: &Points,
) -> Vec<Pair> {
    let zero = f32x16::splat(simd, 0.0);
    // For each point of the reference: its best agreement so far, and with which of the probe.
    let mut best = vec![(zero, zero); reference.blocks.len()];
    for (index, point) in probe.points.iter().enumerate() {
        let reach = (point.at - motion.from).norm_sqr().sqrt();
        let (moved, index) = (motion.apply(point), f32x16::splat(simd, index as f32));
        for (block, (weight, partner)) in reference.blocks.iter().zip(&mut best) {
            let agreement = agreement(simd, block, &moved, PAIR_PIXELS + PAIR_SHARE * reach);
            let is_better = agreement.simd_gt(*weight);
            *partner = is_better.select(index, *partner);
            *weight = is_better.select(agreement, *weight);
        }
    }
    let mut by_probe: Vec<Option<Pair>> = vec![None; probe.points.len()];
    for reference in 0..reference.points.len() {
        let (weights, partners) = &best[reference / LANES];
        let (weight, probe) = (
            weights[reference % LANES],
            partners[reference % LANES] as usize,
        );
        if weight > by_probe[probe].map_or(0.0, |rival| rival.weight) {
            by_probe[probe] = Some(Pair {
                probe,
                reference,
                weight,
            });
        }
    }
    by_probe.into_iter().flatten().collect()
}
