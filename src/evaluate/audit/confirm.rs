//! With no raw image: the confident minutiae that other impressions do not confirm.

use std::f32::consts::{PI, TAU};

use crate::error::{Error, Result};
use crate::geometry::{Angle, Minutia};
use crate::geometry::{Tolerance, carry};
use crate::matching::Template;

/// An impression counts only if other fingers match as well less often than this.
const FALSE_MATCH_RATE: f64 = 1e-3;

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
    let mut matching_impressions = 0;
    for other in others {
        let comparison = print.compare(other)?;
        if !comparison.is_match(FALSE_MATCH_RATE) {
            continue;
        }
        matching_impressions += 1;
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
                .any(|m| Tolerance::SAME_MINUTIA.holds(m, &there, other.dpi()));
            confirmation.confirmed_by += usize::from(is_found);
            confirmation.seen_by +=
                usize::from(is_found || is_surrounded(&there, other.minutiae()));
        }
    }
    if matching_impressions == 0 {
        let message = format!(
            "none of the {} other impressions matches the print",
            others.len()
        );
        return Err(Error::InsufficientData(message));
    }
    Ok(confirmations)
}

/// Whether `point` lies inside the convex hull of `minutiae`: no half turn around it is empty.
fn is_surrounded(point: &Minutia, minutiae: &[Minutia]) -> bool {
    let bearing = |m: &Minutia| Angle::of_step(m.x - point.x, m.y - point.y).radians();
    let mut bearings: Vec<f32> = minutiae.iter().map(bearing).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.extend(bearings.first().map(|first| first + TAU));
    bearings.windows(2).all(|pair| pair[1] - pair[0] < PI)
}
