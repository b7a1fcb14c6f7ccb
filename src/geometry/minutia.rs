//! A minutia, in the one convention that the library uses inside.

use super::angle::Angle;
use crate::error::{Error, Result, check_limit};

/// The resolution that the library works at, and that its lengths are given in.
pub const STANDARD_DPI: f32 = 500.0;
/// The most minutiae that any call takes for one print.
pub const MAX_MINUTIAE: usize = 10_000;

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

/// Refuses a list that is too long or holds NaN or infinity.
pub(crate) fn check_minutiae(minutiae: &[Minutia]) -> Result<()> {
    check_limit("the number of minutiae", minutiae.len(), MAX_MINUTIAE)?;
    let is_finite = |m: &Minutia| {
        [m.x, m.y, m.direction.radians(), m.quality]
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
