//! Directions and turns.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Neg, Sub};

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
