//! What one template shows of how well it will match.

use num_complex::Complex32;

use super::lanes::Lanes;
use super::points::{Point, Points};

pub(super) const TRAITS: usize = 12;

/// The last traits, which say how alike the descriptors of one print are.
pub(super) const LIKENESS: usize = TRAITS - 3;

/// How many minutiae there are, how sure, how widely spread and how alike; each scaled to about ±1.
pub(super) fn traits(points: &Points, sameness: &[Lanes], mean_cosine: f32) -> [f32; TRAITS] {
    let count = points.len() as f32;
    let sum = |value: &dyn Fn(&Point) -> f32| points.list.iter().map(value).sum::<f32>();
    let sure = sum(&|point| point.weight.powi(4));
    let share = |point: &Point| point.weight / (points.real + 1e-3);
    let centre: Complex32 = points.list.iter().map(|p| p.at * share(p)).sum();
    let spread = sum(&|point| (point.at - centre).norm_sqr() * share(point));
    // Both are near 1 for a strip, and for a patch of parallel ridges far from the core.
    let squares = |value: &dyn Fn(&Point) -> Complex32| {
        let squares = points.list.iter().map(|p| value(p).powi(2) * share(p));
        squares.sum::<Complex32>().norm_sqr().sqrt()
    };
    let narrowness = squares(&|point| point.at - centre) / (spread + 1.0);
    let parallelism = squares(&|point| point.heading);
    let sameness = |power| {
        sameness
            .iter()
            .flat_map(|lanes| lanes.0)
            .map(|cosine| cosine.powi(power))
            .sum::<f32>()
            / count
    };
    [
        2.0 * (count + 3.0).ln() - 7.0,
        2.0 * (points.real + 3.0).ln() - 7.0,
        2.0 * (sure + 3.0).ln() - 6.0,
        4.0 * points.real / count - 2.5,
        (spread + 100.0).ln().min(11.0) - 9.0,
        3.0 * narrowness - 1.0,
        3.0 * parallelism - 1.5,
        3.0 * sum(&|point| point.crowding * share(point)) - 1.5,
        3.0 * sure / (points.real + 1e-3) - 1.5,
        4.0 * sameness(4).sqrt() - 1.0,
        8.0 * sameness(1) - 3.0,
        10.0 * mean_cosine.min(0.4) - 0.5,
    ]
}
