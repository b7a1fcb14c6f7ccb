//! Bilinear samples of the ridge wave in a minutia's own frame.

use std::f32::consts::FRAC_PI_2;

use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::ridges::Ridges;
use super::wave::{MARGIN, WAVE_STEPS, Wave};
use crate::geometry::{Angle, Minutia, Pose};
use crate::simd::{LANES, vectorised};

/// Samples in flight between the vector passes and the scalar loads.
const BLOCK: usize = 256;
/// Steps in a pixel of a frame's origin, and in a quarter turn of its direction.
const ORIGIN_STEPS: f32 = 16.0;
const QUARTER_STEPS: u32 = 512;
/// Adding this rounds an offset to 1/256 pixel, after which the interpolation is exact.
const ROUNDER: f32 = 49_152.0;

/// The points of a patch, in pixels at 500 dpi from its centre.
///
/// A patch is seen with its minutia pointing east: `u` runs to the right and `v` down.
#[derive(Clone, Debug)]
pub struct Grid {
    u: Vec<f32>,
    v: Vec<f32>,
    count: usize,
}

impl Grid {
    /// Any `(u, v)` points, in the order that their samples are wanted.
    pub fn new(points: impl IntoIterator<Item = (f32, f32)>) -> Self {
        let (mut u, mut v): (Vec<f32>, Vec<f32>) = points.into_iter().unzip();
        let count = u.len();
        u.resize(count.next_multiple_of(LANES), 0.0);
        v.resize(u.len(), 0.0);
        Self { u, v, count }
    }

    /// `side × side` points, `spacing` apart, row by row.
    pub fn square(side: usize, spacing: f32) -> Self {
        let offset = move |index: usize| (index as f32 - (side as f32 - 1.0) / 2.0) * spacing;
        Self::new((0..side * side).map(|i| (offset(i % side), offset(i / side))))
    }

    /// The `(u, v)` of each point.
    pub fn points(&self) -> impl ExactSizeIterator<Item = (f32, f32)> {
        self.u
            .iter()
            .copied()
            .zip(self.v.iter().copied())
            .take(self.count)
    }
}

/// Where a patch lies, in pixels of the ridge wave.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The centre.
    pub origin: (f32, f32),
    /// The step for one unit of `u`.
    pub along: (f32, f32),
    /// The step for one unit of `v`.
    pub across: (f32, f32),
}

impl Frame {
    /// The frame at `origin` whose `u` axis points in `direction`.
    pub fn new(origin: (f32, f32), direction: Angle) -> Self {
        let along = direction.step();
        Self {
            origin,
            along,
            across: (-along.1, along.0),
        }
    }

    /// The frame at `pose`.
    pub(crate) fn at(pose: &Pose) -> Self {
        Self {
            origin: (pose.at.re, pose.at.im),
            along: (pose.heading.re, pose.heading.im),
            across: (-pose.heading.im, pose.heading.re),
        }
    }

    /// The same frame, seeing `along` and `across` times as far. A negative factor mirrors it.
    pub fn scaled(self, along: f32, across: f32) -> Self {
        Self {
            origin: self.origin,
            along: (self.along.0 * along, self.along.1 * along),
            across: (self.across.0 * across, self.across.1 * across),
        }
    }

    /// Where the patch's point (`u`, `v`) lies on the wave.
    pub fn point(&self, u: f32, v: f32) -> (f32, f32) {
        (
            self.origin.0 + u * self.along.0 + v * self.across.0,
            self.origin.1 + u * self.along.1 + v * self.across.1,
        )
    }
}

impl Ridges {
    /// The frame of a minutia of the caller's image, to 1/16 pixel and 1/2048 turn.
    ///
    /// The rounding takes out floating-point noise, so a quarter-turned image gives the very same
    /// patch. A network in integers would make a different minutia of a nearly equal one.
    pub fn frame(&self, minutia: &Minutia) -> Frame {
        let (x, y) = self.to_wave(minutia.x, minutia.y);
        let rounded = |at: f32| (at * ORIGIN_STEPS).round() / ORIGIN_STEPS;
        let steps = (minutia.direction.radians() / FRAC_PI_2 * QUARTER_STEPS as f32).round() as u32;
        let within_quarter = (steps % QUARTER_STEPS) as f32 / QUARTER_STEPS as f32 * FRAC_PI_2;
        let frame = Frame::new(
            (rounded(x), rounded(y)),
            Angle::from_radians(within_quarter),
        );
        (0..steps / QUARTER_STEPS).fold(frame, |frame, _| Frame {
            along: (-frame.across.0, -frame.across.1),
            across: frame.along,
            ..frame
        })
    }

    /// The wave at each point of `grid` around `minutia`; zero outside the image.
    pub fn patch(&self, grid: &Grid, minutia: &Minutia) -> Vec<f32> {
        let mut patch = vec![0.0; grid.count];
        self.sample(grid, &self.frame(minutia), &mut patch);
        patch
    }

    /// Writes the wave at each point of `grid` in `frame` to `out`.
    ///
    /// # Panics
    /// If `out` does not hold one value for each point.
    pub fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]) {
        self.wave.sample(grid, frame, out);
    }
}

impl Wave {
    /// As [`Ridges::sample`].
    pub fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]) {
        assert_eq!(out.len(), grid.count, "one value for each point");
        vectorised!(simd => sample(simd, self, grid, frame, out));
    }
}

