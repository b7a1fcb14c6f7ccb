//! Random numbers of the shapes that augmentation needs.

use std::f32::consts::TAU;

use fastrand::Rng;
use num_complex::Complex32;

/// A number from `low` to `high`.
pub(crate) fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A number from `low` to `high` whose logarithm is spread evenly.
pub(crate) fn log_between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    between(rng, low.ln(), high.ln()).exp()
}

/// A bell-shaped number of mean 0 and deviation 1, never beyond ±3.
pub(crate) fn bell(rng: &mut Rng) -> f32 {
    2.0 * (rng.f32() + rng.f32() + rng.f32() - 1.5)
}

pub(crate) fn any_direction(rng: &mut Rng) -> Complex32 {
    Complex32::cis(between(rng, 0.0, TAU))
}

pub(crate) fn scatter(rng: &mut Rng) -> Complex32 {
    Complex32::new(bell(rng), bell(rng))
}
