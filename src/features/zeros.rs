//! The zeros of the complex ridge wave, which is where minutiae are.
//!
//! With `n` the ridges' normal at a point, `z = Σ g(d) exp(-i ω n·d) wave(point + d)` has the
//! ridges' phase. Around a minutia that phase winds once. The filter is steered to each point's own
//! normal, not picked from a bank, so no direction is preferred.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::flow::{BORDER, FOREGROUND, Flow, STEP};
use crate::geometry::{Angle, Minutia};
use crate::image::Frame;
use crate::image::plane::{Plane, filter_row};
use crate::simd::{lanes::ones, vectorised};

/// The filter's period and the width of its Gaussian, in pixels at 500 dpi. The period is shorter
/// than a ridge's: so narrow a filter still passes ridges, and it parts minutiae that lie close.
const PERIOD: f32 = 6.6;
const SIGMA: f32 = 2.8;
/// Samples that the filter reaches to each side.
const REACH: usize = 3;
/// A minutia has ridges all round it: a mean amplitude of this much, this many samples away.
const LEAST_SUPPORT: f32 = 0.13;
const SUPPORT_RADIUS: f32 = 3.0;
/// Room after a row for a last, partial vector.
const SLACK: usize = 16;

/// The filter's results along one row of samples.
struct Row {
    real: Vec<f32>,
    imaginary: Vec<f32>,
    normal_x: Vec<f32>,
    normal_y: Vec<f32>,
    coherence: Vec<f32>,
}

impl Row {
    fn new(width: usize) -> Self {
        let [real, imaginary, normal_x, normal_y, coherence] =
            std::array::from_fn(|_| vec![0.0; width + SLACK]);
        Self {
            real,
            imaginary,
            normal_x,
            normal_y,
            coherence,
        }
    }
}

impl Flow<'_> {
    /// Every zero on the foreground, in pixels of the caller's image.
    pub fn zeros(&self) -> Vec<Minutia> {
        // A sliver holds no minutia, and a vector would reach past its last row.
        if self.wave.width.min(self.wave.height) < SLACK {
            return Vec::new();
        }
        vectorised!(simd => zeros(simd, self))
    }
}

#[simd]
fn zeros<S: Simd>(simd: S, flow: &Flow) -> Vec<Minutia> {
    let (width, height) = (flow.wave.width, flow.wave.height);
    let (across, down) = flow.enlargement();
    let fields = [&flow.doubled[0], &flow.doubled[1], &flow.coherence]
        .map(|field| field.filtered_across(&across));
    let (mut above, mut below) = (Row::new(width), Row::new(width));
    let mut found = Vec::new();
    let mut amplitude = Plane::zeros(width, height);
    for y in BORDER..height - BORDER {
        std::mem::swap(&mut above, &mut below);
        for (field, row) in fields.iter().zip([
            &mut below.normal_x,
            &mut below.normal_y,
            &mut below.coherence,
        ]) {
            filter_row(
                simd,
                &field.values,
                |value| value,
                down.of(y),
                &mut row[..width],
            );
        }
        filter(
            simd,
            &flow.wave.values[(y - REACH) * width..],
            width,
            &mut below,
        );
        // The last vector runs past the image, and what lies there must count on neither side.
        let parts = below.real.iter().zip(&below.imaginary).take(width - BORDER);
        for (amplitude, (real, imaginary)) in
            amplitude.values[y * width..][..width].iter_mut().zip(parts)
        {
            *amplitude = (real * real + imaginary * imaginary).sqrt();
        }
        wind(simd, [&above, &below], (y - 1, width), &mut found);
    }
    found.retain(|zero| support(&amplitude, zero) > LEAST_SUPPORT);
    for zero in &mut found {
        let (x, y) = flow.sample_to_wave(zero.x, zero.y);
        (zero.x, zero.y) = flow.ridges.to_image(x, y);
    }
    found
}

/// The mean amplitude on a ring around a zero.
fn support(amplitude: &Plane, zero: &Minutia) -> f32 {
    const RING: [(f32, f32); 4] = [(1.0, 0.0), (0.7, 0.7), (0.0, 1.0), (-0.7, 0.7)];
    let frame = Frame::new((zero.x, zero.y), zero.direction).scaled(SUPPORT_RADIUS, SUPPORT_RADIUS);
    let points = RING
        .iter()
        .flat_map(|&(u, v)| [frame.point(u, v), frame.point(-u, -v)]);
    points.map(|(x, y)| amplitude.nearest(x, y)).sum::<f32>() / (2 * RING.len()) as f32
}

