//! Finding where a touch lies on a finger's mosaics, and judging each such place.

use std::borrow::Borrow;

use num_complex::Complex32;

use super::judge::{Place, RidgeJudge};
use super::keypoints::{KeypointModel, ProbeKeypoints};
use super::mosaic::{Mosaic, Piece};
use super::picture::Picture;
use super::refine::{Fit, Sheet};
use super::seeds::seeds;
use crate::geometry::Pose;

/// So many seeds are refined, and so many of those judged: by their correlation over the usual one,
/// with their support counting this much.
const SEEDS: usize = 7;
const JUDGED: usize = 3;
const USUAL_CORRELATION: f32 = 0.5;
const SUPPORT_WEIGHT: f32 = 4.0;
/// A block is judged from this overlap on.
const LEAST_OVERLAP: f32 = 0.4;
/// One patch counts no more than this against a place, since a crease or a slip can spoil it.
const WORST_LOGIT: f32 = -2.5;
/// The other half of the blocks is judged too if the first half gives this much evidence.
const PROMISING: f32 = 0.0;
/// Two points may be one pixel of the sensor, or on one of its columns or rows, within so many
/// pixels and this sine of a turn.
const SAME_LINE: f32 = 2.5;
const SAME_AXIS: f32 = 0.14;

/// The networks that place a touch.
#[derive(Clone, Copy)]
pub(crate) struct Placer<'a> {
    pub keypoints: &'a KeypointModel,
    pub judge: &'a RidgeJudge,
}

impl Placer<'_> {
    pub fn ids(&self) -> [u32; 2] {
        [self.keypoints.id(), self.judge.id()]
    }
}

/// A picture, made ready to be placed.
pub(crate) struct Probe<P = Picture> {
    picture: P,
    pub sheet: Sheet,
    keypoints: ProbeKeypoints,
}

/// One way that a probe may lie.
#[derive(Clone)]
pub(crate) struct Placement {
    pub mosaic: usize,
    pub support: f32,
    pub fit: Fit,
    /// The judge's, each standing for so many blocks.
    pub logits: Vec<[f32; 2]>,
    pub blocks_a_logit: f32,
    /// The share of them that were wary.
    pub wary_share: f32,
}

impl Placement {
    /// The sum over all blocks of what `worth` makes of their strict logits, and of the lenient.
    pub fn total(&self, worth: impl Fn(f32) -> f32) -> [f32; 2] {
        [0, 1].map(|kind| {
            self.blocks_a_logit
                * self
                    .logits
                    .iter()
                    .map(|logits| worth(logits[kind]))
                    .sum::<f32>()
        })
    }

    pub fn evidence(&self) -> f32 {
        let [strict, lenient] = self.total(|logit| logit.max(WORST_LOGIT));
        strict.max(lenient)
    }
}

impl<P: Borrow<Picture>> Probe<P> {
    pub fn new(picture: P, model: &KeypointModel) -> Self {
        let map = &picture.borrow().map;
        Self {
            sheet: Sheet::new(map),
            keypoints: model.sparse(map),
            picture,
        }
    }

    pub fn picture(&self) -> &Picture {
        self.picture.borrow()
    }

    pub fn into_picture(self) -> P {
        self.picture
    }

    /// The likeliest placements, those with the most evidence first.
    pub fn place(&self, mosaics: &[Mosaic], judge: &RidgeJudge) -> Vec<Placement> {
        let mut placements = self.refined(mosaics);
        placements.truncate(JUDGED);
        for placement in &mut placements {
            self.judge(placement, &mosaics[placement.mosaic], judge);
        }
        placements.sort_by(|a, b| b.evidence().total_cmp(&a.evidence()));
        placements
    }

    /// Not yet judged, the most promising first.
    pub fn refined(&self, mosaics: &[Mosaic]) -> Vec<Placement> {
        let seeds = seeds(&self.keypoints, mosaics, SEEDS);
        let mut placements = Vec::from_iter(seeds.into_iter().map(|seed| Placement {
            mosaic: seed.mosaic,
            support: seed.support,
            fit: self.sheet.fit(&mosaics[seed.mosaic], &seed.links),
            logits: Vec::new(),
            blocks_a_logit: 0.0,
            wary_share: 0.0,
        }));
        let promise = |placement: &Placement| {
            placement.fit.correlation_over(USUAL_CORRELATION) + SUPPORT_WEIGHT * placement.support
        };
        placements.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        placements
    }

    pub fn judge(&self, placement: &mut Placement, mosaic: &Mosaic, judge: &RidgeJudge) {
        let mut wary = 0;
        for (is_even, blocks_a_logit) in [(true, 2.0), (false, 1.0)] {
            let places = self.places(&placement.fit, mosaic, is_even);
            wary += places.iter().filter(|place| place.is_wary).count();
            placement
                .logits
                .extend(judge.logits((&self.picture().map, mosaic), &places));
            placement.blocks_a_logit = blocks_a_logit;
            if placement.evidence() < PROMISING {
                break;
            }
        }
        placement.wary_share = wary as f32 / placement.logits.len().max(1) as f32;
    }

    /// The blocks of one colour that overlap `mosaic`. The two colours head opposite ways, so that
    /// the judge's errors differ more.
    pub fn places(&self, fit: &Fit, mosaic: &Mosaic, is_even: bool) -> Vec<Place> {
        let is_parallel =
            |piece: &&Piece| (piece.warp.turn * fit.warp.turn.conj()).im.abs() < SAME_AXIS;
        let parallel = Vec::from_iter(
            mosaic
                .pieces
                .iter()
                .map(|piece| &**piece)
                .filter(is_parallel),
        );
        let blocks = self.sheet.blocks.iter().zip(&fit.agreements);
        let judged = blocks.filter(|(block, agreement)| {
            block.is_even == is_even && agreement.overlap >= LEAST_OVERLAP
        });
        let place = |Pose { at, heading }| {
            let (to, on_sensor) = (fit.warp.carry(at), self.picture().origin + at);
            let is_wary = parallel
                .iter()
                .any(|piece| shares_line(piece, to, on_sensor));
            Place::new(
                &Pose {
                    at,
                    heading: if is_even { heading } else { -heading },
                },
                &fit.warp,
                is_wary,
            )
        };
        judged.map(|(block, _)| place(block.pose)).collect()
    }
}

/// Whether `piece` saw the mosaic's point `to` with the column or the row of `on_sensor`.
fn shares_line(piece: &Piece, to: Complex32, on_sensor: Complex32) -> bool {
    piece.covers(to) && {
        let apart = piece.touch.picture.origin + piece.warp.back(to) - on_sensor;
        apart.re.abs().min(apart.im.abs()) < SAME_LINE
    }
}
