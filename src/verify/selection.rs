//! Which of the assessed candidates stay.

use crate::geometry::{Minutia, Nearby, Tolerance};

/// A minutia of more than this probability is likelier genuine than false.
const LIKELY: f32 = 0.5;
/// A print with this many minutiae needs no doubtful ones.
pub(super) const PLENTY: usize = 40;
/// A threshold is eased no further than for this share of [`PLENTY`].
const LEAST_SHARE: f32 = 0.35;
/// Candidates this close after correction are one minutia.
const TWINS: Tolerance = Tolerance::new(5.0, 35.0);
/// Minutiae this close and this parallel pass for one another within a matcher's tolerance.
const CROWDED: Tolerance = Tolerance::new(24.0, 20.0);
/// A list is thinned no further: strangers with so few minutiae score low, and owners need them all.
const FEWEST_THINNED: usize = 32;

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

/// Drops from `kept`, which is best first, those that crowd a better one: the worst first, and
/// never down to fewer than `keep_at_least`.
///
/// A matcher pairs a crowd with any stranger's crowd, in several ways at once. False minutiae
/// hide that, so a clean list would give strangers higher scores than the candidates did.
pub(super) fn thin_crowds(kept: &mut Vec<Kept>, dpi: f32, keep_at_least: usize) {
    let spare = kept.len().saturating_sub(keep_at_least.max(FEWEST_THINNED));
    let (mut crowding, mut better) = (Vec::new(), Nearby::default());
    for (place, Kept { minutia, .. }) in kept.iter().enumerate() {
        if better.has_near(minutia, CROWDED, dpi) {
            crowding.push(place);
        } else {
            better.insert(*minutia);
        }
    }
    for &place in crowding.iter().rev().take(spare) {
        kept.remove(place);
    }
}

#[test]
fn the_worst_of_a_crowd_go_while_enough_remain() {
    let at = |x: usize, y, degrees| Minutia::new(x as f32, y, crate::Angle::from_degrees(degrees));
    let thinned = |apart: usize, dpi, keep_at_least| {
        let beside = [at(0, 15.0, 10.0), at(0, -15.0, 90.0), at(50, 15.0, 350.0)];
        let minutiae = (0..apart).map(|i| at(50 * i, 0.0, 0.0)).chain(beside);
        let mut kept =
            Vec::from_iter((minutiae.enumerate()).map(|(index, minutia)| Kept { index, minutia }));
        thin_crowds(&mut kept, dpi, keep_at_least);
        Vec::from_iter(kept[apart..].iter().map(|kept| kept.index - apart))
    };
    assert_eq!(thinned(FEWEST_THINNED, 500.0, 0), [1]);
    assert_eq!(thinned(FEWEST_THINNED - 2, 500.0, 0), [0, 1]);
    assert_eq!(thinned(FEWEST_THINNED, 500.0, 100), [0, 1, 2]);
    assert_eq!(thinned(FEWEST_THINNED, 250.0, 0), [0, 1, 2]);
}
