//! What one template shows of how well it will match, and how easily strangers will.

use num_complex::Complex32;

use super::points::{Point, Points};
use crate::nn::features;
use crate::simd::Lanes;

/// Added to a count, and to a variance in square pixels, before its logarithm is taken.
pub(crate) const COUNT_FLOOR: f32 = 3.0;
pub(crate) const SPREAD_FLOOR: f32 = 100.0;
const MAX_LOG_SPREAD: f32 = 11.0;
const MAX_MEAN_COSINE: f32 = 0.4;
/// A minutia is sure by this power of its weight.
const SURE_POWER: i32 = 4;
const SURE_SHARE_GAIN: f32 = 3.0;
const LEAST_WEIGHT: f32 = 1e-3;

features! {
    /// How many minutiae a print has, how sure, how widely spread and how alike.
    pub(crate) struct PrintFeatures {
        log_count => (2.0, -7.0),
        log_real_count => (2.0, -7.0),
        log_sure_count => (2.0, -6.0),
        mean_weight => (4.0, -2.5),
        log_spread => (1.0, -9.0),
        /// Near 1 for a strip.
        narrowness => (3.0, -1.0),
        /// Near 1 for a patch of parallel ridges far from the core.
        parallelism => (3.0, -1.5),
        mean_crowding => (3.0, -1.5),
        sure_share => (1.0, -1.5),
        /// Of each descriptor's highest cosine with another of the print, the high ones weigh most.
        high_sameness => (4.0, -1.0),
        mean_sameness => (8.0, -3.0),
        mean_cosine => (10.0, -0.5),
    }
}

impl PrintFeatures {
    pub fn of(points: &Points, sameness: &[Lanes], mean_cosine: f32) -> Self {
        let count = points.len() as f32;
        let sum = |value: &dyn Fn(&Point) -> f32| points.list.iter().map(value).sum::<f32>();
        let sure = sum(&|point| point.weight.powi(SURE_POWER));
        let share = |point: &Point| point.weight / (points.real + LEAST_WEIGHT);
        let centre: Complex32 = points.list.iter().map(|p| p.pose.at * share(p)).sum();
        let spread = sum(&|point| (point.pose.at - centre).norm_sqr() * share(point));
        let mean_square = |value: &dyn Fn(&Point) -> Complex32| {
            let squares = points.list.iter().map(|p| value(p).powi(2) * share(p));
            squares.sum::<Complex32>().norm_sqr().sqrt()
        };
        let mean_sameness = |power| {
            let cosines = sameness.iter().flat_map(|lanes| lanes.0);
            cosines.map(|cosine| cosine.powi(power)).sum::<f32>() / count
        };
        Self {
            log_count: (count + COUNT_FLOOR).ln(),
            log_real_count: (points.real + COUNT_FLOOR).ln(),
            log_sure_count: (sure + COUNT_FLOOR).ln(),
            mean_weight: points.real / count,
            log_spread: (spread + SPREAD_FLOOR).ln().min(MAX_LOG_SPREAD),
            narrowness: mean_square(&|point| point.pose.at - centre) / (spread + 1.0),
            parallelism: mean_square(&|point| point.pose.heading),
            mean_crowding: sum(&|point| point.crowding * share(point)),
            sure_share: SURE_SHARE_GAIN * sure / (points.real + LEAST_WEIGHT),
            high_sameness: mean_sameness(4).sqrt(),
            mean_sameness: mean_sameness(1),
            mean_cosine: mean_cosine.min(MAX_MEAN_COSINE),
        }
    }
}
