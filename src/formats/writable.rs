//! The check that every writer makes, so that no position wraps or is clipped.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::geometry::{Minutia, check_minutiae};

/// Refuses minutiae whose positions, as `written` gives them, leave `range`.
pub(super) fn check_writable(
    minutiae: &[Minutia],
    range: RangeInclusive<f32>,
    written: impl Fn(&Minutia) -> [f32; 2],
) -> Result<()> {
    check_minutiae(minutiae)?;
    let fits = |m: &Minutia| written(m).iter().all(|v| range.contains(&v.round()));
    match minutiae.iter().position(|m| !fits(m)) {
        None => Ok(()),
        Some(index) => Err(Error::InvalidMinutia {
            index,
            reason: format!(
                "({}, {}) is outside the {} to {} that the format holds",
                minutiae[index].x,
                minutiae[index].y,
                range.start(),
                range.end()
            ),
        }),
    }
}
