//! Thinning crowds of parallel minutiae.
//!
//! A matcher pairs a crowd with any stranger's crowd, in several ways at once. An extractor's
//! errors hide that, so a corrected list gives strangers higher scores than the candidates did.

use super::selection::Kept;
use crate::geometry::{Minutia, Tolerance};

/// Minutiae this close and this parallel can pass for one another in a matcher.
const CROWDED: Tolerance = Tolerance::new(30.0, 20.0);
/// A list is thinned no further: strangers with so few minutiae score low, and owners need them all.
const FEWEST_THINNED: usize = 32;
/// A probability that is lower by more than this is likely to be lower in the next print too.
const CLEARLY_WORSE: f32 = 0.15;

/// Drops one of each crowded pair, the closest and the most doubtful first, but never down to fewer
/// than `keep_at_least`.
pub(super) fn thin_crowds(kept: &mut Vec<Kept>, dpi: f32, keep_at_least: usize) {
    let mut spare = kept.len().saturating_sub(keep_at_least.max(FEWEST_THINNED));
    if spare == 0 {
        return;
    }
    kept.sort_by(|a, b| a.minutia.x.total_cmp(&b.minutia.x));
    let mut stays = vec![true; kept.len()];
    for pair in crowded_pairs(kept, dpi) {
        if spare > 0 && stays[pair.winner] && stays[pair.loser] {
            stays[pair.loser] = false;
            spare -= 1;
        }
    }
    let mut stays = stays.into_iter();
    kept.retain(|_| stays.next() == Some(true));
}

struct CrowdedPair {
    winner: usize,
    loser: usize,
    /// What the loser is worth: more the further it stands apart, and the likelier it is.
    worth: f32,
}

/// The pairs among `kept`, which runs from left to right, the least worth first.
fn crowded_pairs(kept: &[Kept], dpi: f32) -> Vec<CrowdedPair> {
    let (at, reach) = (|place: usize| &kept[place].minutia, CROWDED.pixels_at(dpi));
    let mut pairs = Vec::new();
    for a in 0..kept.len() {
        let strip = (a + 1..kept.len()).take_while(|&b| at(b).x - at(a).x <= reach);
        for b in strip.filter(|&b| CROWDED.holds(at(a), at(b), dpi)) {
            let (winner, loser) = if wins(at(a), at(b)) { (a, b) } else { (b, a) };
            pairs.push(CrowdedPair {
                winner,
                loser,
                worth: at(a).distance_to(at(b)) / reach + at(loser).quality,
            });
        }
    }
    pairs.sort_by(|a, b| a.worth.total_cmp(&b.worth));
    pairs
}

/// Every print of a finger must keep the same one, so between equals the one behind stays.
fn wins(minutia: &Minutia, other: &Minutia) -> bool {
    if (minutia.quality - other.quality).abs() > CLEARLY_WORSE {
        return minutia.quality > other.quality;
    }
    let (along_x, along_y) = minutia.midpoint(other).direction.turn(1.0, 0.0);
    (other.x - minutia.x) * along_x + (other.y - minutia.y) * along_y > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Angle;

    /// Which of `crowd`, as (x, y, degrees, quality), stay among `lone` others after a turn.
    fn staying(crowd: &[[f32; 4]], lone: usize, degrees: f32, dpi: f32) -> Vec<usize> {
        let turn = Angle::from_degrees(degrees);
        let others = (1..=lone).map(|i| [100.0 * i as f32, 0.0, 0.0, 1.0]);
        let as_kept = |(index, [x, y, direction, quality]): (usize, [f32; 4])| {
            let (x, y) = turn.turn(x, y);
            let minutia = Minutia {
                quality,
                ..Minutia::new(x, y, Angle::from_degrees(direction) + turn)
            };
            Kept { index, minutia }
        };
        let all = crowd.iter().copied().chain(others);
        let mut kept = Vec::from_iter(all.enumerate().map(as_kept));
        thin_crowds(&mut kept, dpi, 0);
        let mut staying = Vec::from_iter(kept.iter().map(|kept| kept.index));
        staying.sort();
        staying.truncate(kept.len() - lone);
        staying
    }

    #[test]
    fn the_one_behind_stays_at_any_turn_unless_it_is_clearly_worse() {
        for degrees in [0.0, 70.0, 200.0] {
            let stays = |quality| {
                let crowd = [[0.0, 0.0, 5.0, quality], [15.0, 9.0, 355.0, 1.0]];
                staying(&crowd, FEWEST_THINNED, degrees, 500.0)
            };
            assert_eq!((stays(0.9), stays(0.5)), (vec![0], vec![1]));
        }
    }

    #[test]
    fn the_closest_parallel_ones_go_while_enough_remain() {
        let crowd = [
            [0.0, 0.0, 0.0, 1.0],
            [10.0, 25.0, 0.0, 1.0],
            [10.0, -15.0, 0.0, 1.0],
            [10.0, 0.0, 90.0, 1.0],
        ];
        assert_eq!(staying(&crowd, FEWEST_THINNED, 0.0, 500.0), [0, 3]);
        assert_eq!(staying(&crowd, FEWEST_THINNED - 3, 0.0, 500.0), [0, 1, 3]);
        assert_eq!(staying(&crowd, FEWEST_THINNED, 0.0, 250.0), [0, 1, 2, 3]);
    }
}
