//! Following the skin from one impression to another, by the pairs that are known.

use super::angle::Angle;
use super::minutia::{Minutia, STANDARD_DPI};

/// Further than this from any paired minutia, the skin's stretch is unknown. At 500 dpi.
const REACH: f32 = 70.0;
/// Pairs this near a point count about equally in placing it.
const SMOOTHING: f32 = 20.0;

/// Where `minutia` falls in the other print: each pair says where by a rigid motion about itself,
/// and the nearest have the most say.
pub(crate) fn carry(
    minutia: &Minutia,
    pairs: &[(Minutia, Minutia)],
    turn: Angle,
    (from_dpi, to_dpi): (f32, f32),
) -> Option<Minutia> {
    let (mut x, mut y, mut total, mut nearest) = (0.0, 0.0, 0.0, f32::INFINITY);
    for (from, to) in pairs {
        let distance = minutia.distance_to(from) * STANDARD_DPI / from_dpi;
        let weight = (1.0 + (distance / SMOOTHING).powi(2)).powi(-3);
        let (dx, dy) = turn.turn(minutia.x - from.x, minutia.y - from.y);
        x += weight * (to.x + dx * to_dpi / from_dpi);
        y += weight * (to.y + dy * to_dpi / from_dpi);
        total += weight;
        nearest = nearest.min(distance);
    }
    (nearest <= REACH).then(|| Minutia::new(x / total, y / total, minutia.direction + turn))
}
