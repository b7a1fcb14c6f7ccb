//! Where one print's minutiae should lie in the other, given the pairs found so far.
//!
//! Past a rigid motion, each coordinate of the skin's displacement is a Gaussian process with
//!
//! `k(p, q) = SHIFT² + affine² p·q + elastic² / (1 + |p - q|² / reach²)`,
//!
//! p and q measured from the first pair. Each new pair adds a row to the Cholesky factor, which
//! moves every prediction and narrows its variance: tight near known pairs, loose far from them.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::points::Points;
use super::tolerances::Tolerances;
use crate::geometry::{Pose, RigidMotion};
use crate::simd::lanes::LANES;

/// The spread of the rigid motion's shift, in pixels.
const SHIFT: f32 = 6.0;
/// A direction is carried over by warping a second point this many pixels ahead.
const TIP: f32 = 10.0;
/// Pairs that are expected to bend the warp, to size its memory.
const USUAL_PAIRS: usize = 48;
/// Keeps a step of no length from dividing by zero.
const LEAST_SQUARE: f32 = 1e-6;

/// Sixteen minutiae: first their places, then their tips.
#[derive(Clone, Copy)]
pub(crate) struct Carried<S: Simd> {
    from_x: [f32x16<S>; 2],
    from_y: [f32x16<S>; 2],
    pub x: [f32x16<S>; 2],
    pub y: [f32x16<S>; 2],
    /// Of each coordinate of the place.
    pub variance: f32x16<S>,
}

impl<S: Simd> Carried<S> {
    #[inline(always)]
    pub fn headings(&self) -> (f32x16<S>, f32x16<S>) {
        let (dx, dy) = (self.x[1] - self.x[0], self.y[1] - self.y[0]);
        let length = (dx * dx + dy * dy + LEAST_SQUARE).sqrt();
        (dx / length, dy / length)
    }
}

/// One minutia, carried over.
pub(crate) struct Prediction {
    pub pose: Pose,
    pub variance: f32,
}

pub(crate) struct Warp<S: Simd> {
    pub blocks: Vec<Carried<S>>,
    /// For each pair so far, a value for every place and tip.
    factor: Vec<[f32x16<S>; 2]>,
}

impl<S: Simd> Warp<S> {
    /// The rigid motion that makes `turn` and brings `from` onto `to`.
    #[inline(always)]
    pub fn new(
        simd: S,
        points: &Points,
        RigidMotion { from, to, turn }: RigidMotion,
        within: &Tolerances,
    ) -> Self {
        let mut blocks = Vec::with_capacity(points.blocks.len());
        for block in &points.blocks {
            let (x, y) = (block.x.load(simd) - from.re, block.y.load(simd) - from.im);
            let from_x = [x, x + block.heading_x.load(simd) * TIP];
            let from_y = [y, y + block.heading_y.load(simd) * TIP];
            let mut carried = Carried {
                from_x,
                from_y,
                x: from_x,
                y: from_y,
                variance: (x * x + y * y) * within.affine.powi(2)
                    + (SHIFT.powi(2) + within.elastic.powi(2)),
            };
            for end in 0..2 {
                carried.x[end] = from_x[end] * turn.re - from_y[end] * turn.im + to.re;
                carried.y[end] = from_x[end] * turn.im + from_y[end] * turn.re + to.im;
            }
            blocks.push(carried);
        }
        let factor = Vec::with_capacity(USUAL_PAIRS * blocks.len());
        Self { blocks, factor }
    }

    #[inline(always)]
    pub fn predict(&self, index: usize) -> Prediction {
        let (block, lane) = (&self.blocks[index / LANES], index % LANES);
        let at = Complex32::new(block.x[0][lane], block.y[0][lane]);
        let step = Complex32::new(block.x[1][lane], block.y[1][lane]) - at;
        Prediction {
            pose: Pose {
                at,
                heading: step * (step.norm_sqr() + LEAST_SQUARE).sqrt().recip(),
            },
            variance: block.variance[lane],
        }
    }
}

/// Bends `warp` toward carrying minutia `index` to `to`.
#[simd]
pub(crate) fn bend<S: Simd>(
    simd: S,
    warp: &mut Warp<S>,
    index: usize,
    to: Complex32,
    within: &Tolerances,
) {
    let (own, lane, width) = (index / LANES, index % LANES, warp.blocks.len());
    let known = &warp.blocks[own];
    let (px, py) = (known.from_x[0][lane], known.from_y[0][lane]);
    let gain = (known.variance[lane] + within.noise()).sqrt().recip();
    let pull = (to - Complex32::new(known.x[0][lane], known.y[0][lane])) * gain;
    let (affine, reach) = (within.affine.powi(2), within.reach.powi(2));
    let elastic = f32x16::splat(simd, within.elastic.powi(2) * reach);
    let earlier = warp.factor.len();
    for (column, block) in warp.blocks.iter_mut().enumerate() {
        let mut row = block.from_x;
        for (end, value) in row.iter_mut().enumerate() {
            let (x, y) = (block.from_x[end], block.from_y[end]);
            let (dx, dy) = (x - px, y - py);
            *value = x * (affine * px)
                + y * (affine * py)
                + SHIFT.powi(2)
                + elastic / (dx * dx + dy * dy + reach);
        }
        let mut at = 0;
        while at < earlier {
            let (weight, past) = (warp.factor[at + own][0][lane], &warp.factor[at + column]);
            row = [row[0] - past[0] * weight, row[1] - past[1] * weight];
            at += width;
        }
        for (end, value) in row.iter_mut().enumerate() {
            *value *= gain;
            block.x[end] += *value * pull.re;
            block.y[end] += *value * pull.im;
        }
        block.variance = (block.variance - row[0] * row[0]).max(0.0);
        warp.factor.push(row);
    }
}

#[test]
fn a_few_pairs_teach_a_stretch_and_narrow_the_variance() {
    use super::points::Point;
    use crate::simd::{levels, vectorised};

    fn check<S: Simd>(simd: S) {
        let stretch = |z: Complex32| Complex32::new(1.1 * z.re + 0.08 * z.im, 0.92 * z.im);
        let point = |n: usize| Point {
            pose: Pose {
                at: Complex32::from_polar(25.0 * (n as f32).sqrt(), 2.4 * n as f32),
                heading: Complex32::cis(n as f32),
            },
            ..Point::default()
        };
        let (points, within) = (
            Points::new((0..40).map(point).collect()),
            Tolerances::GEOMETRY,
        );
        let mut warp = Warp::new(
            simd,
            &points,
            RigidMotion {
                from: Complex32::ZERO,
                to: Complex32::ZERO,
                turn: Complex32::ONE,
            },
            &within,
        );
        for n in (0..40).step_by(3) {
            bend(simd, &mut warp, n, stretch(point(n).pose.at), &within);
        }
        for n in 0..40 {
            let predicted = warp.predict(n);
            assert!(
                (predicted.pose.at - stretch(point(n).pose.at)).norm() < 3.0
                    && predicted.variance < 40.0
            );
            assert!(
                (predicted.pose.heading / stretch(point(n).pose.heading))
                    .arg()
                    .abs()
                    < 0.04
            );
        }
    }
    for (_, level) in levels() {
        vectorised!(level, simd => check(simd));
    }
}
