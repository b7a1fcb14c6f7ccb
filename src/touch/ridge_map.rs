//! A wave, and which way its ridges run.

use std::sync::LazyLock;

use num_complex::Complex32;

use crate::features::flow::{BORDER, COARSE_PIXELS, orientation};
use crate::geometry::Pose;
use crate::image::plane::Plane;
use crate::image::taps::position;
use crate::image::{Frame, Grid, Wave};

/// The window that the direction is measured in, in samples of half resolution.
const SIGMA: f32 = 4.5;
/// A crest is looked for this many pixels to each side, on so many lines across the ridges.
const CREST_REACH: usize = 6;
const PROFILE: usize = 2 * CREST_REACH + 1;
const LINES: [f32; 5] = [-6.0, -3.0, 0.0, 3.0, 6.0];
/// A crest that is lower than this is background.
const LEAST_CREST: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct RidgeMap {
    pub wave: Wave,
    doubled: [Plane; 2],
    /// On the same coarse grid: near 1 on clear, parallel ridges.
    pub coherence: Plane,
}

impl RidgeMap {
    pub fn new(wave: Wave) -> Self {
        let [cosine, sine, coherence] = orientation(&wave.halved(BORDER), SIGMA);
        Self {
            wave,
            doubled: [cosine, sine],
            coherence,
        }
    }

    /// `at`, heading one of the two ways along its ridges.
    pub fn pose(&self, at: Complex32) -> Pose {
        let x = position(
            at.re,
            self.wave.size.0,
            self.coherence.width,
            COARSE_PIXELS.recip(),
        );
        let y = position(
            at.im,
            self.wave.size.1,
            self.coherence.height,
            COARSE_PIXELS.recip(),
        );
        let [cosine, sine] = self.doubled.each_ref().map(|plane| plane.between(x, y));
        Pose {
            at,
            heading: Complex32::cis(sine.atan2(cosine) / 2.0) * Complex32::I,
        }
    }

    /// The pose on the middle of the ridge nearest to `at`, if there is one.
    pub fn crest_near(&self, at: Complex32) -> Option<Pose> {
        static GRID: LazyLock<Grid> = LazyLock::new(|| {
            let line = |u: f32| (0..PROFILE).map(move |v| (u, v as f32 - CREST_REACH as f32));
            Grid::new(LINES.into_iter().flat_map(line))
        });
        let (pose, mut samples) = (self.pose(at), [[0.0; PROFILE]; LINES.len()]);
        self.wave
            .sample(&GRID, &Frame::at(&pose), samples.as_flattened_mut());
        let profile: [f32; PROFILE] =
            std::array::from_fn(|v| samples.iter().map(|line| line[v]).sum());
        let least = LEAST_CREST * LINES.len() as f32;
        let is_crest =
            |&v: &usize| profile[v] > least.max(profile[v - 1]) && profile[v] >= profile[v + 1];
        let crest = (1..PROFILE - 1)
            .filter(is_crest)
            .min_by_key(|v| v.abs_diff(CREST_REACH))?;
        let (before, top, after) = (profile[crest - 1], profile[crest], profile[crest + 1]);
        let offset = crest as f32 - CREST_REACH as f32
            + 0.5 * (after - before) / (2.0 * top - before - after);
        Some(Pose {
            at: at + pose.heading * Complex32::I * offset,
            ..pose
        })
    }
}

/// Points `spacing` apart about the middle of `size`, at least `margin` inside it, with the sum of
/// their column and row.
pub(super) fn lattice(
    size: (usize, usize),
    spacing: f32,
    margin: f32,
) -> impl Iterator<Item = (Complex32, usize)> {
    let count = |length: usize| ((length as f32 - 2.0 * margin) / spacing) as usize + 1;
    let (columns, rows) = (count(size.0), count(size.1));
    (0..columns * rows).map(move |index| {
        let (column, row) = (index % columns, index / columns);
        let at = Complex32::new(
            position(column as f32, columns, size.0, spacing),
            position(row as f32, rows, size.1, spacing),
        );
        (at, column + row)
    })
}
