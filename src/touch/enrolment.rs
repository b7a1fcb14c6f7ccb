//! A finger's touches, and which of them are stitched together.

use std::borrow::Borrow;
use std::sync::Arc;

use super::mosaic::{Enrolled, Mosaic, Piece};
use super::picture::Picture;
use super::probe::{Placement, Placer, Probe};
use super::refine::Sheet;
use super::warp::{Mesh, Warp};
use crate::error::{Result, check_limit};

/// A touch is stitched to a mosaic from this much evidence on.
const STITCH_EVIDENCE: f32 = 15.0;

/// The mark that a finger leaves on the sensor has less than this share of its contrast.
const MARK_CONTRAST: f32 = 0.15;
/// The most touches that a finger holds.
pub const MAX_TOUCHES: usize = 128;
/// The most that the squares of their diagonals may sum to: twelve prints of 500 by 500 pixels.
const MAX_BULK: usize = 6_000_000;

#[derive(Clone, Default)]
pub(crate) struct Enrolment {
    /// The images' pixels are taken to be this many times as fine as they state.
    pub zoom: Option<f32>,
    /// No two are known to overlap.
    pub mosaics: Vec<Mosaic>,
}

impl Borrow<Picture> for Arc<Enrolled> {
    fn borrow(&self) -> &Picture {
        &self.picture
    }
}

/// The best of `placements` on each mosaic that the probe surely lies on.
pub(crate) fn sure(placements: &[Placement]) -> Vec<&Placement> {
    let mut sure: Vec<&Placement> = Vec::new();
    for placement in placements
        .iter()
        .filter(|placement| placement.evidence() >= STITCH_EVIDENCE)
    {
        if sure.iter().all(|other| other.mosaic != placement.mosaic) {
            sure.push(placement);
        }
    }
    sure
}

/// Refuses touches of these `sizes` if they are more than a finger holds.
pub(crate) fn check_room(sizes: impl Iterator<Item = (usize, usize)> + Clone) -> Result<()> {
    check_limit("the number of touches", sizes.clone().count(), MAX_TOUCHES)?;
    let bulk = sizes
        .map(|(width, height)| width * width + height * height)
        .sum();
    check_limit("the sum of the touches' squared diagonals", bulk, MAX_BULK)
}

/// How much of a probe a finger already holds.
pub(crate) struct Coverage {
    /// The share of its ridges that no touch shows.
    pub new_share: f32,
    /// How many touches show them, on average.
    pub depth: f32,
}

impl Enrolment {
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> + Clone {
        self.mosaics
            .iter()
            .flat_map(|mosaic| &mosaic.pieces)
            .map(|piece| &piece.touch.picture)
    }

    /// Its pictures at the scale of `other`'s.
    #[cfg(feature = "registry")]
    pub fn pictures_for(&self, other: &Self) -> impl Iterator<Item = Picture> + use<'_> {
        let step = other
            .zoom
            .zip(self.zoom)
            .map_or(1.0, |(theirs, own)| theirs / own);
        // A zoom that only made up for a wrong resolution left the ridges as wide as the other's.
        let is_alike = |(own, theirs): (f32, f32)| {
            (own / theirs).ln().abs() <= (own / step / theirs).ln().abs()
        };
        let is_alike = step == 1.0 || self.period().zip(other.period()).is_some_and(is_alike);
        self.pictures().filter_map(move |picture| match is_alike {
            true => Some(picture.clone()),
            false => picture.resampled(step),
        })
    }

    /// The mean of the touches' ridge periods, if any is known.
    pub fn period(&self) -> Option<f32> {
        let periods = self.pictures().filter_map(|picture| picture.period);
        Some(periods.clone().sum::<f32>() / periods.count() as f32)
            .filter(|period| period.is_normal())
    }

    /// Whether `picture` has so much less contrast than the finger that it is likely only its mark.
    pub fn outshines(&self, picture: &Picture) -> bool {
        let brighter = self
            .pictures()
            .filter(|own| picture.contrast < MARK_CONTRAST * own.contrast);
        2 * brighter.count() > self.pictures().count()
    }

    pub fn coverage(&self, sheet: &Sheet, placements: &[Placement]) -> Coverage {
        let (sure, mut sums) = (sure(placements), [f32::EPSILON, 0.0, 0.0]);
        for block in &sheet.blocks {
            let on = |placement: &&Placement| {
                self.mosaics[placement.mosaic].depth(placement.fit.warp.carry(block.pose.at))
            };
            let depth = sure.iter().map(on).sum::<usize>() as f32;
            for (sum, value) in sums.iter_mut().zip([1.0, f32::from(depth == 0.0), depth]) {
                *sum += block.fullness() * value;
            }
        }
        Coverage {
            new_share: sums[1] / sums[0],
            depth: sums[2] / sums[0],
        }
    }

    /// The pixels of skin.
    pub fn area(&self) -> usize {
        self.mosaics.iter().map(Mosaic::area).sum()
    }

    /// Adds `touch`, which has `placements`. If it bridges mosaics, the smaller join the largest.
    pub fn insert(&mut self, touch: Arc<Enrolled>, placements: &[Placement], placer: Placer) {
        let sure = sure(placements);
        let Some(&home) = sure
            .iter()
            .max_by_key(|placement| self.mosaics[placement.mosaic].pieces.len())
        else {
            let warp = Warp::identity(Mesh::over(touch.picture.map.wave.size));
            return self
                .mosaics
                .push(Mosaic::new(vec![Piece::new(touch, warp).into()]));
        };
        let mut joined = self.mosaics[home.mosaic].with(Piece::new(touch, home.fit.warp.clone()));
        let mut left = Vec::new();
        for (index, mosaic) in std::mem::take(&mut self.mosaics).into_iter().enumerate() {
            match sure.iter().find(|placement| placement.mosaic == index) {
                None => left.push(mosaic),
                Some(_) if index == home.mosaic => {}
                Some(bridge) => left.extend(absorb(&mut joined, mosaic, bridge, placer)),
            }
        }
        self.mosaics = [joined].into_iter().chain(left).collect();
    }
}

/// Moves the pieces of `other` to `home`, from the `bridge` outward. Gives back any that do not fit.
///
/// Each is placed afresh, since two mosaics are bent differently and may meet in more places.
fn absorb(home: &mut Mosaic, other: Mosaic, bridge: &Placement, placer: Placer) -> Option<Mosaic> {
    let (mut pieces, start) = (other.pieces, bridge.fit.warp.middle());
    let distance = |piece: &Piece| (piece.warp.middle() - start).norm_sqr();
    pieces.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    pieces.retain(|piece| {
        let probe = Probe::new(piece.touch.clone(), placer.keypoints);
        let placements = probe.place(std::slice::from_ref(home), placer.judge);
        let warp = sure(&placements)
            .first()
            .map(|placement| placement.fit.warp.clone());
        warp.map(|warp| *home = home.with(Piece::new(probe.into_picture(), warp)))
            .is_none()
    });
    (!pieces.is_empty()).then(|| Mosaic::new(pieces))
}
