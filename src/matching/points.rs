//! Minutiae as the matcher reads them: at 500 dpi, about their centre, and laid out in lanes.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use crate::geometry::{Minutia, Pose, PoseBlock};
use crate::image::STANDARD_DPI;
use crate::simd::lanes::{LANES, Lanes, rough_ln};
use crate::simd::vectorised;

/// The most minutiae that a template keeps.
pub const MAX_TEMPLATE_MINUTIAE: usize = 128;
pub(crate) const MAX_BLOCKS: usize = MAX_TEMPLATE_MINUTIAE / LANES;
/// Neighbours within this many pixels make a minutia's place less rare.
const CROWD_RADIUS: f32 = 60.0;
/// A neighbour counts this much less for each unit that its direction's cosine falls short of 1.
const CROWD_SHARPNESS: f32 = 4.0;
/// More minutiae than this, within this many pixels of one of them, are a heap.
const HEAP: (u32, f32) = (3, 10.0);

/// One minutia.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub pose: Pose,
    /// How likely the minutia is to be real, from 0 to 1.
    pub weight: f32,
    /// The logarithm of how many minutiae nearby, itself included, point about the same way.
    pub crowding: f32,
    /// Whether it is one of more minutiae in one place than ridges have room for. It never pairs.
    pub is_heaped: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Points {
    pub list: Vec<Point>,
    /// The same points, sixteen at a time.
    pub blocks: Vec<PoseBlock>,
    pub weights: Vec<Lanes>,
    pub crowding: Vec<Lanes>,
    /// The sum of the weights: how many should be real.
    pub real: f32,
}

impl Points {
    pub fn new(mut list: Vec<Point>) -> Self {
        let blocks = PoseBlock::all_of(list.iter().map(|point| point.pose));
        vectorised!(simd => measure_crowding(simd, &blocks, &mut list));
        let mut weights = vec![Lanes::default(); blocks.len()];
        let mut crowding = weights.clone();
        for (index, point) in list.iter().enumerate() {
            weights[index / LANES].0[index % LANES] = point.weight;
            crowding[index / LANES].0[index % LANES] = point.crowding;
        }
        let real = list.iter().map(|point| point.weight).sum();
        Self {
            list,
            blocks,
            weights,
            crowding,
            real,
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }
}

/// The places and headings of `minutiae`, with their quality as weight.
pub(crate) fn place(minutiae: &[Minutia], dpi: f32) -> Vec<Point> {
    let at = |m: &Minutia| Complex32::new(m.x, m.y);
    let centre = minutiae.iter().map(at).sum::<Complex32>() / minutiae.len() as f32;
    let point = |m: &Minutia| Point {
        pose: Pose::of(m, centre, STANDARD_DPI / dpi),
        weight: m.quality.clamp(0.0, 1.0),
        ..Point::default()
    };
    minutiae.iter().map(point).collect()
}

/// Makes each weight a share of the highest, since extractors' scales differ, and returns that.
/// Weights that are all equal say nothing, and give none.
pub(crate) fn level_weights(points: &mut [Point]) -> Option<f32> {
    const UNSTATED: f32 = 0.7;
    let highest = points
        .iter()
        .fold(0.0, |most, point| point.weight.max(most));
    let highest = points
        .iter()
        .any(|point| point.weight < highest)
        .then_some(highest);
    for point in points {
        point.weight = highest.map_or(UNSTATED, |highest| point.weight / highest);
    }
    highest
}

#[simd]
fn measure_crowding<S: Simd>(simd: S, blocks: &[PoseBlock], points: &mut [Point]) {
    for point in points {
        let (mut crowd, mut heap) = (f32x16::splat(simd, 0.0), 0);
        for block in blocks {
            let dx = block.x.load(simd) - point.pose.at.re;
            let dy = block.y.load(simd) - point.pose.at.im;
            let squares = dx * dx + dy * dy;
            heap += squares.simd_lt(HEAP.1.powi(2)).to_bitmask().count_ones();
            let near = (squares * -CROWD_RADIUS.powi(-2) + 1.0).max(0.0);
            let cosine = block.heading_x.load(simd) * point.pose.heading.re
                + block.heading_y.load(simd) * point.pose.heading.im;
            crowd += near * (cosine * CROWD_SHARPNESS - (CROWD_SHARPNESS - 1.0)).max(0.0);
        }
        point.is_heaped = heap > HEAP.0;
        point.crowding = rough_ln(crowd.reduce_sum().max(1.0));
    }
}

/// The squared distance from each of `points` to the nearest other one; with `is_apart`, to the
/// nearest in another place.
pub(crate) fn nearest_squares(points: &[Point], is_apart: bool) -> Vec<f32> {
    let blocks = PoseBlock::all_of(points.iter().map(|point| point.pose));
    let mut squares = vec![0.0; blocks.len() * LANES];
    vectorised!(simd => find_nearest(simd, &blocks, points, is_apart, &mut squares));
    squares.truncate(points.len());
    squares
}

#[simd]
fn find_nearest<S: Simd>(
    simd: S,
    blocks: &[PoseBlock],
    points: &[Point],
    is_apart: bool,
    squares: &mut [f32],
) {
    for (block, squares) in blocks.iter().zip(squares.as_chunks_mut::<LANES>().0) {
        let far = f32x16::splat(simd, f32::MAX);
        let (mut nearest, mut second) = (far, far);
        for point in points {
            let dx = block.x.load(simd) - point.pose.at.re;
            let dy = block.y.load(simd) - point.pose.at.im;
            let square = dx * dx + dy * dy;
            let square = if is_apart {
                square.simd_gt(0.0).select(square, far)
            } else {
                square
            };
            (nearest, second) = (nearest.min(square), second.min(nearest.max(square)));
        }
        // Each point is its own nearest, unless that was left out.
        if is_apart { nearest } else { second }.store_slice(squares);
    }
}
