//! Taking the bend of the skin out of one list, so that it lies on another.

use super::Alignment;
use crate::geometry::{Angle, Minutia, STANDARD_DPI};

/// A pair says how the skin moved within about this many pixels of it.
const REACH: f32 = 32.0;
/// The weight of not moving, beside 1 for a pair at the very place.
const STIFFNESS: f32 = 1.0;
/// No matcher notices a smaller move, in pixels.
const LEAST_MOVE: f32 = 1.0;

/// `probe`, of resolution `dpi`, with each minutia moved and turned as the pairs around it miss their
/// partners in `reference`. None if that would move nothing.
///
/// A minutia's own pair has no say, or a stranger's chance pairs would be pulled together too.
pub(super) fn unbent(
    probe: &[Minutia],
    dpi: f32,
    reference: &[Minutia],
    alignment: &Alignment,
) -> Option<Vec<Minutia>> {
    let miss = |&(own, partner): &(usize, usize)| {
        let (placed, partner) = (alignment.apply(&probe[own]), reference[partner]);
        let (x, y) = (-alignment.rotation).turn(partner.x - placed.x, partner.y - placed.y);
        let turn = (partner.direction - placed.direction).signed_radians();
        (own, [x / alignment.scale, y / alignment.scale, turn])
    };
    let misses = Vec::from_iter(alignment.pairs.iter().map(miss));
    let pixel = dpi / STANDARD_DPI;
    let moved = |(index, minutia): (usize, &Minutia)| {
        let (mut total, mut sums) = (STIFFNESS, [0.0; 3]);
        for &(own, miss) in misses.iter().filter(|&&(own, _)| own != index) {
            let weight =
                (-0.5 * (minutia.distance_to(&probe[own]) / (REACH * pixel)).powi(2)).exp();
            total += weight;
            sums = std::array::from_fn(|i| sums[i] + weight * miss[i]);
        }
        let [x, y, turn] = sums.map(|sum| sum / total);
        Minutia {
            x: minutia.x + x,
            y: minutia.y + y,
            direction: minutia.direction + Angle::from_radians(turn),
            ..*minutia
        }
    };
    let moved = Vec::from_iter(probe.iter().enumerate().map(moved));
    let has_moved = |(a, b): (&Minutia, _)| a.distance_to(b) > LEAST_MOVE * pixel;
    moved.iter().zip(probe).any(has_moved).then_some(moved)
}

#[test]
fn a_bent_print_comes_nearer_to_its_mate_and_a_rigid_one_stays() {
    use crate::synthetic::{Finger, Impression};

    let press = |distortion, degrees, dpi| {
        let impression = Impression {
            distortion,
            rotation: Angle::from_degrees(degrees),
            ..Impression::default().at_dpi(dpi)
        };
        Finger::new(3).press(&impression).unwrap().minutiae
    };
    let reference = press(0.0, 0.0, 500.0);
    let align = |probe: &[Minutia]| {
        let found = Alignment::estimate(probe, 700.0, &reference, 500.0);
        found.unwrap().unwrap()
    };
    let rigid = press(0.0, 70.0, 700.0);
    assert_eq!(unbent(&rigid, 700.0, &reference, &align(&rigid)), None);

    let bent = press(14.0, 70.0, 700.0);
    let alignment = align(&bent);
    let apart = |probe: &[Minutia]| {
        let gap = |&(i, j): &(usize, usize)| alignment.apply(&probe[i]).distance_to(&reference[j]);
        alignment.pairs.iter().map(gap).sum::<f32>()
    };
    let after = apart(&unbent(&bent, 700.0, &reference, &alignment).unwrap());
    assert!(after < 0.7 * apart(&bent), "{after} of {}", apart(&bent));
}
