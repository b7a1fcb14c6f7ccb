//! What one template shows of how well it will match.

use num_complex::Complex32;

use super::points::{Point, Points};

pub(super) const TRAITS: usize = 8;

/// How many minutiae there are, how sure, and how widely spread; each scaled to about ±1.
pub(super) fn traits(points: &Points) -> [f32; TRAITS] {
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
    [
        2.0 * (count + 3.0).ln() - 7.0,
        2.0 * (points.real + 3.0).ln() - 7.0,
        2.0 * (sure + 3.0).ln() - 6.0,
        4.0 * points.real / count - 2.5,
        (spread + 100.0).ln().min(11.0) - 9.0,
        3.0 * narrowness - 1.0,
        3.0 * parallelism - 1.5,
        3.0 * sum(&|point| point.crowding * share(point)) - 1.5,
    ]
}
