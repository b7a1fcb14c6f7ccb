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

/// Enough points to tell flat ground from ridges.
static SPARSE: LazyLock<Grid> = LazyLock::new(|| Grid::square(12, 3.0));

/// The 32×32 points whose centre lies `behind` pixels from a candidate, against its direction.
pub(super) fn grid(behind: f32) -> Grid {
    Grid::new(
        Grid::square(SIDE, SPACING)
            .points()
            .map(|(u, v)| (u - behind, v)),
    )
}

/// Where some patches lie on one print, and the kinds that their candidates claim.
pub(super) struct Patches<'a> {
    pub ridges: &'a Ridges,
    pub places: Vec<(Frame, Kind)>,
}

impl<'a> Patches<'a> {
    /// The patches of candidates, which are checked first.
    pub fn around(ridges: &'a Ridges, candidates: &[Minutia]) -> Result<Self> {
        ridges.check_candidates(candidates)?;
        let places = candidates
            .iter()
            .map(|m| (ridges.frame(m), m.kind))
            .collect();
        Ok(Self { ridges, places })
    }

    /// The wave at the points of `grid`, a row for each patch.
    pub fn sample(&self, grid: &Grid) -> Array2<f32> {
        let mut values = Array2::zeros((self.places.len(), grid.points().len()));
        for (mut row, (frame, _)) in values.outer_iter_mut().zip(&self.places) {
            self.ridges
                .sample(grid, frame, row.as_slice_mut().expect("standard layout"));
        }
        values
    }
}

/// The candidates, each with the probability that follows from its patch's `log_odds`.
pub(super) fn assess(
    ridges: &Ridges,
    candidates: &[Minutia],
    log_odds: impl Fn(&Patches) -> Result<Vec<f32>>,
) -> Result<Vec<Minutia>> {
    ridges.check_candidates(candidates)?;
    let mut assessed = candidates.to_vec();
    for batch in assessed.chunks_mut(BATCH) {
        let patches = Patches::around(ridges, batch)?;
        let (log_odds, sparse) = (log_odds(&patches)?, patches.sample(&SPARSE));
        for ((minutia, log_odds), patch) in batch.iter_mut().zip(log_odds).zip(sparse.outer_iter())
        {
            minutia.quality = logistic(log_odds) * presence(patch);
        }
    }
    Ok(assessed)
}

/// 1 where there are ridges to judge, and 0 on flat ground.
fn presence(patch: ArrayView1<f32>) -> f32 {
    let deviation = (patch.dot(&patch) / patch.len() as f32).sqrt();
    ((deviation - FAINT.0) / (FAINT.1 - FAINT.0)).clamp(0.0, 1.0)
}
