//! A print's minutiae laid out for alignment, each with its nearest neighbours in its own frame.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::error::{Result, check_range};
use crate::image::{MAX_DPI, MIN_DPI, STANDARD_DPI};
use crate::minutia::{Minutia, check_minutiae};

/// Only the best minutiae by quality take part, which bounds the time.
const MAX_POINTS: usize = 160;
const NEIGHBOURS: usize = 8;
pub(super) const LANES: usize = 16;
/// Two neighbours agree if they lie within this many pixels, plus a share of their distance.
const NEIGHBOUR_PIXELS: f32 = 7.0;
const NEIGHBOUR_SHARE: f32 = 0.17;
/// Two directions agree if their unit vectors lie within this distance: about 35 degrees.
const DIRECTION_CHORD: f32 = 0.6;

/// A position at 500 dpi and a unit direction, as x right and y down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
    pub dx: f32,
    pub dy: f32,
}

impl Point {
    /// Fills unused places: it agrees with nothing, not even itself.
    const NOWHERE: Self = Self {
        x: 0.0,
        y: 0.0,
        dx: 0.0,
        dy: 0.0,
    };

    /// `other` as seen from here, facing east.
    fn sees(&self, other: &Self) -> Self {
        let (x, y) = (other.x - self.x, other.y - self.y);
        Self {
            x: x * self.dx + y * self.dy,
            y: y * self.dx - x * self.dy,
            dx: other.dx * self.dx + other.dy * self.dy,
            dy: other.dy * self.dx - other.dx * self.dy,
        }
    }
}

/// [`LANES`] points, a field at a time.
#[derive(Clone, Debug)]
pub(super) struct Block([[f32; LANES]; 4]);

impl Block {
    fn of(count: usize, point: impl Fn(usize) -> Point) -> Vec<Self> {
        let mut blocks = vec![Self([[0.0; LANES]; 4]); count.div_ceil(LANES)];
        for index in 0..count {
            let Point { x, y, dx, dy } = point(index);
            for (field, value) in blocks[index / LANES].0.iter_mut().zip([x, y, dx, dy]) {
                field[index % LANES] = value;
            }
        }
        blocks
    }

    /// How well each point agrees with `point`, from 1 down to 0 or less:
    /// `1 − (distance / pixels)² − (chord between the directions / DIRECTION_CHORD)²`.
    #[inline(always)]
    pub fn agreement<S: Simd>(
        &self,
        simd: S,
        point: &Point,
        pixels: f32,
    ) -> fearless_simd::f32x16<S> {
        let field = |index: usize| fearless_simd::f32x16::from_slice(simd, &self.0[index]);
        let (x, y) = (field(0) - point.x, field(1) - point.y);
        let cosine = field(2) * point.dx + field(3) * point.dy;
        let per_cosine = 2.0 / (DIRECTION_CHORD * DIRECTION_CHORD);
        (x * x + y * y) * (-1.0 / (pixels * pixels)) + cosine * per_cosine + (1.0 - per_cosine)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Points {
    pub points: Vec<Point>,
    pub blocks: Vec<Block>,
    /// Each point's place in the caller's list.
    pub indices: Vec<usize>,
    /// Pixels at 500 dpi for one of the caller's.
    pub scale: f32,
    neighbours: Vec<[Point; NEIGHBOURS]>,
    /// Every point's nearest neighbour, then every point's second nearest, and so on.
    neighbour_blocks: [Vec<Block>; NEIGHBOURS],
}

impl Points {
    pub fn new(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        check_minutiae(minutiae)?;
        check_range("the resolution in dpi", dpi, MIN_DPI..=MAX_DPI)?;
        let mut indices: Vec<usize> = (0..minutiae.len()).collect();
        indices.sort_by(|&a, &b| minutiae[b].quality.total_cmp(&minutiae[a].quality));
        indices.truncate(MAX_POINTS);
        let scale = STANDARD_DPI / dpi;
        let point = |&index: &usize| {
            let minutia = &minutiae[index];
            let (dx, dy) = minutia.direction.step();
            Point {
                x: minutia.x * scale,
                y: minutia.y * scale,
                dx,
                dy,
            }
        };
        let points: Vec<Point> = indices.iter().map(point).collect();
        let neighbours: Vec<_> = (0..points.len()).map(|i| nearest(&points, i)).collect();
        Ok(Self {
            blocks: Block::of(points.len(), |i| points[i]),
            neighbour_blocks: std::array::from_fn(|k| {
                Block::of(points.len(), |i| neighbours[i][k])
            }),
            points,
            indices,
            scale,
            neighbours,
        })
    }
}

fn nearest(points: &[Point], index: usize) -> [Point; NEIGHBOURS] {
    let mut best = [(f32::INFINITY, Point::NOWHERE); NEIGHBOURS];
    for (_, other) in points.iter().enumerate().filter(|other| other.0 != index) {
        let square = (other.x - points[index].x).powi(2) + (other.y - points[index].y).powi(2);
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
    let zero = fearless_simd::f32x16::splat(simd, 0.0);
    for (neighbours, row) in probe
        .neighbours
        .iter()
        .zip(table.chunks_exact_mut(blocks * LANES))
    {
        let pixels =
            neighbours.map(|n| NEIGHBOUR_PIXELS + NEIGHBOUR_SHARE * (n.x * n.x + n.y * n.y).sqrt());
        for (block, out) in row.chunks_exact_mut(LANES).enumerate() {
            let mut best = [zero; NEIGHBOURS];
            for others in &reference.neighbour_blocks {
                for k in 0..NEIGHBOURS {
                    best[k] = best[k].max(others[block].agreement(simd, &neighbours[k], pixels[k]));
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
    let agreement = |p: &Point, q: &Point| {
        let pixels = NEIGHBOUR_PIXELS + NEIGHBOUR_SHARE * p.x.hypot(p.y);
        let chord = (p.dx - q.dx).hypot(p.dy - q.dy);
        1.0 - ((p.x - q.x).hypot(p.y - q.y) / pixels).powi(2) - (chord / DIRECTION_CHORD).powi(2)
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
