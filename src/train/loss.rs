//! The loss of a probability.

use crate::nn::logistic;

/// `ln(1 + eᶻ) − t·z` for log odds `z` and target `t`, in a form that cannot overflow. Its slope is
/// `logistic(z) − t`.
pub(crate) fn cross_entropy(log_odds: f32, target: f32) -> f32 {
    log_odds.max(0.0) - target * log_odds - logistic(log_odds.abs()).ln()
}
