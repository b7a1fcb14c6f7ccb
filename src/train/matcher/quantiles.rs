//! The calibration's tables, from the ranks of impostors.

use super::trials::Trial;
use crate::error::{Error, Result};
use crate::matching::calibration::{Calibration, MAX_MEASURED_SCORE};

/// Each score is set where the training impostors earn this much more: the networks have seen
/// those prints, and new sensors are to stay under the promised rate too.
const CAUTION: f64 = 1.05;
/// The tail's slope is measured over this many of the last scores.
const TAIL_SCORES: usize = 15;

/// From the logits of the `usual` impostors that passed the last knot of the `gate`.
pub(super) fn calibrate(
    usual: &[Trial],
    logits: Vec<Option<f32>>,
    gate: Vec<f32>,
) -> Result<Calibration> {
    let lowest = logits.iter().flatten().copied().fold(f32::MAX, f32::min);
    let logits: Vec<f32> = logits.iter().map(|logit| logit.unwrap_or(lowest)).collect();
    let logits = knots(usual, &logits, gate.len() - 1..=MAX_MEASURED_SCORE as usize);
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

/// For each of `scores`, the value that the share `10^(-score / 10)` of the impostors reaches.
pub(super) fn knots(
    trials: &[Trial],
    values: &[f32],
    scores: std::ops::RangeInclusive<usize>,
) -> Vec<f32> {
    let weights = trials.iter().map(|trial| f64::from(trial.weight));
    let mut ranked: Vec<(f32, f64)> = values.iter().copied().zip(weights).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut total = 0.0;
    for (_, weight) in &mut ranked {
        total += *weight;
        *weight = total;
    }
    let knot = |score: usize| {
        let reached = total * 10f64.powf(CAUTION * score as f64 / -10.0);
        ranked[ranked
            .partition_point(|entry| entry.1 < reached)
            .min(ranked.len() - 1)]
        .0
    };
    scores.map(knot).collect()
}
