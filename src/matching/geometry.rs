//! Descriptors from the neighbouring minutiae alone, for templates that have no image.

use num_complex::Complex32;

use super::descriptors::{Descriptor, Descriptors, WIDTH};
use super::points::{Point, Points, place};
use super::side::Side;
use crate::minutia::Minutia;

pub(super) fn describe(minutiae: &[Minutia], dpi: f32) -> Side {
    let points = place(minutiae, dpi);
    let descriptors: Vec<_> = points.iter().map(|p| votes(p, &points)).collect();
    let weights: Vec<_> = points.iter().map(|point| point.weight).collect();
    Side {
        points: Points::new(minutiae, dpi, &weights),
        descriptors: Descriptors::new(&descriptors),
    }
}

/// Each neighbour adds to fixed waves over its place and direction in the centre's frame.
fn votes(centre: &Point, points: &[Point]) -> Descriptor {
    let mut sums = [0.0; WIDTH];
    for point in points {
        let at = (point.at - centre.at) * centre.heading.conj();
        let heading = point.heading * centre.heading.conj();
        if (1.0..90.0).contains(&at.norm()) {
            let weight = (0.3 + point.weight) * (1.0 - at.norm_sqr() / 8100.0);
            for (k, sums) in sums.chunks_mut(2).enumerate() {
                let wave = Complex32::from_polar(0.02 * (k as f32 + 2.0).sqrt(), 2.4 * k as f32);
                let vote = Complex32::cis((at * wave).re) * heading.powi(k as i32 % 3 + 1) * weight;
                sums[0] += vote.re;
                sums[1] += vote.im;
            }
        }
    }
    let largest = sums.iter().fold(1e-6, |most: f32, sum| most.max(sum.abs()));
    sums.map(|sum| (63.0 * sum / largest).round() as i8)
}
