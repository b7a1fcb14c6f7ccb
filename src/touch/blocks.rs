//! A touch cut into small squares, each of which can say how far off it lies from other ridges.

use std::sync::LazyLock;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::ridge_map::{RidgeMap, lattice};
use crate::geometry::Pose;
use crate::image::plane::ramp;
use crate::image::{Frame, Grid};
use crate::simd::vectorised;

/// The side of a block, in pixels and in samples.
pub(crate) const BLOCK: f32 = 12.0;
const SIDE: usize = 8;
const SAMPLES: usize = SIDE * SIDE;
/// From the first mean square to the second, a block goes from empty to full of ridges.
const FILLED: (f32, f32) = (0.05, 0.3);
/// This share of the gradient along the ridges is taken for noise, which would slow a slide.
const NOISE_SHARE: f32 = 0.5;
/// A step is made as if the ridges correlated at least this well.
const LEAST_CORRELATION: f32 = 0.55;

pub(super) static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::square(SIDE, BLOCK / SIDE as f32));

pub(super) type Samples = [f32; SAMPLES];

pub(crate) struct Block {
    /// Its middle, heading along its ridges. Its samples lie in that frame.
    pub pose: Pose,
    /// Whether it is on the dark squares of a chessboard.
    pub is_even: bool,
    values: Samples,
    energy: f32,
    /// Along the ridges and across them: each sample's slope, their sum of squares, and their
    /// product with the values.
    slopes: [Samples; 2],
    steepness: [f32; 2],
    drift: [f32; 2],
}

/// How a block lies on other ridges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Agreement {
    /// From 0 to 1: how much there is on both sides.
    pub overlap: f32,
    pub correlation: f32,
    /// The pixels to move along its ridges and across them.
    pub(super) step: [f32; 2],
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &Samples, b: &Samples) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        sum += f32x16::load_array_ref(simd, a) * f32x16::load_array_ref(simd, b);
    }
    sum.reduce_sum()
}

fn fullness(energy: f32) -> f32 {
    ramp(FILLED, energy / SAMPLES as f32)
}

impl Block {
    /// Those of `map` that hold ridges.
    pub fn all_of(map: &RidgeMap) -> Vec<Self> {
        let block = |(at, parity): (Complex32, usize)| vectorised!(simd => block(simd, map, at, parity % 2 == 0));
        lattice(map.wave.size, BLOCK, BLOCK / 2.0 - 2.0)
            .filter_map(block)
            .collect()
    }

    /// From 0 to 1.
    pub fn fullness(&self) -> f32 {
        fullness(self.energy)
    }

    /// How well it knows its place along its ridges and across them; the two sum to about 1.
    pub(super) fn certainty(&self) -> [f32; 2] {
        self.steepness
            .map(|own| own / (self.steepness[0] + self.steepness[1]))
    }

    pub(super) fn against(&self, other: &Samples) -> Agreement {
        vectorised!(simd => against(simd, self, other))
    }
}

#[simd]
fn block<S: Simd>(simd: S, map: &RidgeMap, at: Complex32, is_even: bool) -> Option<Block> {
    const REACH: f32 = 0.75;
    let pose = map.pose(at);
    let sample = |step: Complex32| {
        let (at, mut samples) = (at + pose.heading * step, [0.0; SAMPLES]);
        map.wave
            .sample(&GRID, &Frame::at(&Pose { at, ..pose }), &mut samples);
        samples
    };
    let values = sample(Complex32::ZERO);
    let energy = dot(simd, &values, &values);
    if fullness(energy) == 0.0 {
        return None;
    }
    let slopes = [Complex32::new(REACH, 0.0), Complex32::new(0.0, REACH)].map(|step| {
        let (ahead, behind) = (sample(step), sample(-step));
        std::array::from_fn(|i| (ahead[i] - behind[i]) / (2.0 * REACH))
    });
    let [along, across] = [
        dot(simd, &slopes[0], &slopes[0]),
        dot(simd, &slopes[1], &slopes[1]),
    ];
    let noise = NOISE_SHARE * along.min(across);
    Some(Block {
        pose,
        is_even,
        energy,
        steepness: [
            along - noise + 0.01 * energy,
            across - noise + 0.01 * energy,
        ],
        drift: [
            dot(simd, &slopes[0], &values),
            dot(simd, &slopes[1], &values),
        ],
        values,
        slopes,
    })
}

/// One step of Lucas and Kanade's method, with the other ridges' strength taken out.
#[simd]
fn against<S: Simd>(simd: S, block: &Block, other: &Samples) -> Agreement {
    let energy = dot(simd, other, other) + f32::EPSILON;
    let (gain, strength) = (
        dot(simd, &block.values, other) / block.energy,
        (energy / block.energy).sqrt(),
    );
    let mut step = [0.0; 2];
    for (axis, step) in step.iter_mut().enumerate() {
        let pull = gain * block.drift[axis] - dot(simd, &block.slopes[axis], other);
        *step = pull / (block.steepness[axis] * gain.max(LEAST_CORRELATION * strength));
    }
    Agreement {
        overlap: block.fullness() * fullness(energy),
        correlation: gain / strength,
        step,
    }
}
