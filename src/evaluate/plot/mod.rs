//! Plots, each returned as the text of an SVG file.
//!
//! Curves differ in marker as well as colour, and names stay text.

mod angles;
mod axis;
mod chart;
mod features;
mod rates;

pub use angles::score_against_angle;
pub use features::{gabor_bases, gabor_reconstruction, wedge_response};
pub use rates::{det, distributions, error_against_rejection, improvement, roc};
