//! From the ridge wave to grey values.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::flow::{BATCH, Batch, phasor, wave};
use super::placement::Placement;
use super::{Finger, Impression};
use crate::geometry::Angle;
use crate::simd::{bytes::round_all, vectorised};

const PAPER: f32 = 238.0;
const INK: f32 = 45.0;
/// Ink per unit of the wave: over 0.5, ridges and valleys have flat tops.
const SHARPNESS: f32 = 0.65;
/// What the wave is raised by at full pressure.
const PRESSURE_BIAS: f32 = 0.6;
/// At full noise: the grain's range in grey levels, and each blotch wave's share of the ridge wave.
const GRAIN: f32 = 130.0;
const BLOTCH_DEPTH: f32 = 0.3;
/// Blotches are a sum of plane waves with about these lengths.
const BLOTCH_PERIODS: [f32; 8] = [7.0, 11.0, 15.0, 23.0, 37.0, 59.0, 97.0, 170.0];

/// Turns per pixel along x and y, and the turns at the origin.
type Blotch = [f32; 3];

pub(super) fn render(finger: &Finger, impression: &Impression, placement: &Placement) -> Vec<u8> {
    vectorised!(simd => render_with(simd, finger, impression, placement))
}

#[simd]
pub(super) fn render_with<S: Simd>(
    simd: S,
    finger: &Finger,
    impression: &Impression,
    placement: &Placement,
) -> Vec<u8> {
    let mut rng = Rng::with_seed(impression.seed ^ finger.seed.rotate_left(32));
    let blotches: [Blotch; 8] = BLOTCH_PERIODS.map(|period| {
        let (dx, dy) = Angle::from_degrees(360.0 * rng.f32()).step();
        let period = period * (0.85 + 0.3 * rng.f32());
        [dx / period, dy / period, rng.f32()]
    });
    let mut pixels = vec![0; impression.width * impression.height];
    let mut grain = [0; 2 * BATCH];
    for (row, out) in pixels.chunks_exact_mut(impression.width).enumerate() {
        for (first, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            let [mut x, mut y, mut touch] = [[0.0; BATCH]; 3];
            for i in 0..BATCH {
                (x[i], y[i]) = placement.pad((first + i as i32) as f32, row as f32);
                touch[i] = placement.touch(x[i], y[i]);
            }
            let mut greys = [PAPER; BATCH];
            if touch != [0.0; BATCH] {
                let bias = bias(impression, &blotches, (&x, &y));
                for crease in &placement.creases {
                    for i in 0..BATCH {
                        touch[i] *= (0.5 + 0.5 * crease.distance(x[i], y[i])).clamp(0.0, 1.0);
                    }
                }
                for i in 0..BATCH {
                    (x[i], y[i]) = placement.skin(x[i], y[i]);
                }
                let (ridges, _) = wave(simd, &finger.flow, &finger.factors, (&x, &y));
                for i in 0..BATCH {
                    let ink = (0.5 + SHARPNESS * (ridges[i] + bias[i])).clamp(0.0, 1.0);
                    greys[i] += (INK - PAPER) * ink * touch[i];
                }
            }
            rng.fill(&mut grain);
            for i in 0..BATCH {
                let speck = (f32::from(grain[i]) - f32::from(grain[BATCH + i])) / 255.0;
                // Bare glass is much quieter than skin.
                greys[i] += speck * GRAIN * impression.noise * (0.06 + 0.94 * touch[i]);
            }
            round_all(simd, &greys, out);
        }
    }
    pixels
}

/// What pressure and blotches add to the wave at each pad point.
#[inline(always)]
fn bias(impression: &Impression, blotches: &[Blotch], (x, y): (&Batch, &Batch)) -> Batch {
    let mut bias = [PRESSURE_BIAS * impression.pressure; BATCH];
    let depth = BLOTCH_DEPTH * impression.noise;
    for [a, b, c] in blotches {
        for i in 0..BATCH {
            bias[i] += depth * phasor(a * x[i] + b * y[i] + c).re;
        }
    }
    bias
}
