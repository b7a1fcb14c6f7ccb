//! A print's minutiae laid out for alignment, each with its nearest neighbours in its own frame.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use crate::error::{Result, check_range};
use crate::geometry::{Minutia, Pose, PoseBlock, check_minutiae};
use crate::image::{MAX_DPI, MIN_DPI, STANDARD_DPI};
use crate::simd::LANES;

/// Only the best minutiae by quality take part, which bounds the time.
const MAX_POINTS: usize = 160;
const NEIGHBOURS: usize = 8;
/// Two neighbours agree if they lie within this many pixels, plus a share of their distance.
const NEIGHBOUR_PIXELS: f32 = 7.0;
const NEIGHBOUR_SHARE: f32 = 0.17;
/// Two directions agree if their unit vectors lie within this distance: about 35 degrees.
const DIRECTION_CHORD: f32 = 0.6;

/// How well each pose of `block` agrees with `pose`, from 1 down to 0 or less:
/// `1 − (distance / pixels)² − (chord between the directions / DIRECTION_CHORD)²`.
#[inline(always)]
pub(super) fn agreement<S: Simd>(
    simd: S,
    block: &PoseBlock,
    pose: &Pose,
    pixels: f32,
) -> f32x16<S> {
    let (x, y) = (
        block.x.load(simd) - pose.at.re,
        block.y.load(simd) - pose.at.im,
    );
    let cosine =
        block.heading_x.load(simd) * pose.heading.re + block.heading_y.load(simd) * pose.heading.im;
    let per_cosine = 2.0 / (DIRECTION_CHORD * DIRECTION_CHORD);
    (x * x + y * y) * (-1.0 / (pixels * pixels)) + cosine * per_cosine + (1.0 - per_cosine)
}

#[derive(Clone, Debug)]
pub(super) struct Points {
    pub points: Vec<Pose>,
    pub blocks: Vec<PoseBlock>,
    /// Each point's place in the caller's list.
    pub indices: Vec<usize>,
    /// Pixels at 500 dpi for one of the caller's.
    pub scale: f32,
    neighbours: Vec<[Pose; NEIGHBOURS]>,
    /// Every point's nearest neighbour, then every point's second nearest, and so on.
    neighbour_blocks: [Vec<PoseBlock>; NEIGHBOURS],
}

impl Points {
    pub fn new(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        check_minutiae(minutiae)?;
        check_range("the resolution in dpi", dpi, MIN_DPI..=MAX_DPI)?;
        let mut indices: Vec<usize> = (0..minutiae.len()).collect();
        indices.sort_by(|&a, &b| minutiae[b].quality.total_cmp(&minutiae[a].quality));
        indices.truncate(MAX_POINTS);
        let scale = STANDARD_DPI / dpi;
        let pose = |&index: &usize| Pose::of(&minutiae[index], Complex32::ZERO, scale);
        let points: Vec<Pose> = indices.iter().map(pose).collect();
        let neighbours: Vec<_> = (0..points.len()).map(|i| nearest(&points, i)).collect();
        Ok(Self {
            blocks: PoseBlock::all_of(points.iter().copied()),
            neighbour_blocks: std::array::from_fn(|k| {
                PoseBlock::all_of(neighbours.iter().map(|nearest| nearest[k]))
            }),
            points,
            indices,
            scale,
            neighbours,
        })
    }
}

fn nearest(points: &[Pose], index: usize) -> [Pose; NEIGHBOURS] {
    // With no heading, an unused place agrees with nothing.
    let mut best = [(f32::INFINITY, Pose::default()); NEIGHBOURS];
    for (_, other) in points.iter().enumerate().filter(|other| other.0 != index) {
        let square = (other.at - points[index].at).norm_sqr();
        if square < best[NEIGHBOURS - 1].0 {
            let place = best.partition_point(|nearer| nearer.0 <= square);
            best[place..].rotate_right(1);
            best[place] = (square, points[index].sees(other));
        }
    }
    best.map(|(_, neighbour)| neighbour)
}

/// For each point of `probe`, a row: how many of its neighbours each point of `reference` has too.
///
/// Rows are padded to whole blocks.
#[simd]
pub(super) fn likeness<S: Simd>(simd: S, probe: &Points, reference: &Points) -> Vec<f32> {
    let blocks = reference.blocks.len();
    let mut table = vec![0.0; probe.points.len() * blocks * LANES];
    let zero = f32x16::splat(simd, 0.0);
    for (neighbours, row) in probe
        .neighbours
        .iter()
        .zip(table.chunks_exact_mut(blocks * LANES))
    {
        let pixels =
            neighbours.map(|n| NEIGHBOUR_PIXELS + NEIGHBOUR_SHARE * n.at.norm_sqr().sqrt());
        for (block, out) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut best = [zero; NEIGHBOURS];
            for others in &reference.neighbour_blocks {
                for k in 0..NEIGHBOURS {
                    best[k] =
                        best[k].max(agreement(simd, &others[block], &neighbours[k], pixels[k]));
                }
            }
            let mut sum = zero;
            for best in best {
                sum += best;
            }
            sum.store_slice(out);
        }
    }
    table
}

#[test]
fn every_path_counts_shared_neighbours_like_the_naive_sum() {
    let finger = crate::synthetic::Finger::new(2);
    let [a, b] = [0, 1].map(|index| Points::new(&finger.print(index).minutiae, 500.0).unwrap());
    let agreement = |p: &Pose, q: &Pose| {
        let pixels = NEIGHBOUR_PIXELS + NEIGHBOUR_SHARE * p.at.norm();
        let chord = (p.heading - q.heading).norm();
        1.0 - ((p.at - q.at).norm() / pixels).powi(2) - (chord / DIRECTION_CHORD).powi(2)
    };
    for (name, level) in crate::simd::levels() {
        let table = crate::simd::vectorised!(level, simd => likeness(simd, &a, &b));
        for (ours, row) in a
            .neighbours
            .iter()
            .zip(table.chunks(b.blocks.len() * LANES))
        {
            for (theirs, got) in b.neighbours.iter().zip(row) {
                let best = |p| theirs.iter().map(|q| agreement(p, q)).fold(0.0, f32::max);
                let naive: f32 = ours.iter().map(best).sum();
                assert!((got - naive).abs() < 1e-3, "{name}: {got} for {naive}");
            }
        }
    }
}
