//! Plots against an angle.

use super::axis::Axis;
use super::chart::{Curve, svg};
use crate::error::Result;
use crate::evaluate::{Rist, Turned};

/// The mean genuine score of named systems against the turn, as the percent change from upright
/// with its 95% interval.
pub fn score_against_angle(systems: &[(&str, &Rist)]) -> Result<String> {
    let curve = |&(name, rist): &(&str, &Rist)| {
        let change = |turn: &Turned| {
            let change = turn.scores.percent_change();
            (
                (f64::from(turn.degrees), change.value),
                (change.low, change.high),
            )
        };
        let mut changes: Vec<_> = rist.turns.iter().map(change).collect();
        changes.retain(|change| change.0.1.is_finite());
        changes.push(((0.0, 0.0), (0.0, 0.0)));
        changes.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let (points, bars): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
        Curve {
            bars,
            ..Curve::new(name, points)
        }
    };
    let curves: Vec<_> = systems.iter().map(curve).collect();
    let angles = curves
        .iter()
        .flat_map(|curve| &curve.points)
        .map(|point| point.0);
    let ends = curves
        .iter()
        .flat_map(|curve| &curve.bars)
        .flat_map(|bar| [bar.0, bar.1]);
    let x = Axis::linear("Turn of the probe (degrees)", angles).in_degrees();
    svg(
        "Score against angle",
        x,
        Axis::linear("Change in mean genuine score (%)", ends),
        &curves,
    )
}
