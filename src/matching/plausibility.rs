//! Lists of minutiae that no finger gives. Two of them agree with each other, and so would match.

use num_complex::Complex32;

use super::points::{Point, nearest_squares};
use crate::error::{Error, Result};

/// Fewer minutiae may fall in any way by chance.
const LEAST_FOR_DIRECTIONS: usize = 7;
const LEAST_FOR_PLACES: usize = 14;
/// Directions within a turn's radians, read as degrees, have a mean of at least this length.
const ONE_DIRECTION: f32 = 0.998;
/// The same for the doubled directions: all along one line, either way.
const ONE_AXIS: f32 = 0.9995;
/// The least spread of the places, in pixels: along their longest axis, and across it.
const LEAST_LENGTH: f32 = 12.0;
const LEAST_BREADTH: f32 = 2.0;
/// On a grid, the distances to the nearest neighbours vary by less than this share of their mean,
/// or all the columns and all the rows lie this many pixels apart or more.
const GRID_VARIATION: f32 = 0.13;
const GRID_PITCH: f32 = 9.5;
/// Places this close, in pixels, are in one column or row.
const ONE_PLACE: f32 = 0.01;

/// Refuses `points` with the likely mistake.
pub(crate) fn check_plausible(points: &[Point]) -> Result<()> {
    let count = points.len();
    let mean = |value: &dyn Fn(&Point) -> Complex32| {
        points.iter().map(value).sum::<Complex32>() / count as f32
    };
    let heading = mean(&|point| point.pose.heading);
    let mistake = if count >= LEAST_FOR_DIRECTIONS && heading.norm() > ONE_DIRECTION {
        match points
            .iter()
            .all(|point| point.pose.heading == points[0].pose.heading)
        {
            true => "all have one direction; was it left out?",
            false => {
                "their directions lie within a few degrees; are they radians, where degrees are meant?"
            }
        }
    } else if count < LEAST_FOR_PLACES {
        return Ok(());
    } else if mean(&|point| point.pose.heading.powi(2)).norm() > ONE_AXIS {
        "all point one way or the opposite; was the direction left out?"
    } else {
        // The places lie about their centre, so these give the variances along and across their axis.
        let (total, lead) = (
            mean(&|point| point.pose.at.norm_sqr().into()).re,
            mean(&|point| point.pose.at.powi(2)).norm(),
        );
        if total + lead < 2.0 * LEAST_LENGTH.powi(2) {
            "all lie in one spot; are x and y in millimetres or shares, where pixels are meant?"
        } else if total - lead < 2.0 * LEAST_BREADTH.powi(2) {
            "all lie on one line; was x or y left out, or given twice?"
        } else if is_on_grid(points) {
            "they lie on a grid; are they blocks or samples, where minutiae are meant?"
        } else {
            return Ok(());
        }
    };
    Err(Error::ImplausibleMinutiae(mistake))
}

fn is_on_grid(points: &[Point]) -> bool {
    let is_spaced = |axis: fn(&Point) -> f32| {
        let mut places = Vec::from_iter(points.iter().map(axis));
        places.sort_unstable_by(f32::total_cmp);
        places
            .windows(2)
            .all(|pair| !(ONE_PLACE..GRID_PITCH).contains(&(pair[1] - pair[0])))
    };
    let (sum, squares) = nearest_squares(points, true)
        .into_iter()
        .map(f32::sqrt)
        .fold((0.0, 0.0), |(sum, squares), d| (sum + d, squares + d * d));
    squares * (points.len() as f32) < (1.0 + GRID_VARIATION.powi(2)) * sum * sum
        || is_spaced(|point| point.pose.at.re) && is_spaced(|point| point.pose.at.im)
}
