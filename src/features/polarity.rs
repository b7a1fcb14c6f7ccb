//! Endings and bifurcations as each other's negatives.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use ndarray::{Array1, ArrayView1};

use super::GaborExpansion;
use super::rows::{check_rows, one_row};
use crate::error::Result;
use crate::geometry::Kind;
use crate::image::Grid;

/// A usual ridge period, in samples.
const PERIOD: f32 = 7.2;
/// The template is this small so that the true period hardly matters.
const SIGMA: f32 = 3.0;

/// An ending is a plane wave with one more turn of phase around it: `cos(2πv / period + θ)`.
static ENDING: LazyLock<Array1<f32>> = LazyLock::new(|| {
    let value = |(u, v): (f32, f32)| {
        (TAU * v / PERIOD + v.atan2(u)).cos() * (-0.5 * (u.hypot(v) / SIGMA).powi(2)).exp()
    };
    Grid::square(GaborExpansion::SIDE, 1.0)
        .points()
        .map(value)
        .collect()
});

/// The kind of the minutia in the middle of a 32×32 patch of the ridge wave, in its own frame.
pub fn kind_of(patch: &[f32]) -> Result<Kind> {
    check_rows(one_row(patch), ENDING.len())?;
    Ok(match ENDING.dot(&ArrayView1::from(patch)) < 0.0 {
        true => Kind::Bifurcation,
        false => Kind::Ending,
    })
}

/// Negates a bifurcation's patch, so that it looks like an ending's. An unknown `kind` is taken
/// from the patch.
pub fn make_ending(patch: &mut [f32], kind: Kind) -> Result<()> {
    let seen = kind_of(patch)?;
    if kind == Kind::Bifurcation || (kind, seen) == (Kind::Unknown, Kind::Bifurcation) {
        patch.iter_mut().for_each(|value| *value = -*value);
    }
    Ok(())
}
