//! What the weigher is shown of a minutia: its neighbours, and its quality as it was stated.

use super::neighbourhood::{FREE_CELL, draw};
use super::points::{Point, level_weights, nearest_squares};
use crate::nn::features;

/// A rank runs from minus this, for the worst minutia, to plus this.
const RANK_RANGE: f32 = 1.5;
/// How sharply a quality near zero is told from the others.
const ZERO_SHARPNESS: f32 = 8.0;
/// Units of a count and of lengths in pixels, and how many of them a length is cut off at.
const USUAL_COUNT: f32 = 50.0;
const RIDGE_PERIOD: f32 = 10.0;
const USUAL_RADIUS: f32 = 80.0;
const MAX_UNITS: f32 = 3.0;

features! {
    struct StatedFeatures {
        quality => (3.0, -1.5),
        above_mean => (2.0, 0.0),
        rank => (1.0, 0.0),
        is_about_zero => (-3.0, 1.5),
        mean_quality => (3.0, -1.5),
        deviation => (4.0, 0.0),
        /// As stated, or 0 if all are equal.
        highest_quality => (1.5, 0.0),
        count => (1.0, -1.0),
        nearest_distance => (1.0, -1.5),
        distance_from_centre => (1.0, -1.5),
    }
}

/// Qualities as an extractor stated them. Scales differ, and some sources state none.
pub(crate) struct Stated {
    /// With qualities as shares of the highest.
    points: Vec<Point>,
    /// The same qualities, side by side.
    weights: Vec<f32>,
    nearest_squares: Vec<f32>,
    highest: f32,
    mean: f32,
    deviation: f32,
}

impl Stated {
    pub fn new(points: &[Point]) -> Self {
        let mut points = points.to_vec();
        let highest = level_weights(&mut points).unwrap_or(0.0);
        let count = points.len() as f32;
        let mean = points.iter().map(|point| point.weight).sum::<f32>() / count;
        let squares: f32 = points.iter().map(|p| (p.weight - mean).powi(2)).sum();
        Self {
            weights: points.iter().map(|point| point.weight).collect(),
            nearest_squares: nearest_squares(&points, false),
            points,
            highest,
            mean,
            deviation: (squares / count).sqrt(),
        }
    }

    /// The neighbourhood of point `index`, with what is known of the point itself in its free cell.
    pub fn draw(&self, index: usize, picture: &mut [f32]) {
        draw(&self.points, index, picture);
        let (own, count) = (self.points[index], self.points.len() as f32);
        let order = |&other: &f32| i32::from(own.weight > other) - i32::from(own.weight < other);
        let rank = self.weights.iter().map(order).sum::<i32>() as f32;
        let features = StatedFeatures {
            quality: own.weight,
            above_mean: own.weight - self.mean,
            rank: RANK_RANGE * rank / count,
            is_about_zero: (-ZERO_SHARPNESS * own.weight).exp(),
            mean_quality: self.mean,
            deviation: self.deviation,
            highest_quality: self.highest,
            count: count / USUAL_COUNT,
            nearest_distance: (self.nearest_squares[index].sqrt() / RIDGE_PERIOD).min(MAX_UNITS),
            distance_from_centre: (own.pose.at.norm_sqr().sqrt() / USUAL_RADIUS).min(MAX_UNITS),
        };
        picture[FREE_CELL][..StatedFeatures::COUNT].copy_from_slice(&features.inputs());
    }
}
