//! The trait that any matcher can stand behind.

use crate::error::Result;
use crate::geometry::Angle;

/// What any matcher says of two prints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// Higher for the same finger, on the matcher's own scale.
    pub score: f32,
    /// The turn that brings the probe onto the reference, if the matcher knows it.
    pub rotation: Option<Angle>,
}

/// Scores two sets of features `F`. A closure that returns a score is one.
pub trait Matcher<F> {
    /// How alike `probe` is to `reference`.
    fn similarity(&self, probe: &F, reference: &F) -> Result<Similarity>;
}

impl<F, M: Fn(&F, &F) -> Result<f32>> Matcher<F> for M {
    fn similarity(&self, probe: &F, reference: &F) -> Result<Similarity> {
        Ok(Similarity {
            score: self(probe, reference)?,
            rotation: None,
        })
    }
}
