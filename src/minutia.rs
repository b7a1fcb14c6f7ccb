//! A minutia, in the one convention that the library uses inside.

use std::collections::HashSet;
use std::f32::consts::{PI, TAU};
use std::ops::{Add, Neg, Sub};

use crate::error::{Error, Result, check_limit};

/// The most minutiae that any call takes for one print.
pub const MAX_MINUTIAE: usize = 10_000;

/// A direction or a turn: counter-clockwise from east as the image is seen, as in ISO 19794-2.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angle(f32);

impl Angle {
    /// East, or no turn.
    pub const ZERO: Self = Self(0.0);

    /// Any number of radians, wrapped to one turn.
    pub fn from_radians(radians: f32) -> Self {
        let wrapped = radians - TAU * (radians / TAU).floor();
        // Rounding can leave the result just outside the turn; NaN stays, to be reported.
        let is_inside = (0.0..TAU).contains(&wrapped) || wrapped.is_nan();
        Self(if is_inside { wrapped } else { 0.0 })
    }

    /// Any number of degrees, wrapped to one turn.
    pub fn from_degrees(degrees: f32) -> Self {
        Self::from_radians(degrees.rem_euclid(360.0).to_radians())
    }

    /// The direction of a step of `dx` to the right and `dy` down.
    pub fn of_step(dx: f32, dy: f32) -> Self {
        Self::from_radians((-dy).atan2(dx))
    }

    /// In `0..2π`.
    pub fn radians(self) -> f32 {
        self.0
    }

    /// In `0..360`.
    pub fn degrees(self) -> f32 {
        self.0.to_degrees() % 360.0
    }

    /// In `-π..=π`.
    pub fn signed_radians(self) -> f32 {
        if self.0 > PI { self.0 - TAU } else { self.0 }
    }

    /// In `-180..=180`.
    pub fn signed_degrees(self) -> f32 {
        self.signed_radians().to_degrees()
    }

    /// The shorter way round to `other`, in `0..=180` degrees.
    pub fn degrees_to(self, other: Self) -> f32 {
        (self - other).signed_degrees().abs()
    }

    /// One pixel in this direction, as (right, down).
    pub fn step(self) -> (f32, f32) {
        let (sin, cos) = self.0.sin_cos();
        (cos, -sin)
    }

    /// The step (`dx` right, `dy` down) turned by this angle.
    pub fn turn(self, dx: f32, dy: f32) -> (f32, f32) {
        let (sin, cos) = self.0.sin_cos();
        (dx * cos + dy * sin, dy * cos - dx * sin)
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::from_radians(self.0 + other.0)
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::from_radians(self.0 - other.0)
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self::from_radians(-self.0)
    }
}

/// What the ridge does at a minutia.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// The ridge ends.
    Ending,
    /// The ridge forks.
    Bifurcation,
    /// The source does not say, as in an xyt file.
    #[default]
    Unknown,
}

/// A point where a ridge ends or forks.
///
/// Positions are in pixels of the caller's image; (0, 0) is the centre of the top left pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Minutia {
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
    /// An ending's direction points back along its ridge; a bifurcation's, between its branches.
    pub direction: Angle,
    /// Ending or bifurcation.
    pub kind: Kind,
    /// From 0 to 1. After a verifier, the probability that the minutia is genuine.
    pub quality: f32,
}

impl Minutia {
    /// A minutia of unknown kind and full quality.
    pub fn new(x: f32, y: f32, direction: Angle) -> Self {
        Self {
            x,
            y,
            direction,
            kind: Kind::Unknown,
            quality: 1.0,
        }
    }

    /// The distance to `other` in pixels.
    pub fn distance_to(&self, other: &Self) -> f32 {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// The mean of two sightings of one minutia, of the surer one's kind.
    pub(crate) fn midpoint(&self, other: &Self) -> Self {
        let half_turn =
            Angle::from_radians((other.direction - self.direction).signed_radians() / 2.0);
        Self {
            x: self.x.midpoint(other.x),
            y: self.y.midpoint(other.y),
            direction: self.direction + half_turn,
            kind: if self.quality >= other.quality {
                self.kind
            } else {
                other.kind
            },
            quality: self.quality.midpoint(other.quality),
        }
    }

    /// Whether `other` lies within `pixels` and points the same way within `degrees`.
    pub fn is_near(&self, other: &Self, pixels: f32, degrees: f32) -> bool {
        self.distance_to(other) <= pixels && self.direction.degrees_to(other.direction) <= degrees
    }
}

/// Of `close` pairs, each a distance and places in two lists, the nearest first with no place twice.
pub(crate) fn nearest_first(mut close: Vec<(f32, [usize; 2])>) -> Vec<[usize; 2]> {
    close.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut used = [HashSet::new(), HashSet::new()];
    let mut pairs = Vec::new();
    for (_, [i, j]) in close {
        if !used[0].contains(&i) && used[1].insert(j) {
            used[0].insert(i);
            pairs.push([i, j]);
        }
    }
    pairs
}

/// Refuses a list that is too long or holds NaN or infinity.
pub(crate) fn check_minutiae(minutiae: &[Minutia]) -> Result<()> {
    check_limit("the number of minutiae", minutiae.len(), MAX_MINUTIAE)?;
    let is_finite = |m: &Minutia| {
        [m.x, m.y, m.direction.0, m.quality]
            .iter()
            .all(|value| value.is_finite())
    };
    match minutiae.iter().position(|m| !is_finite(m)) {
        Some(index) => Err(Error::InvalidMinutia {
            index,
            reason: "its position, direction or quality is not a finite number".into(),
        }),
        None => Ok(()),
    }
}

/// Refuses what [`check_minutiae`] does, and a minutia outside an image. `list` names them.
pub(crate) fn check_inside(
    minutiae: &[Minutia],
    (width, height): (usize, usize),
    list: &str,
) -> Result<()> {
    check_minutiae(minutiae)?;
    // Extractors differ by a pixel in where they put the border.
    let inside = |at: f32, length: usize| (-1.0..=length as f32).contains(&at);
    let is_outside = |m: &Minutia| !inside(m.x, width) || !inside(m.y, height);
    let Some(index) = minutiae.iter().position(is_outside) else {
        return Ok(());
    };
    let Minutia { x, y, .. } = minutiae[index];
    let reason = format!(
        "({x}, {y}) lies outside the {width}x{height} image, so the {list} do not fit the image"
    );
    Err(Error::InvalidMinutia { index, reason })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_wrap_and_turn_counter_clockwise() {
        assert!((Angle::from_degrees(-90.0).degrees() - 270.0).abs() < 1e-3);
        assert_eq!(Angle::from_radians(-1e-9).radians(), 0.0);
        let (dx, dy) = Angle::from_degrees(90.0).turn(1.0, 0.0);
        assert!(
            dx.abs() < 1e-6 && (dy + 1.0).abs() < 1e-6,
            "east turns to up"
        );
        assert!((Angle::of_step(0.0, -1.0).degrees() - 90.0).abs() < 1e-3);
        let apart = Angle::from_degrees(350.0).degrees_to(Angle::from_degrees(10.0));
        assert!((apart - 20.0).abs() < 1e-3);
    }

    #[test]
    fn a_nan_direction_is_named_by_its_index() {
        let good = Minutia::new(1.0, 1.0, Angle::ZERO);
        let bad = Minutia::new(1.0, 1.0, Angle::from_degrees(f32::NAN));
        let result = check_minutiae(&[good, bad]);
        assert!(matches!(
            result,
            Err(Error::InvalidMinutia { index: 1, .. })
        ));
    }
}
