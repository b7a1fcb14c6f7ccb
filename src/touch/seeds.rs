//! Where a probe may lie on a finger: groups of alike keypoints that agree on a motion.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use ndarray::Axis;
use num_complex::Complex32;

use super::keypoints::ProbeKeypoints;
use super::mosaic::Mosaic;
use super::refine::{LEVER, Link};
use crate::geometry::{Pose, RigidMotion};
use crate::simd::lanes::{LANES, index_of, keyed};
use crate::simd::vectorised;

/// Each of a probe's keypoints is paired with the most alike among so many enrolled ones.
const GROUP: usize = 128;
/// So many of the best pairs vote, and so many of those are voted on.
const VOTERS: usize = 224;
const NOMINEES: usize = 64;
/// A vote's weight is the square of its descriptors' cosine, less this.
const USUAL_COSINE: f32 = 0.25;
/// Two pairs agree if their turns have this cosine, and they are off by less than so many pixels
/// plus this share of their distance.
const LEAST_TURN_COSINE: f32 = 0.94;
const SLACK: f32 = 5.5;
const STRETCH: f32 = 0.1;

struct Pair {
    mosaic: usize,
    /// The place of the probe's keypoint, whichever way it heads.
    keypoint: usize,
    ends: [Pose; 2],
    turn: Complex32,
    weight: f32,
}

pub(crate) struct Seed {
    pub mosaic: usize,
    pub links: Vec<Link>,
    pub support: f32,
}

/// Up to `count` seeds, the best supported first.
pub(crate) fn seeds(probe: &ProbeKeypoints, mosaics: &[Mosaic], count: usize) -> Vec<Seed> {
    if probe.poses.is_empty() {
        return Vec::new();
    }
    let pairs = best_pairs(probe, mosaics);
    let support = |nominee: &Pair| {
        one_for_each_keypoint(pairs.iter().filter(|pair| nominee.agrees_with(pair)))
            .map(|pair| pair.weight)
            .sum::<f32>()
    };
    let mut nominees = Vec::from_iter(
        pairs
            .iter()
            .take(NOMINEES)
            .map(|pair| (support(pair), pair)),
    );
    nominees.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut seeds, mut taken) = (Vec::new(), Vec::<(usize, RigidMotion)>::new());
    for (_, nominee) in nominees {
        if seeds.len() == count {
            break;
        }
        if taken
            .iter()
            .any(|(mosaic, motion)| nominee.follows(*mosaic, motion))
        {
            continue;
        }
        let links = |test: &dyn Fn(&Pair) -> bool| {
            Vec::from_iter(
                one_for_each_keypoint(pairs.iter().filter(|pair| test(pair)))
                    .map(|pair| (pair.ends, pair.weight)),
            )
        };
        let motion = RigidMotion::fitted(
            links(&|pair| nominee.agrees_with(pair)).iter().copied(),
            LEVER,
        );
        let links = links(&|pair| pair.follows(nominee.mosaic, &motion));
        if !links.is_empty() {
            taken.push((nominee.mosaic, motion));
            seeds.push(Seed {
                mosaic: nominee.mosaic,
                support: links.iter().map(|link| link.1).sum(),
                links,
            });
        }
    }
    seeds
}

impl Pair {
    #[inline(always)]
    fn agrees_with(&self, other: &Self) -> bool {
        // The turn that both suggest is surer than either's.
        (self.turn * other.turn.conj()).re > LEAST_TURN_COSINE && {
            let [from, to] = self.ends.map(|end| end.at);
            other.follows(
                self.mosaic,
                &RigidMotion {
                    from,
                    to,
                    turn: (self.turn + other.turn) / 2.0,
                },
            )
        }
    }

    #[inline(always)]
    fn follows(&self, mosaic: usize, motion: &RigidMotion) -> bool {
        let [from, to] = &self.ends;
        let slack = SLACK + STRETCH * (from.at - motion.from).norm_sqr().sqrt();
        self.mosaic == mosaic
            && (self.turn * motion.turn.conj()).re > LEAST_TURN_COSINE
            && (motion.apply(from).at - to.at).norm_sqr() < slack * slack
    }
}

fn one_for_each_keypoint<'a>(
    pairs: impl Iterator<Item = &'a Pair>,
) -> impl Iterator<Item = &'a Pair> {
    let mut seen = 0u128;
    pairs.filter(move |pair| {
        let before = seen;
        seen |= 1 << pair.keypoint;
        seen != before
    })
}

/// The most alike first.
fn best_pairs(probe: &ProbeKeypoints, mosaics: &[Mosaic]) -> Vec<Pair> {
    let mut found = Vec::new();
    for (mosaic, pieces) in mosaics.iter().map(|mosaic| &mosaic.pieces).enumerate() {
        for piece in pieces {
            let rows = piece.touch.keypoints.rows();
            for (rows, poses) in rows
                .axis_chunks_iter(Axis(0), GROUP)
                .zip(piece.keypoints.chunks(GROUP))
            {
                let cosines = probe.columns.apply_padded(rows);
                let (width, cosines) = (
                    cosines.ncols(),
                    cosines.as_slice().expect("standard layout"),
                );
                let best = vectorised!(simd => best_rows(simd, cosines, width));
                let alike = best
                    .into_iter()
                    .take(probe.poses.len())
                    .enumerate()
                    .filter(|(_, key)| *key > USUAL_COSINE);
                found.extend(
                    alike.map(|(column, key)| (key, mosaic, column, &poses[index_of(key)])),
                );
            }
        }
    }
    if found.len() > VOTERS {
        found.select_nth_unstable_by(VOTERS, |a, b| b.0.total_cmp(&a.0));
        found.truncate(VOTERS);
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let pair = |(cosine, mosaic, column, to): (f32, usize, usize, &Pose)| Pair {
        mosaic,
        keypoint: column / 2,
        ends: [probe.poses[column], *to],
        turn: to.heading * probe.poses[column].heading.conj(),
        weight: (cosine - USUAL_COSINE).powi(2),
    };
    found.into_iter().map(pair).collect()
}

/// Each column's largest value, [`keyed`] by its row.
#[simd]
fn best_rows<S: Simd>(simd: S, table: &[f32], width: usize) -> Vec<f32> {
    let mut best = vec![0.0; width];
    for (column, best) in best.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut keys = f32x16::splat(simd, 0.0);
        for (row, values) in table.chunks_exact(width).enumerate() {
            keys = keys.max(keyed(
                simd,
                f32x16::from_slice(simd, &values[column * LANES..][..LANES]),
                row,
            ));
        }
        keys.store_slice(best);
    }
    best
}
