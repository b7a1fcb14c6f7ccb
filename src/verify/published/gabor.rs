//! A Gabor expansion and a Bayes classifier.

use std::sync::LazyLock;

use ndarray::{Array2, ArrayView2};

use super::patches::{self, Patches};
use crate::error::Result;
use crate::features::{
    GaborExpansion, GaborOptions, RELATIVE_PHASES, make_ending, relative_phases,
};
use crate::geometry::Minutia;
use crate::image::{Grid, Ridges};
use crate::nn::bayes::Bayes;
use crate::nn::features::columns;
use crate::simd::matrix::Matrix;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader};
use crate::verify::Verifier;

pub(crate) const FORMAT: Format = Format {
    name: "Gabor verifier",
    tag: *b"GABR",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
/// Steady coefficients matter more here than a close reconstruction.
const RIDGE: f32 = 2.0;

static GRID: LazyLock<Grid> = LazyLock::new(|| patches::grid(0.0));
static EXPANSION: LazyLock<GaborExpansion> = LazyLock::new(|| {
    let options = GaborOptions {
        ridge: RIDGE,
        ..GaborOptions::default()
    };
    GaborExpansion::new(&options).expect("the options are valid")
});

/// What a [`GaborVerifier`] makes of the expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GaborFeatures {
    /// The 272 coefficients, of the negative image for a bifurcation, as in the paper.
    Coefficients,
    /// Their [`relative_phases`], which bear a misplaced candidate and need no kind.
    #[default]
    RelativePhases,
}

impl GaborFeatures {
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Coefficients => EXPANSION.bases().nrows(),
            Self::RelativePhases => RELATIVE_PHASES,
        }
    }

    pub(crate) fn of(self, patches: &Patches) -> Result<Array2<f32>> {
        let mut values = patches.sample(&GRID);
        if self == Self::RelativePhases {
            return relative_phases(EXPANSION.expand(values.view())?.view());
        }
        for (mut patch, &(_, kind)) in values.outer_iter_mut().zip(&patches.places) {
            make_ending(patch.as_slice_mut().expect("standard layout"), kind)?;
        }
        EXPANSION.expand(values.view())
    }
}

/// Selected features of the patch's Gabor expansion, judged by a diagonal-Gaussian Bayes classifier.
#[derive(Clone, Debug, PartialEq)]
pub struct GaborVerifier {
    pub(crate) features: GaborFeatures,
    pub(crate) selected: Vec<usize>,
    pub(crate) axes: Matrix,
    pub(crate) bayes: Bayes,
    /// The slope and offset that temper the log odds: the features are not quite Gaussian, which
    /// makes Bayes too sure.
    pub(crate) calibration: [f32; 2],
    pub(crate) threshold: f32,
}

impl GaborVerifier {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<GaborVerifier> = LazyLock::new(|| {
            GaborVerifier::from_bytes(include_bytes!("../../../models/gabor.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// What selection starts from: a row of `features` for each candidate.
    pub fn features(
        ridges: &Ridges,
        candidates: &[Minutia],
        features: GaborFeatures,
    ) -> Result<Array2<f32>> {
        features.of(&Patches::around(ridges, candidates)?)
    }

    /// The indices of the features that it uses, best first.
    pub fn selected(&self) -> &[usize] {
        &self.selected
    }

    fn log_odds(&self, patches: &Patches) -> Result<Vec<f32>> {
        let selected = columns(self.features.of(patches)?.view(), &self.selected);
        let log_odds = self
            .bayes
            .log_odds(self.axes.apply(selected.view()).view())?;
        let [slope, offset] = self.calibration;
        Ok(log_odds
            .iter()
            .map(|value| slope * value + offset)
            .collect())
    }

    /// The model in the library's versioned, checksummed format.
    pub fn to_bytes(&self) -> Vec<u8> {
        patches::write_model(FORMAT, |writer| {
            writer.value(self.features as u32);
            writer.list(&self.bayes.to_bytes());
            self.selected
                .iter()
                .for_each(|&index| writer.value(index as u32));
            writer.list(&self.axes.view().iter().copied().collect::<Vec<_>>());
            writer.list(&self.calibration);
            writer.value(self.threshold);
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        patches::read_model(FORMAT, bytes, Self::read)
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let features =
            [GaborFeatures::Coefficients, GaborFeatures::RelativePhases][reader.count(0..=1)?];
        let bayes = Bayes::from_bytes(&reader.list()?)?;
        let count = bayes.inputs();
        let selected = (0..count)
            .map(|_| reader.count(0..=features.width() - 1))
            .collect::<Result<_>>()?;
        let (axes, calibration) = (reader.finite_list(count * count)?, reader.finite_list(2)?);
        let threshold = reader.probability()?;
        Ok(Self {
            features,
            selected,
            axes: Matrix::new(
                ArrayView2::from_shape((count, count), &axes).expect("the count was checked"),
            ),
            bayes,
            calibration: [calibration[0], calibration[1]],
            threshold,
        })
    }
}

impl Verifier for GaborVerifier {
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        patches::assess(ridges, candidates, |patches| self.log_odds(patches))
    }

    fn threshold(&self) -> f32 {
        self.threshold
    }
}
