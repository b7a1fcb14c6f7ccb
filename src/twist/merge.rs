//! One list from two extractions of the same image.

use crate::geometry::{MAX_MINUTIAE, Minutia, Tolerance};

/// Wide, since a minutia that stays in the list twice gives a stranger two chances to pair with it.
const SEEN_TWICE: Tolerance = Tolerance::new(14.0, 45.0);

/// Every minutia of either list, and the mean of those that are in both.
///
/// Averaging takes out some of the error of position and direction. Those seen only once stay:
/// they are false more often, but dropping them loses more matches than it saves.
pub(super) fn merge(first: &[Minutia], second: &[Minutia], dpi: f32) -> Vec<Minutia> {
    let nearest = |minutia, others| Some(SEEN_TWICE.nearest(minutia, others, dpi)?.0);
    let mut merged = first.to_vec();
    for (index, again) in second.iter().enumerate() {
        match nearest(again, first).filter(|&twin| nearest(&first[twin], second) == Some(index)) {
            Some(twin) => merged[twin] = first[twin].midpoint(again),
            None => merged.push(*again),
        }
    }
    merged.truncate(MAX_MINUTIAE);
    merged
}

#[test]
fn twins_are_averaged_across_east_and_the_rest_stay() {
    let at = |x, degrees| Minutia::new(x, 0.0, crate::Angle::from_degrees(degrees));
    let first = [at(0.0, 350.0), at(50.0, 0.0)];
    let second = [at(8.0, 0.0), at(4.0, 20.0), at(50.0, 180.0)];
    let expected = [at(2.0, 5.0), first[1], second[0], second[2]];
    let merged = merge(&first, &second, 500.0);
    assert_eq!(merged.len(), expected.len());
    assert!(
        merged
            .iter()
            .zip(&expected)
            .all(|(a, b)| a.is_near(b, 1e-3, 1e-2))
    );
}
