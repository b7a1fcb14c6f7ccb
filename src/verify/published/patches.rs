//! The patch that the published verifiers look at, and the way from candidates to probabilities.

use std::sync::LazyLock;

use ndarray::{Array2, ArrayView1};

use crate::error::{Error, Result};
use crate::features::GaborExpansion;
use crate::geometry::{Kind, Minutia};
use crate::image::{Frame, Grid, RIDGES_VERSION, Ridges};
use crate::nn::logistic;
use crate::stored::{Format, ModelFile, Reader, Writer, check_preprocessing, described};

pub(crate) const SIDE: usize = GaborExpansion::SIDE;
/// Pixels between samples, at 500 dpi. The patch spans about four ridges.
pub(crate) const SPACING: f32 = 1.25;
/// Candidates judged at a time, so that their patches stay in cache.
const BATCH: usize = 64;
/// A patch's probability fades to nothing as the wave's deviation, about 1 on a print, falls from
/// the second of these to the first. No extractor proposes such places, so training never sees them.
const FAINT: (f32, f32) = (0.1, 0.3);

/// Enough points to tell flat ground from ridges.
static SPARSE: LazyLock<Grid> = LazyLock::new(|| Grid::square(12, 3.0));

/// The 32×32 points whose centre lies `behind` pixels from a candidate, against its direction.
pub(crate) fn grid(behind: f32) -> Grid {
    Grid::new(
        Grid::square(SIDE, SPACING)
            .points()
            .map(|(u, v)| (u - behind, v)),
    )
}

fn describe(ridges_version: u16, side: usize, spacing: f32) -> Vec<u8> {
    described(|description| {
        description.value(ridges_version);
        description.value(side as u32);
        description.value(spacing);
    })
}

/// The file of a model over this patch. Its classifier states its own sizes.
pub(super) fn write_model(format: Format, weights: impl FnOnce(&mut Writer)) -> Vec<u8> {
    ModelFile::write(format, &describe(RIDGES_VERSION, SIDE, SPACING), weights)
}

pub(super) fn read_model<T>(
    format: Format,
    bytes: &[u8],
    read: impl FnOnce(&mut Reader) -> Result<T>,
) -> Result<T> {
    let version_1 = describe(1, 32, 1.25);
    ModelFile::open(format, bytes)?.read(&version_1, |description, weights| {
        check_preprocessing(description, RIDGES_VERSION)?;
        if description.value::<u32>()? as usize != SIDE || description.value::<f32>()? != SPACING {
            return Err(Error::Unsupported(format!(
                "{} for a patch of another size",
                format.name
            )));
        }
        read(weights)
    })
}

/// Where some patches lie on one print, and the kinds that their candidates claim.
pub(crate) struct Patches<'a> {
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
pub(crate) fn assess(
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
