//! Training the wedge and the fused verifier, each a small network over its features.

use ndarray::Array2;

use super::training_set::training_set;
use crate::error::{Result, check_range};
use crate::nn::mlp::Mlp;
use crate::train::classifiers::MlpOptions;
use crate::verify::published::patches::Patches;
use crate::verify::published::scorer::Scorer;
use crate::verify::published::{fused, wedge};
use crate::verify::{FusedVerifier, LabelledPrint, WedgeVerifier};

/// How [`WedgeVerifier::train`] fits. The defaults made the embedded model.
#[derive(Clone, Debug)]
pub struct WedgeTraining {
    /// The network's sizes, its training, and the seed.
    pub network: MlpOptions,
    /// What [`Verifier::threshold`](crate::verify::Verifier::threshold) will return.
    pub threshold: f32,
}

impl Default for WedgeTraining {
    fn default() -> Self {
        Self {
            network: MlpOptions::default(),
            threshold: 0.02,
        }
    }
}

impl WedgeVerifier {
    /// Learns from the candidates of `prints`. The same prints and options give the same model.
    pub fn train(prints: &[LabelledPrint], options: &WedgeTraining) -> Result<Self> {
        fit(
            prints,
            wedge::INPUTS,
            wedge::features,
            &options.network,
            options.threshold,
        )
        .map(Self)
    }
}

/// How [`FusedVerifier::train`] fits. The defaults made the embedded model.
#[derive(Clone, Debug)]
pub struct FusedTraining {
    /// The network's sizes, its training, and the seed.
    pub network: MlpOptions,
    /// What [`Verifier::threshold`](crate::verify::Verifier::threshold) will return.
    pub threshold: f32,
}

impl Default for FusedTraining {
    fn default() -> Self {
        Self {
            network: MlpOptions {
                hidden: vec![32],
                epochs: 150,
                weight_decay: 1e-3,
                seed: 0,
            },
            threshold: 0.02,
        }
    }
}

impl FusedVerifier {
    /// Learns from the candidates of `prints`. The same prints and options give the same model.
    pub fn train(prints: &[LabelledPrint], options: &FusedTraining) -> Result<Self> {
        fit(
            prints,
            fused::INPUTS,
            fused::features,
            &options.network,
            options.threshold,
        )
        .map(Self)
    }
}

fn fit(
    prints: &[LabelledPrint],
    inputs: usize,
    features: fn(&Patches) -> Result<Array2<f32>>,
    options: &MlpOptions,
    threshold: f32,
) -> Result<Scorer> {
    check_range("the threshold", threshold, 0.0..=1.0)?;
    let network = Mlp::train(
        &training_set(prints, options.seed, inputs, features)?,
        options,
    )?;
    Ok(Scorer { network, threshold })
}
