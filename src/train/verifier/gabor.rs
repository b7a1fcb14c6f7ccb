//! Training the Gabor verifier.

use ndarray::Array2;

use super::training_set::training_set;
use crate::error::{Error, Result, check_range};
use crate::features::Selection;
use crate::nn::bayes::Bayes;
use crate::nn::mlp::Mlp;
use crate::simd::matrix::Matrix;
use crate::train::classifiers::{BayesOptions, LabelledFeatures, MlpOptions, decorrelating_axes};
use crate::verify::{GaborFeatures, GaborVerifier, LabelledPrint};

/// Decorrelated features are taken to hold this much noise, in units of one feature's variance.
const NOISE: f32 = 0.2;
const CALIBRATION_EPOCHS: usize = 80;

/// How [`GaborVerifier::train`] fits. The defaults made the embedded model.
#[derive(Clone, Debug)]
pub struct GaborTraining {
    /// The features to select from.
    pub features: GaborFeatures,
    /// Which of them the classifier gets.
    pub selection: Selection,
    /// Whether to turn them onto axes along which they are uncorrelated, as the classifier assumes.
    pub decorrelate: bool,
    /// What [`Verifier::threshold`](crate::verify::Verifier::threshold) will return.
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

impl GaborVerifier {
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