#[simd]
fn sample<S: Simd>(simd: S, wave: &Wave, grid: &Grid, frame: &Frame, out: &mut [f32]) {
    let (width, height) = wave.size;
    let (stride, margin) = (wave.stride() as i32, MARGIN as f32);
    let origin = (
        frame.origin.0 + margin - ROUNDER,
        frame.origin.1 + margin - ROUNDER,
    );
    let bytes: &[u8] = bytemuck::cast_slice(&wave.pairs);
    let Some(last) = bytes.len().checked_sub(4) else {
        return;
    };
    let (mut right, mut down) = ([[0.0; LANES]; BLOCK / LANES], [[0.0; LANES]; BLOCK / LANES]);
    let mut cells = [[0; LANES]; BLOCK / LANES];
    for ((u, v), out) in grid
        .u
        .chunks(BLOCK)
        .zip(grid.v.chunks(BLOCK))
        .zip(out.chunks_mut(BLOCK))
    {
        for (i, (u, v)) in u.as_chunks().0.iter().zip(v.as_chunks().0).enumerate() {
            let (u, v) = (
                f32x16::load_array_ref(simd, u),
                f32x16::load_array_ref(simd, v),
            );
            let x = (u.mul_add(frame.along.0, v * frame.across.0) + ROUNDER) + origin.0;
            let y = (u.mul_add(frame.along.1, v * frame.across.1) + ROUNDER) + origin.1;
            let x = x.max(0.0).min(width as f32 + margin);
            let y = y.max(0.0).min(height as f32 + margin);
            let (column, row): (i32x16<S>, i32x16<S>) = (x.to_int(), y.to_int());
            (x - column.to_float::<f32x16<S>>()).store_slice(&mut right[i]);
            (y - row.to_float::<f32x16<S>>()).store_slice(&mut down[i]);
            ((row * stride + column) << 1).store_slice(&mut cells[i]);
        }
        for cells in &mut cells[..u.len() / LANES] {
            for cell in cells {
                let at = *cell as u32 as usize;
                // A branch, and not a minimum: that would compile to gathers, which are slower.
                assert!(at <= last);
                *cell = bytemuck::pod_read_unaligned(&bytes[at..at + 4]);
            }
        }
        let (whole, rest) = out.as_chunks_mut::<LANES>();
        for (i, out) in whole.iter_mut().enumerate() {
            interpolated(simd, &cells[i], &right[i], &down[i]).store_slice(out);
        }
        if let (i, count @ 1..) = (whole.len(), rest.len()) {
            rest.copy_from_slice(
                &interpolated(simd, &cells[i], &right[i], &down[i]).as_slice()[..count],
            );
        }
    }
}

/// The wave so far `right` and `down` in each of `cells`, which hold their four corners as bytes.
#[inline(always)]
fn interpolated<S: Simd>(
    simd: S,
    cells: &[i32; LANES],
    right: &[f32; LANES],
    down: &[f32; LANES],
) -> f32x16<S> {
    let cell = i32x16::from_slice(simd, cells);
    let (right, down) = (
        f32x16::from_slice(simd, right),
        f32x16::from_slice(simd, down),
    );
    let top_left: f32x16<S> = ((cell << 24) >> 24).to_float();
    let bottom_left: f32x16<S> = ((cell << 16) >> 24).to_float();
    let top_right: f32x16<S> = ((cell << 8) >> 24).to_float();
    let bottom_right: f32x16<S> = (cell >> 24).to_float();
    let top = (top_right - top_left).mul_add(right, top_left);
    let bottom = (bottom_right - bottom_left).mul_add(right, bottom_left);
    (bottom - top).mul_add(down, top) * (1.0 / WAVE_STEPS)
}

#[test]
fn every_path_samples_like_naive_bilinear_interpolation_also_past_the_border() {
    let mut rng = fastrand::Rng::with_seed(3);
    let pixels = (0..40 * 30).map(|_| rng.u8(..)).collect();
    let ridges = Ridges::new(&super::Image::new(pixels, 40, 30, 500.0).unwrap());
    let values = ridges.values();
    let pixel = |x: f32, y: f32| match (0.0..40.0).contains(&x) && (0.0..30.0).contains(&y) {
        true => values[y as usize * 40 + x as usize],
        false => 0.0,
    };
    let (grid, frame) = (
        Grid::square(19, 3.1),
        Frame::new((20.25, 11.0), Angle::from_degrees(33.0)),
    );
    for (name, level) in crate::simd::levels() {
        let mut out = vec![0.0; 19 * 19];
        vectorised!(level, simd => sample(simd, &ridges.wave, &grid, &frame, &mut out));
        for ((u, v), got) in grid.points().zip(out) {
            let (x, y) = frame.point(u, v);
            let naive: f32 = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
                .map(|(i, j)| (x.floor() + i, y.floor() + j))
                .map(|(px, py)| pixel(px, py) * (1.0 - (x - px).abs()) * (1.0 - (y - py).abs()))
                .iter()
                .sum();
            assert!(
                (got - naive).abs() < 4.0 / 256.0,
                "{name}: {got} for {naive}"
            );
        }
    }
}

#[test]
fn a_quarter_turned_wave_gives_the_very_same_patch() {
    let mut rng = fastrand::Rng::with_seed(4);
    let image =
        super::Image::new((0..41 * 30).map(|_| rng.u8(..)).collect(), 41, 30, 500.0).unwrap();
    let (grid, minutia) = (
        Grid::square(19, 1.8),
        Minutia::new(20.3, 11.7, Angle::from_degrees(33.0)),
    );
    let upright = Ridges::new(&image).patch(&grid, &minutia);
    for quarters in 1..4 {
        let turn = super::Turn::new(&image, Angle::from_degrees(90.0 * quarters as f32));
        let turned = Ridges::new(&image.quarter_turned(quarters));
        assert_eq!(turned.patch(&grid, &turn.forward(&minutia)), upright);
    }
}
