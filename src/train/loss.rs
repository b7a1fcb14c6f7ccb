//! The losses of a probability and of a number.

use crate::nn::logistic;

/// `ln(1 + eᶻ) − t·z` for log odds `z` and target `t`, in a form that cannot overflow. Its slope is
/// `logistic(z) − t`.
pub(crate) fn cross_entropy(log_odds: f32, target: f32) -> f32 {
    log_odds.max(0.0) - target * log_odds - logistic(log_odds.abs()).ln()
}

/// The loss of an `error` and its slope. Beyond the knee an error counts by its size, so that wrong
/// labels pull little.
pub(crate) fn huber(error: f32) -> (f32, f32) {
    const KNEE: f32 = 0.25;
    let size = error.hypot(KNEE);
    (size - KNEE, error / size)
}
