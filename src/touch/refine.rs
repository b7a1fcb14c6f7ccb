//! Bending a touch onto other ridges until the two are in phase.

use num_complex::Complex32;

use super::banded::Banded;
use super::blocks::{Agreement, BLOCK, Block, GRID, Samples};
use super::ridge_map::RidgeMap;
use super::warp::{Mesh, Stress, Warp, carried_frame};
use crate::geometry::{Pose, RigidMotion};
use crate::image::plane::ramp;
use crate::image::{Frame, Grid};

/// A link's heading counts like a step of this many pixels.
pub(super) const LEVER: f32 = 12.0;
/// How far a link's ends are usually off, in pixels along their ridge and across it.
const LINK_ERRORS: [f32; 2] = [4.0, 2.0];
/// How far a block that is in phase is usually off.
const BLOCK_ERROR: f32 = 0.8;
/// A block's say grows as its correlation goes through this range.
const SAY: (f32, f32) = (-0.35, 0.9);
/// Blocks join from the links outward, so that none starts a ridge off: those this near at first,
/// and so many pixels more in each round.
const FIRST_REACH: f32 = 22.0;
const GROWTH: f32 = 14.0;
/// Rounds go on for so long after the last block has joined, up to so many in all.
const SETTLING_ROUNDS: usize = 2;
const MAX_ROUNDS: usize = 10;

/// A pose of a touch, the pose that it is taken for, and how much that counts.
pub(crate) type Link = ([Pose; 2], f32);

/// Ridges that can be sampled.
pub(crate) trait Skin {
    fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]);
}

impl Skin for RidgeMap {
    fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]) {
        self.wave.sample(grid, frame, out);
    }
}

/// A touch as something to bend.
pub(crate) struct Sheet {
    pub blocks: Vec<Block>,
    mesh: Mesh,
    stiffness: Banded,
}

/// How a sheet lies on other ridges.
#[derive(Clone)]
pub(crate) struct Fit {
    pub warp: Warp,
    /// For each block.
    pub agreements: Vec<Agreement>,
    pub stress: Stress,
}

impl Sheet {
    pub fn new(map: &RidgeMap) -> Self {
        let mesh = Mesh::over(map.wave.size);
        Self {
            blocks: Block::all_of(map),
            mesh,
            stiffness: mesh.stiffness(),
        }
    }

    /// In blocks.
    pub fn area(&self) -> f32 {
        self.blocks.iter().map(Block::fullness).sum()
    }

    /// Starts from `links`, of which there is at least one.
    pub fn fit(&self, skin: &impl Skin, links: &[Link]) -> Fit {
        let motion = RigidMotion::fitted(links.iter().copied(), LEVER);
        let mut equations = self.stiffness.clone();
        for ([from, to], _) in links {
            let step = motion.from + (to.at - motion.to) * motion.turn.conj() - from.at;
            self.pull(
                &mut equations,
                from,
                step,
                LINK_ERRORS.map(|error| error.powi(-2)),
            );
        }
        let mut moves = equations.solve();
        let joins = Vec::from_iter(self.blocks.iter().map(|block| joining_round(block, links)));
        let (mut round, mut last_round) = (0, MAX_ROUNDS);
        loop {
            let warp = Warp::moved(self.mesh, &moves, &motion);
            let agreements = Vec::from_iter(
                self.blocks
                    .iter()
                    .map(|block| agreement(block, |at| warp.carry(at), skin)),
            );
            if round == 0 {
                let overlapping = joins
                    .iter()
                    .zip(&agreements)
                    .filter(|(_, agreement)| agreement.overlap > 0.0);
                last_round = last_round.min(
                    overlapping.map(|(join, _)| *join).max().unwrap_or(0) + 1 + SETTLING_ROUNDS,
                );
            }
            if round == last_round {
                return Fit {
                    warp,
                    agreements,
                    stress: self.mesh.stress(&moves),
                };
            }
            let mut equations = self.stiffness.clone();
            for ((block, agreement), &join) in self.blocks.iter().zip(agreements).zip(&joins) {
                let say =
                    agreement.overlap * (ramp(SAY, agreement.correlation) / BLOCK_ERROR).powi(2);
                if join <= round && say > 0.0 {
                    let step = self.move_at(&moves, block.pose.at)
                        + block.pose.heading * Complex32::new(agreement.step[0], agreement.step[1]);
                    self.pull(
                        &mut equations,
                        &block.pose,
                        step,
                        block.certainty().map(|own| own * say),
                    );
                }
            }
            (moves, round) = (equations.solve(), round + 1);
        }
    }

    /// The mean correlation of some of its blocks with `skin`, if it lies unbent at `shift`.
    pub fn correlation_at(&self, skin: &impl Skin, shift: Complex32) -> f32 {
        const BLOCKS: usize = 24;
        let blocks = self.blocks.iter().step_by((self.blocks.len() / BLOCKS) | 1);
        let correlation = |block| agreement(block, |at| at + shift, skin).correlation;
        blocks.clone().map(correlation).sum::<f32>() / blocks.len().max(1) as f32
    }

    fn move_at(&self, moves: &[f32], at: Complex32) -> Complex32 {
        let shares = self.mesh.around(at).0.into_iter();
        shares
            .map(|(node, share)| Complex32::new(moves[2 * node], moves[2 * node + 1]) * share)
            .sum()
    }

    /// Asks that `pose` move by `step`, with a weight along its heading and one across.
    fn pull(&self, equations: &mut Banded, pose: &Pose, step: Complex32, weights: [f32; 2]) {
        let shares = self.mesh.around(pose.at).0;
        for (axis, weight) in [pose.heading, pose.heading * Complex32::I]
            .into_iter()
            .zip(weights)
        {
            let terms = shares.map(|(node, share)| {
                [(2 * node, share * axis.re), (2 * node + 1, share * axis.im)]
            });
            equations.add(terms.as_flattened(), (step * axis.conj()).re, weight);
        }
    }
}

fn joining_round(block: &Block, links: &[Link]) -> usize {
    let squares = links
        .iter()
        .map(|([from, _], _)| (from.at - block.pose.at).norm_sqr());
    ((squares.fold(f32::MAX, f32::min).sqrt() - FIRST_REACH) / GROWTH).ceil() as usize
}

fn agreement(block: &Block, carry: impl Fn(Complex32) -> Complex32, skin: &impl Skin) -> Agreement {
    let mut samples: Samples = [0.0; _];
    skin.sample(
        &GRID,
        &carried_frame(&block.pose, BLOCK / 2.0, carry),
        &mut samples,
    );
    block.against(&samples)
}

impl Fit {
    /// In blocks.
    pub fn overlap(&self) -> f32 {
        self.agreements
            .iter()
            .map(|agreement| agreement.overlap)
            .sum()
    }

    /// The sum of the blocks' correlations, each less `usual`.
    pub fn correlation_over(&self, usual: f32) -> f32 {
        self.agreements
            .iter()
            .map(|block| block.overlap * (block.correlation - usual))
            .sum()
    }
}
