//! A Gabor expansion and a Bayes classifier.

use std::sync::LazyLock;

use ndarray::{Array2, ArrayView2};

use super::patches::{self, Patches};
use super::training_set::training_set;
use crate::error::{Error, Result, check_range};
use crate::features::{
    GaborExpansion, GaborOptions, RELATIVE_PHASES, Selection, make_ending, relative_phases,
};
use crate::image::{Grid, Ridges};
use crate::learn::decorrelate::decorrelating_axes;
use crate::learn::labelled::columns;
use crate::learn::{Bayes, BayesOptions, LabelledFeatures, Mlp, MlpOptions};
use crate::minutia::Minutia;
use crate::simd::matrix::Matrix;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};
use crate::verify::{LabelledPrint, Verifier};

pub(crate) const FORMAT: Format = Format {
    name: "Gabor verifier",
    tag: *b"GABR",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};
/// Steady coefficients matter more here than a close reconstruction.
const RIDGE: f32 = 2.0;
/// Decorrelated features are taken to hold this much noise, in units of one feature's variance.
const NOISE: f32 = 0.2;
const CALIBRATION_EPOCHS: usize = 80;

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
    fn width(self) -> usize {
        match self {
            Self::Coefficients => EXPANSION.bases().nrows(),
            Self::RelativePhases => RELATIVE_PHASES,
        }
    }

    pub(super) fn of(self, patches: &Patches) -> Result<Array2<f32>> {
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

/// How [`GaborVerifier::train`] fits. The defaults made the embedded model.
#[derive(Clone, Debug)]
pub struct GaborTraining {
    /// The features to select from.
    pub features: GaborFeatures,
    /// Which of them the classifier gets.
    pub selection: Selection,
    /// Whether to turn them onto axes along which they are uncorrelated, as the classifier assumes.
    pub decorrelate: bool,
    /// What [`Verifier::threshold`] will return.
    pub threshold: f32,
    /// Decides the samples that are added to the candidates.
    pub seed: u64,
}

impl Default for GaborTraining {
    fn default() -> Self {
        Self {
            features: GaborFeatures::default(),
            selection: Selection::default(),
            decorrelate: true,
            threshold: 0.06,
            seed: 0,
        }
    }
}

impl GaborTraining {
    /// The method as published: the best 12 coefficients, taken to be independent.
    pub fn published() -> Self {
        Self {
            features: GaborFeatures::Coefficients,
            selection: Selection::Best(12),
            decorrelate: false,
            ..Self::default()
        }
    }
}

/// Selected features of the patch's Gabor expansion, judged by a diagonal-Gaussian Bayes classifier.
#[derive(Clone, Debug, PartialEq)]
pub struct GaborVerifier {
    features: GaborFeatures,
    selected: Vec<usize>,
    axes: Matrix,
    bayes: Bayes,
    /// The slope and offset that temper the log odds: the features are not quite Gaussian, which
    /// makes Bayes too sure.
    calibration: [f32; 2],
    threshold: f32,
}

impl GaborVerifier {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<GaborVerifier> = LazyLock::new(|| {
            GaborVerifier::from_bytes(include_bytes!("../models/gabor.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// Learns from the candidates of `prints`. The same prints and options give the same model.
    pub fn train(prints: &[LabelledPrint], options: &GaborTraining) -> Result<Self> {
        check_range("the threshold", options.threshold, 0.0..=1.0)?;
        let features = options.features;
        let samples = training_set(prints, options.seed, features.width(), |patches| {
            features.of(patches)
        })?;
        let selected = options.selection.choose(&samples.spreads())?;
        if selected.is_empty() {
            let message = format!(
                "the selection {:?} keeps no feature; take the best few",
                options.selection
            );
            return Err(Error::InsufficientData(message));
        }
        let samples = samples.select(&selected)?;
        let (axes, added_variance) = match options.decorrelate {
            true => (decorrelating_axes(&samples, NOISE)?, NOISE),
            false => (Array2::eye(selected.len()), 0.0),
        };
        let axes = Matrix::new(axes.view());
        let samples =
            LabelledFeatures::new(axes.apply(samples.features()), samples.labels().to_vec())?;
        let bayes = Bayes::train(
            &samples,
            &BayesOptions {
                prior: None,
                added_variance,
            },
        )?;
        Ok(Self {
            calibration: calibration(bayes.log_odds(samples.features())?, samples.labels())?,
            features,
            selected,
            axes,
            bayes,
            threshold: options.threshold,
        })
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
        let mut writer = Writer::new(FORMAT);
        writer.value(self.features as u32);
        writer.list(&self.bayes.to_bytes());
        self.selected
            .iter()
            .for_each(|&index| writer.value(index as u32));
        writer.list(&self.axes.view().iter().copied().collect::<Vec<_>>());
        writer.list(&self.calibration);
        writer.value(self.threshold);
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let features =
            [GaborFeatures::Coefficients, GaborFeatures::RelativePhases][reader.count(0..=1)?];
        let bayes = Bayes::from_bytes(&reader.list()?)?;
        let count = bayes.inputs();
        let selected = (0..count)
            .map(|_| reader.count(0..=features.width() - 1))
            .collect::<Result<_>>()?;
        let (axes, calibration) = (reader.finite_list(count * count)?, reader.finite_list(2)?);
        let threshold = reader.value()?;
        check_range("the threshold", threshold, 0.0..=1.0)
            .map_err(|error| reader.malformed(error))?;
        reader.finish()?;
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

/// The slope and offset of a logistic regression of `labels` on `log_odds`.
fn calibration(log_odds: Vec<f32>, labels: &[bool]) -> Result<[f32; 2]> {
    let column = ndarray::Array1::from(log_odds).insert_axis(ndarray::Axis(1));
    let options = MlpOptions {
        hidden: Vec::new(),
        epochs: CALIBRATION_EPOCHS,
        ..MlpOptions::default()
    };
    let line = Mlp::train(&LabelledFeatures::new(column, labels.to_vec())?, &options)?.parameters();
    Ok([line[0], line[1]])
}
