//! Comparing two files that may each hold several fingers.

use super::finger::FileFinger;
use crate::engine::Engine;
use crate::matching::Comparison;

/// The two fingers, one of each file, that are most alike.
#[derive(Clone, Debug)]
pub struct BestPair<'a> {
    /// The first file's, and the second's.
    pub fingers: [&'a FileFinger; 2],
    /// Strangers get one chance for each pair, so the score is lowered by 10 log10 of their number,
    /// and keeps its meaning.
    pub comparison: Comparison,
}

impl<'a> BestPair<'a> {
    /// Tries every pair, whatever its positions, which are often wrong. `None` if a side is empty.
    pub fn of(a: &'a [FileFinger], b: &'a [FileFinger], engine: &Engine) -> Option<Self> {
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| [a, b]));
        let compared = pairs.map(|fingers| Self {
            comparison: engine.compare(&fingers[0].template, &fingers[1].template),
            fingers,
        });
        // The first of equals.
        let mut best = compared.min_by(|x, y| y.comparison.score.total_cmp(&x.comparison.score))?;
        let chances = (a.len() * b.len()) as f32;
        best.comparison.score = (best.comparison.score - 10.0 * chances.log10()).max(0.0);
        Some(best)
    }
}
