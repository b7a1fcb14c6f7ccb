//! Which of a caller's minutiae a template takes.

use std::collections::HashSet;

use super::points::{MAX_TEMPLATE_MINUTIAE, place};
use crate::error::{Error, Result};
use crate::geometry::{Minutia, check_minutiae};
use crate::image::{MAX_SIDE, STANDARD_DPI};

/// No image reaches this far from its origin, however it was turned.
const MAX_COORDINATE: f32 = 2.0 * MAX_SIDE as f32;

/// Refuses minutiae that are too many, not finite, or further out than any image.
pub(crate) fn check_places(minutiae: &[Minutia]) -> Result<()> {
    check_minutiae(minutiae)?;
    let is_far = |m: &Minutia| m.x.abs().max(m.y.abs()) > MAX_COORDINATE;
    match minutiae.iter().position(is_far) {
        Some(index) => Err(Error::InvalidMinutia {
            index,
            reason: format!("it lies more than {MAX_COORDINATE} px from the origin"),
        }),
        None => Ok(()),
    }
}

/// At most [`MAX_TEMPLATE_MINUTIAE`] distinct ones, in their order: the best, and among equals the
/// most central.
pub(crate) fn best_of(minutiae: &[Minutia]) -> Vec<Minutia> {
    let points = place(minutiae, STANDARD_DPI);
    let mut order: Vec<usize> = (0..minutiae.len()).collect();
    order.sort_by(|&a, &b| {
        let by_place = points[a]
            .pose
            .at
            .norm_sqr()
            .total_cmp(&points[b].pose.at.norm_sqr());
        (minutiae[b].quality.total_cmp(&minutiae[a].quality)).then(by_place)
    });
    let mut seen = HashSet::with_capacity(minutiae.len());
    order.retain(|&index| {
        let m = &minutiae[index];
        seen.insert([m.x, m.y, m.direction.radians()].map(f32::to_bits))
    });
    order.truncate(MAX_TEMPLATE_MINUTIAE);
    order.sort_unstable();
    order.into_iter().map(|index| minutiae[index]).collect()
}
