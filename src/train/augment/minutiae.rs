//! Random changes to a set of minutiae.

use fastrand::Rng;
use num_complex::Complex32;

use super::bend::Bend;
use super::random::{any_direction, bell, between, scatter};
use crate::matching::points::Point;

pub(crate) fn mirror(points: &mut [Point]) {
    for point in points {
        (point.pose.at, point.pose.heading) = (point.pose.at.conj(), point.pose.heading.conj());
    }
}

pub(crate) fn distort(points: &mut [Point], severity: f32, rng: &mut Rng) {
    let bend = Bend::new(severity, rng);
    for point in points {
        let at = bend.carry(point.pose.at);
        let heading = bend.carry(point.pose.at + point.pose.heading) - at;
        (point.pose.at, point.pose.heading) = (at, heading.unscale(heading.norm_sqr().sqrt()));
    }
}

/// Moves and turns each point by itself, as a noisier sensor would.
pub(crate) fn jitter(points: &mut [Point], severity: f32, rng: &mut Rng) {
    for point in points {
        let (along, across) = (2.0 * bell(rng), 1.3 * bell(rng));
        point.pose.at += Complex32::new(along, across) * point.pose.heading * severity;
        point.pose.heading *= Complex32::cis(0.07 * severity * bell(rng));
    }
}

/// Adds about `share` as many false minutiae, which follow the flow of the ridges near a real one.
pub(crate) fn add_false(points: &mut Vec<Point>, share: f32, rng: &mut Rng) {
    let count = points.len();
    for _ in 0..(count as f32 * share) as usize {
        let mut point = points[rng.usize(..count)];
        point.pose.at += any_direction(rng) * between(rng, 10.0, 35.0);
        point.pose.heading *= Complex32::cis(0.2 * bell(rng)) * if rng.bool() { 1.0 } else { -1.0 };
        point.weight *= between(rng, 0.2, 0.9);
        points.push(point);
    }
}

/// Which places a partial touch still shows: one side of an edge, or a small sensor's square.
pub(crate) fn partial_touch(rng: &mut Rng) -> impl Fn(&Point) -> bool + use<> {
    let (turn, centre) = (any_direction(rng), scatter(rng) * 25.0);
    let (is_square, half) = (rng.f32() < 0.35, between(rng, 48.0, 130.0));
    move |point| {
        let at = (point.pose.at - centre) * turn;
        if is_square {
            at.re.abs().max(at.im.abs()) < half
        } else {
            at.re < half - 70.0
        }
    }
}

/// Puts the qualities on another scale, or takes them away.
pub(crate) fn restate_qualities(points: &mut [Point], rng: &mut Rng) {
    let (power, scale) = ((0.4 * bell(rng)).exp(), between(rng, 0.4, 1.0));
    match rng.u32(..10) {
        0..2 => points.iter_mut().for_each(|point| point.weight = 1.0),
        2..4 => (points.iter_mut()).for_each(|p| p.weight = scale * p.weight.powf(power)),
        _ => {}
    }
}
