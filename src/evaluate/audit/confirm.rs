//! With no raw image: the confident minutiae that other impressions do not confirm.

use std::f32::consts::{PI, TAU};

use crate::error::{Error, Result};
use crate::evaluate::pairing::SAME_MINUTIA;
use crate::image::STANDARD_DPI;
use crate::matching::Template;
use crate::minutia::{Angle, Minutia};

/// An impression is a witness only if other fingers match as well less often than this.
const FALSE_MATCH_RATE: f64 = 1e-3;
/// Further than this from any paired minutia, the skin's stretch is unknown. At 500 dpi.
const REACH: f32 = 70.0;
/// Pairs this near a point count about equally in placing it.
const SMOOTHING: f32 = 20.0;

/// What other impressions of a finger say of one minutia.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confirmation {
    /// The minutia.
    pub minutia: Minutia,
    /// How many of them match the print and show the skin where it lies.
    pub seen_by: usize,
    /// How many of them have it too.
    pub confirmed_by: usize,
}

impl Confirmation {
    /// Whether its quality is `least_quality` or more, and yet no impression that shows its place
    /// has it.
    pub fn is_suspect(&self, least_quality: f32) -> bool {
        self.minutia.quality >= least_quality && self.seen_by > 0 && self.confirmed_by == 0
    }
}

/// Looks for each minutia of `print` in `others`, which are impressions of the same finger.
///
/// Those that do not match the print are passed over, and it is an error if none does.
pub fn confirm(print: &Template, others: &[Template]) -> Result<Vec<Confirmation>> {
    let unseen = |&minutia| Confirmation {
        minutia,
        seen_by: 0,
        confirmed_by: 0,
    };
    let mut confirmations: Vec<_> = print.minutiae().iter().map(unseen).collect();
    let mut witnesses = 0;
    for other in others {
        let comparison = print.compare(other)?;
        if !comparison.is_match(FALSE_MATCH_RATE) {
            continue;
        }
        witnesses += 1;
        let pair = |&(a, b): &(usize, usize)| (print.minutiae()[a], other.minutiae()[b]);
        let pairs: Vec<_> = comparison.pairs.iter().map(pair).collect();
        for confirmation in &mut confirmations {
            let dpis = (print.dpi(), other.dpi());
            let Some(there) = carry(&confirmation.minutia, &pairs, comparison.rotation, dpis)
            else {
                continue;
            };
            let is_found = other
                .minutiae()
                .iter()
                .any(|m| SAME_MINUTIA.holds(m, &there, other.dpi()));
            confirmation.confirmed_by += usize::from(is_found);
            confirmation.seen_by +=
                usize::from(is_found || is_surrounded(&there, other.minutiae()));
        }
    }
    if witnesses == 0 {
        let message = format!(
            "none of the {} other impressions matches the print",
            others.len()
        );
        return Err(Error::InsufficientData(message));
    }
    Ok(confirmations)
}

/// Where `minutia` falls in the other print: each pair says where by a rigid motion about itself,
/// and the nearest have the most say.
fn carry(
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

/// Whether `point` lies inside the convex hull of `minutiae`: no half turn around it is empty.
fn is_surrounded(point: &Minutia, minutiae: &[Minutia]) -> bool {
    let bearing = |m: &Minutia| Angle::of_step(m.x - point.x, m.y - point.y).radians();
    let mut bearings: Vec<f32> = minutiae.iter().map(bearing).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.extend(bearings.first().map(|first| first + TAU));
    bearings.windows(2).all(|pair| pair[1] - pair[0] < PI)
}
