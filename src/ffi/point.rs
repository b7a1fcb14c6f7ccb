//! A minutia as C sees it.

use super::input::{array, at_most, choice, code_of};
use super::status::Outcome;
use crate::{Angle, Error, Kind, MAX_MINUTIAE, Minutia};

/// The most minutiae that any call takes for one print.
pub const MINUTIA_MAX_MINUTIAE: usize = 10_000;
const _: () = assert!(MINUTIA_MAX_MINUTIAE == MAX_MINUTIAE);

/// What the ridge does at a minutia: a `MINUTIA_KIND_`.
pub type minutia_kind = u32;
pub const MINUTIA_KIND_UNKNOWN: minutia_kind = 0;
pub const MINUTIA_KIND_ENDING: minutia_kind = 1;
pub const MINUTIA_KIND_BIFURCATION: minutia_kind = 2;

pub(super) const KINDS: &[(minutia_kind, Kind)] = &[
    (MINUTIA_KIND_UNKNOWN, Kind::Unknown),
    (MINUTIA_KIND_ENDING, Kind::Ending),
    (MINUTIA_KIND_BIFURCATION, Kind::Bifurcation),
];

/// A minutia, in pixels of its image.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_point {
    /// From the left.
    pub x: f32,
    /// From the top.
    pub y: f32,
    /// Degrees counter-clockwise from east, as in ISO 19794-2.
    pub direction: f32,
    /// From 0 to 1. After a verifier, the probability that it is genuine.
    pub quality: f32,
    pub kind: minutia_kind,
}

impl From<&Minutia> for minutia_point {
    fn from(minutia: &Minutia) -> Self {
        Self {
            x: minutia.x,
            y: minutia.y,
            direction: minutia.direction.degrees(),
            quality: minutia.quality,
            kind: code_of(minutia.kind, KINDS),
        }
    }
}

pub(super) fn to_points(minutiae: &[Minutia]) -> Vec<minutia_point> {
    minutiae.iter().map(minutia_point::from).collect()
}

pub(super) fn invalid_minutia(index: usize, reason: &str) -> Error {
    let reason = reason.into();
    Error::InvalidMinutia { index, reason }
}

/// # Safety
/// As for [`array`].
pub(super) unsafe fn from_points(
    points: *const minutia_point,
    count: usize,
) -> Outcome<Vec<Minutia>> {
    at_most("the number of minutiae", count, MAX_MINUTIAE)?;
    // SAFETY: the caller's promise.
    let points = unsafe { array("points", points, count) }?;
    let convert = |(index, point): (usize, &minutia_point)| {
        let numbers = [point.x, point.y, point.direction, point.quality];
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(invalid_minutia(index, "it holds NaN or infinity").into());
        }
        Ok(Minutia {
            quality: point.quality,
            kind: choice("kind", point.kind, KINDS)
                .map_err(|_| invalid_minutia(index, "its kind is no MINUTIA_KIND_"))?,
            ..Minutia::new(point.x, point.y, Angle::from_degrees(point.direction))
        })
    };
    points.iter().enumerate().map(convert).collect()
}
