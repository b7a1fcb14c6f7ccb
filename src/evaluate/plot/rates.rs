//! Plots of error rates and scores.

use plotters::coord::ranged1d::Ranged;

use super::axis::Axis;
use super::chart::{Curve, svg};
use crate::error::Result;
use crate::evaluate::{ErrorRates, RejectionPoint, Scores};

const FMR: &str = "False match rate (%)";
const FNMR: &str = "False non-match rate (%)";
const DET_END: f64 = 60.0;
const IMPROVEMENT_STEPS: u32 = 60;
const BINS: usize = 60;
/// Beyond this share of pairs rejected, too few remain for a rate.
const MOST_REJECTED: f64 = 0.5;

/// DET curves of named systems, on normal deviate axes. A curve ends where it runs out of errors.
pub fn det(systems: &[(&str, &ErrorRates)]) -> Result<String> {
    let x = Axis::deviate_percent(FMR, lowest_percent(systems, ErrorRates::impostor)..DET_END);
    let y = Axis::deviate_percent(FNMR, lowest_percent(systems, ErrorRates::genuine)..DET_END);
    let curves = trade_offs(systems, &x, &y, |fnmr| fnmr);
    svg("Detection error trade-off", x, y, &curves)
}

/// ROC curves of named systems, with the false match rate on a logarithmic axis.
pub fn roc(systems: &[(&str, &ErrorRates)]) -> Result<String> {
    let x = Axis::log_percent(FMR, lowest_percent(systems, ErrorRates::impostor)..DET_END);
    let worst = systems
        .iter()
        .map(|system| system.1.fnmr_at(0.0))
        .fold(0.01, f64::max);
    let y = Axis::between(
        "Genuine pairs matched (%)",
        (100.0 - 110.0 * worst).max(0.0)..100.0,
    );
    let curves = trade_offs(systems, &x, &y, |fnmr| 100.0 - fnmr);
    svg("Receiver operating characteristic", x, y, &curves)
}

/// The percent improvement in FNMR from FMR 0.01% to 10%, for each name, baseline and improved
/// system. Rates that the pairs cannot resolve are left blank.
pub fn improvement(comparisons: &[(&str, &ErrorRates, &ErrorRates)]) -> Result<String> {
    let curve = |&(name, baseline, improved): &(&str, &ErrorRates, &ErrorRates)| {
        let fmr = |step| 1e-4 * 1000f64.powf(f64::from(step) / f64::from(IMPROVEMENT_STEPS));
        let point = |fmr: f64| Some((100.0 * fmr, improved.improvement_over(baseline, fmr)?));
        Curve::new(name, (0..=IMPROVEMENT_STEPS).map(fmr).filter_map(point))
    };
    let curves: Vec<_> = comparisons.iter().map(curve).collect();
    let y = Axis::linear("Improvement in FNMR (%)", heights(&curves));
    svg(
        "Improvement at a fixed false match rate",
        Axis::log_percent(FMR, 0.01..10.0),
        y,
        &curves,
    )
}

/// Histograms of one system's genuine and impostor scores, each in percent of its own pairs, on
/// a logarithmic axis that shows the tails where they overlap.
pub fn distributions(name: &str, scores: &Scores) -> Result<String> {
    let rates = scores.rates()?;
    let values = || scores.pairs().iter().map(|pair| f64::from(pair.score));
    let x = Axis::linear("Score", values());
    let (low, span) = (x.range().start, x.range().end - x.range().start);
    // Whole scores in bins of a fractional width would draw a comb.
    let is_whole = values().all(|score| score.fract() == 0.0);
    let width = if is_whole {
        (span / BINS as f64).ceil()
    } else {
        span / BINS as f64
    };
    let histogram = |name, genuine: bool, total: u64| {
        let mut percents = [0.0; BINS];
        for pair in scores.pairs().iter().filter(|pair| pair.genuine == genuine) {
            let bin = ((f64::from(pair.score) - low) / width) as usize;
            percents[bin.min(BINS - 1)] += 100.0 / total as f64;
        }
        let steps =
            |bin: usize| [bin, bin + 1].map(|edge| (low + edge as f64 * width, percents[bin]));
        Curve {
            filled: true,
            ..Curve::new(name, (0..BINS).flat_map(steps))
        }
    };
    let curves = [
        histogram("genuine", true, rates.genuine()),
        histogram("impostor", false, rates.impostor()),
    ];
    let least = 50.0 / rates.genuine().max(rates.impostor()) as f64;
    svg(
        name,
        x,
        Axis::log_percent("Pairs (%)", least..100.0),
        &curves,
    )
}

/// Error-against-rejection curves of named quality figures, up to half of the pairs rejected.
pub fn error_against_rejection(figures: &[(&str, &[RejectionPoint])]) -> Result<String> {
    let curve = |&(name, points): &(&str, &[RejectionPoint])| {
        let shown = points
            .iter()
            .filter(|point| point.rejected <= MOST_REJECTED);
        Curve::new(
            name,
            shown.map(|point| (100.0 * point.rejected, 100.0 * point.fnmr)),
        )
    };
    let curves: Vec<_> = figures.iter().map(curve).collect();
    let x = Axis::between(
        "Genuine pairs rejected for quality (%)",
        0.0..100.0 * MOST_REJECTED,
    );
    svg(
        "Error against rejection",
        x,
        Axis::linear(FNMR, heights(&curves)),
        &curves,
    )
}

pub(super) fn heights(curves: &[Curve]) -> impl Iterator<Item = f64> {
    curves
        .iter()
        .flat_map(|curve| &curve.points)
        .map(|point| point.1)
}

/// A little below the least rate that any of `systems` resolves.
fn lowest_percent(systems: &[(&str, &ErrorRates)], count: fn(&ErrorRates) -> u64) -> f64 {
    70.0 / systems
        .iter()
        .map(|system| count(system.1))
        .fold(100, u64::max) as f64
}

fn trade_offs(
    systems: &[(&str, &ErrorRates)],
    x: &Axis,
    y: &Axis,
    height: fn(f64) -> f64,
) -> Vec<Curve> {
    let curve = |&(name, rates): &(&str, &ErrorRates)| {
        let points = rates
            .curve()
            .iter()
            .map(|point| (100.0 * point.fmr, height(100.0 * point.fnmr)));
        let curve = Curve::new(
            name,
            points.filter(|point| x.holds(point.0) && y.holds(point.1)),
        );
        match (curve.points.is_empty(), rates.eer() == 0.0) {
            (false, _) => curve,
            (true, true) => Curve::new(&format!("{name} (no errors)"), []),
            (true, false) => Curve::new(&format!("{name} (off the axes)"), []),
        }
    };
    systems.iter().map(curve).collect()
}
