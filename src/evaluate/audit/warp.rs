//! The global geometric correction between a raw image and its processed copy.
//!
//! With (u, v) a processed point and r² = u² + v², each raw coordinate is a weighted sum of
//! 1, u, v (shift, turn, scale, shear), u², uv, v² (keystone) and u r², v r² (a lens).

use ndarray::{Array1, Array2, s};

use super::search::{Guess, search};
use crate::error::{Error, Result};
use crate::image::Ridges;
use crate::image::plane::Plane;
use crate::symmetric::whitening;

const TERMS: usize = 8;
const AFFINE_TERMS: usize = 3;
/// The pixels in one unit of u and v; also the radius of the first fit, which then doubles.
const UNIT: f32 = 128.0;
const ROUNDS: usize = 8;
/// The fit reads every second pixel, or fewer on a large image.
const MAX_SAMPLES: f32 = 60_000.0;
/// A sample counts half where the waves' local mean squared difference is this.
const HALF_WEIGHT_ERROR: f32 = 0.15;
const ERROR_SIGMA: f32 = 2.5;
/// Keeps terms that the print does not determine where they are.
const DAMPING: f64 = 1.0;
/// Near its border a wave depends on what lies beyond, which the two images do not share.
const BORDER: f32 = 10.0;
/// Unrelated ridges stay below this.
const LEAST_CORRELATION: f32 = 0.5;

/// From pixels of the processed wave to pixels of the raw one.
#[derive(Clone, Copy)]
pub(super) struct Warp {
    anchor: (f32, f32),
    weights: [[f32; TERMS]; 2],
    pub negative: bool,
}

impl Warp {
    pub fn between(raw: &Ridges, processed: &Ridges) -> Result<Self> {
        let (mut raw, processed) = (wave(raw)?, wave(processed)?);
        let mut warp = Self::from(search(&raw, &processed));
        if warp.negative {
            raw.values.iter_mut().for_each(|value| *value = -*value);
        }
        let mut correlation = 0.0;
        let (mut radius, mut terms) = (UNIT, AFFINE_TERMS);
        while terms == AFFINE_TERMS || radius < 2.0 * processed.width.max(processed.height) as f32 {
            for _ in 0..ROUNDS {
                correlation = warp.improve(&raw, &processed, radius, terms);
            }
            radius *= if terms == TERMS { 2.0 } else { 1.0 };
            terms = TERMS;
        }
        if correlation >= LEAST_CORRELATION {
            return Ok(warp);
        }
        Err(Error::InvalidArgument(format!(
            "the images do not show one capture: aligned as well as can be, their ridges correlate by only {correlation:.2}"
        )))
    }

    pub fn anchor(&self) -> (f32, f32) {
        self.anchor
    }

    pub fn apply(&self, x: f32, y: f32) -> (f32, f32) {
        let terms = self.terms(x, y);
        self.weights
            .map(|weights| weights.iter().zip(terms).map(|(w, term)| w * term).sum())
            .into()
    }

    fn terms(&self, x: f32, y: f32) -> [f32; TERMS] {
        let (u, v) = ((x - self.anchor.0) / UNIT, (y - self.anchor.1) / UNIT);
        let squared = u * u + v * v;
        [1.0, u, v, u * u, u * v, v * v, u * squared, v * squared]
    }

