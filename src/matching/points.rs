//! Minutiae as the matcher reads them: at 500 dpi, about their centre, and laid out in lanes.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::lanes::{LANES, Lanes, rough_ln};
use crate::image::STANDARD_DPI;
use crate::minutia::Minutia;
use crate::simd::vectorised;

/// The most minutiae that a template keeps.
pub const MAX_TEMPLATE_MINUTIAE: usize = 128;
pub(super) const MAX_BLOCKS: usize = MAX_TEMPLATE_MINUTIAE / LANES;
/// Where unused lanes lie: too far away to pair with anything.
const NOWHERE: f32 = 1e6;
/// Neighbours within this many pixels make a minutia's place less rare.
const CROWD_RADIUS: f32 = 60.0;

/// More minutiae than this, within this many pixels of one of them, are a heap.
const HEAP: (u32, f32) = (3, 10.0);

/// One minutia. As complex numbers, with y down, a turn is a product.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub at: Complex32,
    /// Of length 1.
    pub heading: Complex32,
    /// How likely the minutia is to be real, from 0 to 1.
    pub weight: f32,
    /// The logarithm of how many minutiae nearby, itself included, point about the same way.
    pub crowding: f32,
    /// Whether it is one of more minutiae in one place than ridges have room for. It never pairs.
    pub is_heaped: bool,
}

/// Sixteen points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub x: Lanes,
    pub y: Lanes,
    pub heading_x: Lanes,
    pub heading_y: Lanes,
    pub weight: Lanes,
    pub crowding: Lanes,
}

#[derive(Clone, Debug)]
pub(super) struct Points {
    pub list: Vec<Point>,
    pub blocks: Vec<Block>,
    /// The sum of the weights: how many should be real.
    pub real: f32,
}

impl Points {
    pub fn new(mut list: Vec<Point>) -> Self {
        let unused = Block {
            x: Lanes([NOWHERE; LANES]),
            ..Block::default()
        };
        let mut blocks = vec![unused; list.len().div_ceil(LANES)];
        for (index, point) in list.iter().enumerate() {
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            block.x.0[lane] = point.at.re;
            block.y.0[lane] = point.at.im;
            block.heading_x.0[lane] = point.heading.re;
            block.heading_y.0[lane] = point.heading.im;
            block.weight.0[lane] = point.weight;
        }
        vectorised!(simd => measure_crowding(simd, &blocks, &mut list));
        for (index, point) in list.iter().enumerate() {
            blocks[index / LANES].crowding.0[index % LANES] = point.crowding;
        }
        let real = list.iter().map(|point| point.weight).sum();
        Self { list, blocks, real }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }
}

/// The places and headings of `minutiae`, with their quality as weight.
pub(super) fn place(minutiae: &[Minutia], dpi: f32) -> Vec<Point> {
    let at = |m: &Minutia| Complex32::new(m.x, m.y);
    let centre = minutiae.iter().map(at).sum::<Complex32>() / minutiae.len() as f32;
    let point = |m: &Minutia| {
        let (right, down) = m.direction.step();
        Point {
            at: (at(m) - centre) * (STANDARD_DPI / dpi),
            heading: Complex32::new(right, down),
            weight: m.quality.clamp(0.0, 1.0),
            ..Point::default()
        }
    };
    minutiae.iter().map(point).collect()
}

/// Makes each weight a share of the highest, since extractors' scales differ, and returns that.
/// Weights that are all equal say nothing, and give none.
pub(super) fn level_weights(points: &mut [Point]) -> Option<f32> {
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
fn measure_crowding<S: Simd>(simd: S, blocks: &[Block], points: &mut [Point]) {
    for point in points {
        let (mut crowd, mut heap) = (f32x16::splat(simd, 0.0), 0);
        for block in blocks {
            let dx = block.x.load(simd) - point.at.re;
            let dy = block.y.load(simd) - point.at.im;
            let squares = dx * dx + dy * dy;
            heap += squares.simd_lt(HEAP.1.powi(2)).to_bitmask().count_ones();
            let near = (squares * -CROWD_RADIUS.powi(-2) + 1.0).max(0.0);
            let cosine = block.heading_x.load(simd) * point.heading.re
                + block.heading_y.load(simd) * point.heading.im;
            crowd += near * (cosine * 4.0 - 3.0).max(0.0);
        }
        point.is_heaped = heap > HEAP.0;
        point.crowding = rough_ln(crowd.reduce_sum().max(1.0));
    }
}
