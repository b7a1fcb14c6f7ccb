//! Prints as large as rolled ones, which the training data lacks: several fingers side by side.

use fastrand::Rng;
use num_complex::Complex32;

use super::population::Round;
use super::prints::TrainingPrint;
use super::trials::pairs_between;
use crate::geometry::RigidMotion;
use crate::matching::descriptors::Descriptor;
use crate::matching::pairing::Pair;
use crate::matching::points::Point;
use crate::matching::side::Side;
use crate::matching::tolerances::Tolerances;
use crate::matching::{MAX_TEMPLATE_MINUTIAE, MIN_TEMPLATE_MINUTIAE};

/// Each finger gives a strip this many pixels wide.
const STRIP: f32 = 230.0;
/// Impressions are laid on their finger's first by at least so many pairs, with this lever.
const SURE_PAIRS: usize = 10;
const LEVER: f32 = 10.0;

/// `round` with two to four fingers joined into one, in the places of the first one's prints.
/// The impressions of a finger are laid on each other, so that the joined prints are mates.
pub(super) fn rolled(
    prints: &[TrainingPrint],
    round: &Round,
    within: &Tolerances,
    rng: &mut Rng,
) -> Round {
    let mut order = Vec::from_iter(0..prints.len());
    order.sort_by_key(|&index| (&prints[index].sensor, &prints[index].finger));
    let mut rolled = vec![None; prints.len()];
    for sensor in order.chunk_by(|&a, &b| prints[a].sensor == prints[b].sensor) {
        let mut fingers =
            Vec::from_iter(sensor.chunk_by(|&a, &b| prints[a].finger == prints[b].finger));
        rng.shuffle(&mut fingers);
        for group in fingers.chunks_exact(rng.usize(2..=4)) {
            for (impression, &place) in group[0].iter().enumerate() {
                let strip = |(column, finger): (usize, &&[usize])| {
                    let sides = [
                        round[*finger.get(impression)?].as_ref()?,
                        round[finger[0]].as_ref()?,
                    ];
                    strip(sides, within, column as f32 * STRIP)
                };
                let strips: Option<Vec<_>> = group.iter().enumerate().map(strip).collect();
                rolled[place] = strips
                    .zip(round[place].as_ref())
                    .and_then(|(strips, like)| joined(strips.concat(), like));
            }
        }
    }
    rolled
}

/// The minutiae of the first side that fall on the middle of the second, moved `right`.
fn strip(sides: [&Side; 2], within: &Tolerances, right: f32) -> Option<Vec<(Point, Descriptor)>> {
    let pairs = pairs_between(sides, within);
    let ends = |pair: &Pair| {
        (
            [
                sides[0].points.list[pair.a].pose,
                sides[1].points.list[pair.b].pose,
            ],
            1.0,
        )
    };
    let motion =
        (pairs.len() >= SURE_PAIRS).then(|| RigidMotion::fitted(pairs.iter().map(ends), LEVER))?;
    let moved = |(point, descriptor): (&Point, Descriptor)| {
        let mut pose = motion.apply(&point.pose);
        let is_inside = pose.at.re.abs() < STRIP / 2.0;
        pose.at += right;
        is_inside.then_some((Point { pose, ..*point }, descriptor))
    };
    Some(
        sides[0]
            .points
            .list
            .iter()
            .zip(sides[0].descriptors.iter())
            .filter_map(moved)
            .collect(),
    )
}

fn joined(mut minutiae: Vec<(Point, Descriptor)>, like: &Side) -> Option<Side> {
    minutiae.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
    minutiae.truncate(MAX_TEMPLATE_MINUTIAE);
    let (mut points, descriptors): (Vec<Point>, Vec<_>) = minutiae.into_iter().unzip();
    let centre = points.iter().map(|point| point.pose.at).sum::<Complex32>() / points.len() as f32;
    points.iter_mut().for_each(|point| point.pose.at -= centre);
    (points.len() >= MIN_TEMPLATE_MINUTIAE).then(|| Side {
        dirt: like.dirt,
        ..Side::new(points, &descriptors, like.model)
    })
}