/// Turns the row's doubled angles into normals, and filters the `wave` around it along them.
#[simd]
fn filter<S: Simd>(simd: S, wave: &[f32], width: usize, row: &mut Row) {
    let lanes = S::f32s::LEN;
    let window: [f32; REACH + 1] =
        std::array::from_fn(|d| (-0.5 * (d as f32 * STEP / SIGMA).powi(2)).exp());
    let gain = 1.0 / (2.0 * window.iter().sum::<f32>() - 1.0).powi(2);
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    for x in (BORDER..width - BORDER).step_by(lanes) {
        let load = |values: &[f32]| S::f32s::from_slice(simd, &values[x..][..lanes]);
        let foreground = load(&row.coherence).simd_gt(FOREGROUND);
        if !foreground.any_true() {
            zero.store_slice(&mut row.real[x..][..lanes]);
            zero.store_slice(&mut row.imaginary[x..][..lanes]);
            continue;
        }
        let (cosine, sine) = (load(&row.normal_x), load(&row.normal_y));
        let half_cosine = cosine * 0.5 / ((cosine * cosine + sine * sine).sqrt() + 1e-20);
        let normal = [
            (half_cosine + 0.5).max(0.0).sqrt(),
            (-half_cosine + 0.5).max(0.0).sqrt().copysign(sine),
        ];
        // The filter is separable: g(d) exp(i ω n d) for each axis and each distance d.
        let mut taps = [[(one, zero); REACH + 1]; 2];
        for (taps, normal) in taps.iter_mut().zip(normal) {
            let (step_cos, step_sin) = cos_sin::<S>(normal * (TAU * STEP / PERIOD));
            let (mut cos, mut sin) = (one, zero);
            for d in 1..=REACH {
                (cos, sin) = (
                    cos * step_cos - sin * step_sin,
                    sin * step_cos + cos * step_sin,
                );
                taps[d] = (cos * window[d], sin * window[d]);
            }
        }
        let (mut real, mut imaginary) = (zero, zero);
        for dy in 0..=2 * REACH {
            let line = &wave[dy * width + x - REACH..][..2 * REACH + lanes];
            let (mut even, mut odd) = (S::f32s::from_slice(simd, &line[REACH..][..lanes]), zero);
            for d in 1..=REACH {
                let left = S::f32s::from_slice(simd, &line[REACH - d..][..lanes]);
                let right = S::f32s::from_slice(simd, &line[REACH + d..][..lanes]);
                even = (left + right).mul_add(taps[0][d].0, even);
                odd = (left - right).mul_add(taps[0][d].1, odd);
            }
            let (cos, sin) = taps[1][dy.abs_diff(REACH)];
            let sin = if dy < REACH { sin } else { -sin };
            real += even * cos - odd * sin;
            imaginary += even * sin + odd * cos;
        }
        foreground
            .select(real * gain, zero)
            .store_slice(&mut row.real[x..][..lanes]);
        foreground
            .select(imaginary * gain, zero)
            .store_slice(&mut row.imaginary[x..][..lanes]);
        normal[0].store_slice(&mut row.normal_x[x..][..lanes]);
        normal[1].store_slice(&mut row.normal_y[x..][..lanes]);
    }
}

/// Taylor series, good to 0.005 up to two radians.
#[inline(always)]
fn cos_sin<S: Simd>(angle: S::f32s) -> (S::f32s, S::f32s) {
    let square = angle * angle;
    let cos = ((square * (-1.0 / 720.0) + 1.0 / 24.0) * square - 0.5) * square + 1.0;
    let sin =
        (((square * (-1.0 / 5040.0) + 1.0 / 120.0) * square - 1.0 / 6.0) * square + 1.0) * angle;
    (cos, sin)
}

/// The corners of the cell whose top left is `x`, clockwise, as (row, column).
const CORNERS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 1), (1, 0)];

/// Adds a zero for each foreground cell between row `y` and the next, around which the phase winds.
#[simd]
fn wind<S: Simd>(
    simd: S,
    [above, below]: [&Row; 2],
    (y, width): (usize, usize),
    found: &mut Vec<Minutia>,
) {
    let lanes = S::f32s::LEN;
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    let end = width - BORDER - 1;
    for x in (BORDER..end).step_by(lanes) {
        let load = |values: &[f32], column: usize| {
            S::f32s::from_slice(simd, &values[x + column..][..lanes])
        };
        if !load(&above.coherence, 0).simd_gt(FOREGROUND).any_true() {
            continue;
        }
        let (mut corners, mut coherence) = ([(zero, zero); 4], one);
        for (corner, (row, column)) in corners.iter_mut().zip(CORNERS) {
            let row = [above, below][row];
            // A normal has no sign, and reversing it conjugates z: follow the first corner's.
            let agreement = load(&row.normal_x, column) * load(&above.normal_x, 0)
                + load(&row.normal_y, column) * load(&above.normal_y, 0);
            *corner = (
                load(&row.real, column),
                load(&row.imaginary, column) * one.copysign(agreement),
            );
            coherence = coherence.min(load(&row.coherence, column));
        }
        let mut turns = zero;
        for (k, &(real, imaginary)) in corners.iter().enumerate() {
            let (next_real, next_imaginary) = corners[(k + 1) % 4];
            // An edge that crosses the real axis goes half a turn round, one way or the other.
            let half_turn = (one * 0.5).copysign(real * next_imaginary - imaginary * next_real);
            turns += (imaginary.simd_gt(0.0) ^ next_imaginary.simd_gt(0.0)).select(half_turn, zero);
        }
        let turns: S::i32s = coherence.simd_gt(FOREGROUND).select(turns, zero).to_int();
        for lane in ones((!turns.simd_eq(0)).to_bitmask()).take_while(|lane| x + lane < end) {
            found.push(locate([above, below], x + lane, y, turns[lane]));
        }
    }
}

/// The zero in the cell at (`x`, `y`), in samples: nearest its weakest corner, and pointing to the side
/// that has one ridge more.
fn locate(rows: [&Row; 2], x: usize, y: usize, winding: i32) -> Minutia {
    let first = (rows[0].normal_x[x], rows[0].normal_y[x]);
    let (mut total, mut right, mut down, mut normal) = (0.0, 0.0, 0.0, (0.0, 0.0));
    for (row, column) in CORNERS {
        let (values, at) = (rows[row], x + column);
        let weight = 1.0 / (values.real[at].powi(2) + values.imaginary[at].powi(2) + 1e-12).sqrt();
        total += weight;
        right += weight * column as f32;
        down += weight * row as f32;
        let (nx, ny) = (values.normal_x[at], values.normal_y[at]);
        let weight = weight.copysign(nx * first.0 + ny * first.1);
        normal = (normal.0 + weight * nx, normal.1 + weight * ny);
    }
    let (x, y) = (x as f32 + right / total, y as f32 + down / total);
    let sign = winding as f32;
    Minutia::new(x, y, Angle::of_step(sign * normal.1, -sign * normal.0))
}
