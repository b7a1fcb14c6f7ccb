//! One list from two extractions of the same image.

use crate::image::STANDARD_DPI;
use crate::minutia::{MAX_MINUTIAE, Minutia};

/// Minutiae this close, at 500 dpi, are one seen twice.
const SAME_PIXELS: f32 = 10.0;
const SAME_DEGREES: f32 = 35.0;

/// Every minutia of either list, and the mean of those that are in both.
///
/// Averaging takes out some of the error of position and direction. Those seen only once stay:
/// they are false more often, but dropping them loses more matches than it saves.
pub(super) fn merge(first: &[Minutia], second: &[Minutia], dpi: f32) -> Vec<Minutia> {
    let pixels = SAME_PIXELS * dpi / STANDARD_DPI;
    let nearest = |minutia: &Minutia, others: &[Minutia]| {
        let near = (0..others.len()).filter(|&i| minutia.is_near(&others[i], pixels, SAME_DEGREES));
        near.min_by(|&a, &b| {
            (minutia.distance_to(&others[a])).total_cmp(&minutia.distance_to(&others[b]))
        })
    };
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
