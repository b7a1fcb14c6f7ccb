//! The patch that the published verifiers look at, and the way from candidates to probabilities.

use std::sync::LazyLock;

use ndarray::{Array2, ArrayView1};

use crate::error::Result;
use crate::features::GaborExpansion;
use crate::image::{Frame, Grid, Ridges};
use crate::learn::labelled::logistic;
use crate::minutia::{Kind, Minutia};

pub(super) const SIDE: usize = GaborExpansion::SIDE;
/// Pixels between samples, at 500 dpi. The patch spans about four ridges.
pub(super) const SPACING: f32 = 1.25;
/// Candidates judged at a time, so that their patches stay in cache.
const BATCH: usize = 64;
/// A patch's probability fades to nothing as the wave's deviation, about 1 on a print, falls from
/// the second of these to the first. No extractor proposes such places, so training never sees them.
const FAINT: (f32, f32) = (0.1, 0.3);

static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::square(SIDE, SPACING));

/// The ridge wave around some candidates, a row each, and the kinds that they claim.
pub(super) struct Patches {
    pub values: Array2<f32>,
    pub kinds: Vec<Kind>,
}

impl Patches {
    pub fn new(ridges: &Ridges, places: impl ExactSizeIterator<Item = (Frame, Kind)>) -> Self {
        let mut values = Array2::zeros((places.len(), SIDE * SIDE));
        let mut kinds = Vec::with_capacity(places.len());
        for (mut row, (frame, kind)) in values.outer_iter_mut().zip(places) {
            ridges.sample(&GRID, &frame, row.as_slice_mut().expect("standard layout"));
            kinds.push(kind);
        }
        Self { values, kinds }
    }

    /// The patches of candidates, which are checked first.
    pub fn around(ridges: &Ridges, candidates: &[Minutia]) -> Result<Self> {
        ridges.check_candidates(candidates)?;
        Ok(Self::new(
            ridges,
            candidates.iter().map(|m| (ridges.frame(m), m.kind)),
        ))
    }
}

/// The candidates, each with the probability that follows from its patch's `log_odds`.
pub(super) fn assess(
    ridges: &Ridges,
    candidates: &[Minutia],
    log_odds: impl Fn(Patches) -> Result<Vec<f32>>,
) -> Result<Vec<Minutia>> {
    ridges.check_candidates(candidates)?;
    let mut assessed = candidates.to_vec();
    for batch in assessed.chunks_mut(BATCH) {
        let patches = Patches::around(ridges, batch)?;
        for (minutia, patch) in batch.iter_mut().zip(patches.values.outer_iter()) {
            minutia.quality = presence(patch);
        }
        for (minutia, log_odds) in batch.iter_mut().zip(log_odds(patches)?) {
            minutia.quality *= logistic(log_odds);
        }
    }
    Ok(assessed)
}

/// 1 where there are ridges to judge, and 0 on flat ground.
fn presence(patch: ArrayView1<f32>) -> f32 {
    let deviation = (patch.dot(&patch) / patch.len() as f32).sqrt();
    ((deviation - FAINT.0) / (FAINT.1 - FAINT.0)).clamp(0.0, 1.0)
}
