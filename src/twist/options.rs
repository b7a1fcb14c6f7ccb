//! When to twist, and what to make of the scores.

use crate::error::{Error, Result};
use crate::geometry::Angle;

/// How several scores become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Combine {
    /// The largest. It gives a stranger a chance with each score.
    #[default]
    Max,
    /// Their mean. After a twist, the higher score weighs as much as the minutiae
    /// [`support`](super::Alignment::support) it, so that owners rise and strangers do not.
    Mean,
    /// The last: after a twist, the second score replaces the first.
    Last,
}

impl Combine {
    /// `scores` must not be empty.
    pub(super) fn of(self, scores: &[f32]) -> f32 {
        match self {
            Self::Max => scores.iter().copied().fold(f32::NEG_INFINITY, f32::max),
            Self::Mean => scores.iter().sum::<f32>() / scores.len() as f32,
            Self::Last => scores[scores.len() - 1],
        }
    }

    /// The score of a pair that was twisted. For a mean, the higher score has this `weight`.
    ///
    /// Merged lists are longer and more exact, which raises a stranger's score too. The support
    /// tells the two apart, and a weighted mean needs no knowledge of the matcher's scale.
    pub(super) fn after_twist(self, first: f32, second: f32, weight: f32) -> f32 {
        if self != Self::Mean {
            return self.of(&[first, second]);
        }
        // False minutiae leave an owner little support, so a fall counts by half at most.
        let weight = weight.clamp(if first > second { 0.5 } else { 0.0 }, 1.0);
        (1.0 - weight) * first.min(second) + weight * first.max(second)
    }
}

/// Which pairs a [`Twister`](super::Twister) twists, and how. The default suits BOZORTH3.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwistOptions {
    /// A first score below this is a clear non-match, and stands.
    pub low: f32,
    /// A first score of this or more is a clear match, and stands.
    pub high: f32,
    /// The least [`support`](super::Alignment::support) that is worth a twist; 0 twists the whole
    /// band. It does not depend on the matcher.
    pub min_support: f32,
    /// Rotations within one step of this many degrees, from 1 to 90, share an extraction.
    pub step_degrees: f32,
    /// How the first and the second score become one. Only the default, [`Combine::Mean`], keeps
    /// the matcher's false-match rate.
    pub combine: Combine,
}

const BOZORTH3_THRESHOLD: f32 = 40.0;
/// The top of the band, as a multiple of the decision threshold.
const HIGH_OVER_THRESHOLD: f32 = 1.5;
/// Most impostor pairs fall short of this, and next to no genuine pair that a twist could save.
const MIN_SUPPORT: f32 = 0.28;

impl Default for TwistOptions {
    fn default() -> Self {
        Self::for_threshold(BOZORTH3_THRESHOLD)
    }
}

impl TwistOptions {
    /// For a matcher whose scores start at 0 and that accepts a pair at `threshold`.
    pub fn for_threshold(threshold: f32) -> Self {
        Self {
            low: 0.0,
            high: HIGH_OVER_THRESHOLD * threshold,
            min_support: MIN_SUPPORT,
            step_degrees: 10.0,
            combine: Combine::Mean,
        }
    }

    /// Refuses a band that is upside down, and values out of range.
    pub fn check(&self) -> Result<()> {
        let problem = if !(self.low..=f32::INFINITY).contains(&self.high) {
            format!("{} to {} is not a band of scores", self.low, self.high)
        } else if !(0.0..f32::INFINITY).contains(&self.min_support) {
            format!("the least support is {}, not 0 or more", self.min_support)
        } else if !(1.0..=90.0).contains(&self.step_degrees) {
            format!("a step of {} degrees is outside 1 to 90", self.step_degrees)
        } else {
            return Ok(());
        };
        Err(Error::InvalidArgument(problem))
    }

    /// The middle of the step that holds `rotation`. It is never zero, which would only repeat the
    /// first extraction, and opposite rotations get opposite turns.
    pub(super) fn turn_for(&self, rotation: Angle) -> f32 {
        let degrees = rotation.signed_degrees();
        (((degrees.abs() / self.step_degrees).floor() + 0.5) * self.step_degrees).copysign(degrees)
    }
}
