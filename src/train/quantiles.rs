//! The calibration's tables, from the ranks of impostors.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::matching::calibration::{Calibration, MAX_MEASURED_SCORE};

/// The margin is measured at this score, which even a small sensor has enough impostors for.
const MARGIN_SCORE: usize = 20;
/// The tail's slope is measured over this many of the last scores.
const TAIL_SCORES: usize = 15;

/// An impostor's group, which shares a sensor and a source of minutiae, and its weight.
pub(super) type Origin = (usize, f32);

/// From the logits of the `usual` impostors that passed the last knot of the `gate`.
///
/// Strangers resemble each other more with one sensor or extractor than with the next, so every
/// score is set so that the worst group has `share` of the promised rate.
pub(super) fn calibrate(
    usual: &[Origin],
    logits: Vec<Option<f32>>,
    gate: Vec<f32>,
    share: f64,
) -> Result<Calibration> {
    let lowest = logits.iter().flatten().copied().fold(f32::MAX, f32::min);
    let logits = Vec::from_iter(logits.iter().map(|logit| logit.unwrap_or(lowest)));
    let weighted = || {
        logits
            .iter()
            .zip(usual)
            .map(|(&logit, origin)| (logit, origin.1))
    };
    let least = knots(weighted(), MARGIN_SCORE..=MARGIN_SCORE, 1.0)[0];
    let mut groups = BTreeMap::<_, [f64; 2]>::new();
    for ((group, _), &logit) in usual.iter().zip(&logits) {
        let [passed, all] = groups.entry(group).or_default();
        (*passed, *all) = (*passed + f64::from(logit >= least), *all + 1.0);
    }
    let worst = groups
        .values()
        .map(|[passed, all]| passed / all)
        .fold(0.0, f64::max);
    let margin = (rate_of(MARGIN_SCORE) / worst).min(1.0) * share;
    let logits = knots(
        weighted(),
        gate.len() - 1..=MAX_MEASURED_SCORE as usize,
        margin,
    );
    let rise = logits[logits.len() - 1] - logits[logits.len() - 1 - TAIL_SCORES];
    if rise <= 0.0 {
        let reason = format!("{} impostor pairs are too few to calibrate", usual.len());
        return Err(Error::InsufficientData(reason));
    }
    Ok(Calibration {
        gate_logits: gate,
        judge_logits: logits,
        tail_slope: TAIL_SCORES as f32 / rise,
    })
}

fn rate_of(score: usize) -> f64 {
    10f64.powf(score as f64 / -10.0)
}

/// For each of `scores`, the value that `margin` times its rate of the impostors reaches, given
/// each one's value and weight.
pub(super) fn knots(
    impostors: impl Iterator<Item = (f32, f32)>,
    scores: std::ops::RangeInclusive<usize>,
    margin: f64,
) -> Vec<f32> {
    let mut ranked = Vec::from_iter(impostors.map(|(value, weight)| (value, f64::from(weight))));
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut total = 0.0;
    for (_, weight) in &mut ranked {
        total += *weight;
        *weight = total;
    }
    let knot = |score: usize| {
        let reached = total * margin * rate_of(score);
        ranked[ranked
            .partition_point(|entry| entry.1 < reached)
            .min(ranked.len() - 1)]
        .0
    };
    scores.map(knot).collect()
}
