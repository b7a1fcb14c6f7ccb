//! Which of the assessed candidates stay.

use crate::geometry::{Minutia, Nearby, Tolerance};

/// A minutia of more than this probability is likelier genuine than false.
const LIKELY: f32 = 0.5;
/// A print with this many minutiae needs no doubtful ones.
const PLENTY: usize = 40;
/// A threshold is eased no further than for this share of [`PLENTY`].
const LEAST_SHARE: f32 = 0.35;
/// Candidates this close after correction are one minutia.
pub(super) const TWINS: Tolerance = Tolerance::new(5.0, 35.0);

/// A candidate that stayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kept {
    /// Its place among the candidates.
    pub index: usize,
    /// The minutia, corrected, with its probability as its quality.
    pub minutia: Minutia,
}

pub(super) fn is_likely(minutia: &Minutia) -> bool {
    minutia.quality > LIKELY
}

/// `threshold`, lowered while only `count` minutiae are kept: a matcher that is short of minutiae
/// gains even from doubtful ones.
pub(crate) fn eased(threshold: f32, count: usize) -> f32 {
    threshold
        * (count as f32 / PLENTY as f32)
            .clamp(LEAST_SHARE, 1.0)
            .powi(3)
}

/// The best minutiae first, without twins, while they reach the `least_probability` for the count
/// that is kept so far.
pub(crate) fn best_distinct(
    assessed: &[Minutia],
    dpi: f32,
    least_probability: impl Fn(usize) -> f32,
) -> Vec<Kept> {
    let mut order: Vec<usize> = (0..assessed.len()).collect();
    order.sort_by(|&a, &b| assessed[b].quality.total_cmp(&assessed[a].quality));
    let (mut kept, mut better) = (Vec::new(), Nearby::default());
    for index in order {
        let minutia = assessed[index];
        if minutia.quality < least_probability(kept.len()) {
            break;
        }
        if !better.has_near(&minutia, TWINS, dpi) {
            better.insert(minutia);
            kept.push(Kept { index, minutia });
        }
    }
    kept
}