    /// One Gauss-Newton step on Σ w (processed − raw ∘ warp)² within `radius` of the anchor, where
    /// w is small in regions that disagree. Returns the waves' correlation before the step.
    fn improve(&mut self, raw: &Plane, processed: &Plane, radius: f32, terms: usize) -> f32 {
        let span = |centre: f32, length: usize| {
            let (first, last) = (
                (centre - radius).max(BORDER),
                (centre + radius).min(length as f32 - BORDER),
            );
            first as usize..last as usize
        };
        let (across, down) = (
            span(self.anchor.0, processed.width),
            span(self.anchor.1, processed.height),
        );
        let stride = (((across.len() * down.len()) as f32 / MAX_SAMPLES)
            .sqrt()
            .ceil() as usize)
            .max(2);
        let (across, down) = (across.step_by(stride), down.step_by(stride));
        let mut errors = Plane::zeros(across.len(), down.len());
        let mut samples = Vec::new();
        let (mut product, mut raw_energy, mut energy) = (0.0, f32::EPSILON, f32::EPSILON);
        for (index, (x, y)) in down
            .flat_map(|y| across.clone().map(move |x| (x, y)))
            .enumerate()
        {
            let value = processed.values[y * processed.width + x];
            let (x, y) = (x as f32, y as f32);
            if let Some((expected, slope)) = value_and_slope(raw, self.apply(x, y)) {
                errors.values[index] = (value - expected).powi(2);
                samples.push((index, self.terms(x, y), slope, value - expected));
                product += value * expected;
                raw_energy += expected * expected;
                energy += value * value;
            }
        }
        if samples.is_empty() {
            return 0.0;
        }
        let errors = errors.blurred(ERROR_SIGMA);
        let mut system = Array2::<f64>::zeros((samples.len(), 2 * terms + 1));
        for (mut row, (index, basis, slope, error)) in system.rows_mut().into_iter().zip(samples) {
            let root_weight = (1.0 + errors.values[index] / HALF_WEIGHT_ERROR)
                .sqrt()
                .recip();
            let derivatives = slope
                .iter()
                .flat_map(|slope| basis[..terms].iter().map(move |term| slope * term));
            row.iter_mut()
                .zip(derivatives.chain([error]))
                .for_each(|(cell, value)| *cell = f64::from(root_weight * value));
        }
        let step = solve(system.t().dot(&system));
        for (index, change) in step.iter().flatten().enumerate() {
            self.weights[index / terms][index % terms] += *change as f32;
        }
        product / (raw_energy * energy).sqrt()
    }
}

impl From<Guess> for Warp {
    fn from(guess: Guess) -> Self {
        let length = guess.scale * UNIT;
        let (along_u, along_v) = (guess.turn.turn(length, 0.0), guess.turn.turn(0.0, length));
        let mut weights = [[0.0; TERMS]; 2];
        weights[0][..AFFINE_TERMS].copy_from_slice(&[guess.shift.0, along_u.0, along_v.0]);
        weights[1][..AFFINE_TERMS].copy_from_slice(&[guess.shift.1, along_u.1, along_v.1]);
        Self {
            anchor: guess.anchor,
            weights,
            negative: guess.negative,
        }
    }
}

fn wave(ridges: &Ridges) -> Result<Plane> {
    let ((width, height), values) = (ridges.size(), ridges.values());
    if values.iter().all(|&value| value == 0.0) {
        return Err(Error::NoFinger);
    }
    Ok(Plane {
        values,
        width,
        height,
    })
}

/// The bilinear value at a point and its derivatives along x and y, or `None` near the border.
fn value_and_slope(wave: &Plane, (x, y): (f32, f32)) -> Option<(f32, [f32; 2])> {
    let inside = |at: f32, length: usize| (BORDER..length as f32 - BORDER).contains(&at);
    if !inside(x, wave.width) || !inside(y, wave.height) {
        return None;
    }
    let (left, top) = (x as usize, y as usize);
    let (right, down) = (x - left as f32, y - top as f32);
    let [a, b, c, d] =
        [0, 1, wave.width, wave.width + 1].map(|step| wave.values[top * wave.width + left + step]);
    let (upper, lower) = (a + right * (b - a), c + right * (d - c));
    Some((
        upper + down * (lower - upper),
        [b - a + down * (d - c - b + a), lower - upper],
    ))
}

/// Solves damped normal equations, whose last column is the right side.
fn solve(system: Array2<f64>) -> Option<Array1<f64>> {
    let unknowns = system.ncols() - 1;
    let normal = system.slice(s![..unknowns, ..unknowns]).to_owned();
    let root = whitening(&normal, DAMPING).ok()?;
    Some(root.dot(&root.t().dot(&system.slice(s![..unknowns, unknowns]))))
}
