//! Fitting a tiny network by logistic loss.

use fastrand::Rng;

use super::loss::cross_entropy;
use super::nn::{FloatNetwork, Trainer};
use crate::nn::Activation::{Linear, Relu};
use crate::nn::perceptron::HIDDEN;
use crate::nn::{Architecture, Layer, Perceptron, logistic};
use crate::simd::LANES;

pub(super) const BATCH: usize = 256;
const RATE: f32 = 0.02;

pub(super) fn trainer(inputs: usize, steps: usize, rng: &mut Rng) -> Trainer {
    let architecture = Architecture {
        side: 1,
        channels: inputs,
        // It is never rounded.
        input_limit: f32::MAX,
        layers: vec![
            Layer::new(1, 1, HIDDEN, Relu),
            Layer::new(1, 1, LANES, Linear),
        ]
        .into(),
    };
    Trainer::new(FloatNetwork::new(architecture, rng), steps, RATE)
}

pub(super) fn perceptron_of<const INPUTS: usize>(network: &FloatNetwork) -> Perceptron<INPUTS> {
    Perceptron::from_parameters(&Vec::from_iter(network.parameters()))
}

/// The mean cross-entropy of the first outputs. Writes its slopes.
pub(super) fn mean_loss(outputs: &[f32], targets: &[f32], slopes: &mut [f32]) -> f32 {
    let mut loss = 0.0;
    for (at, target) in (0..).step_by(LANES).zip(targets) {
        let logit = outputs[at];
        slopes[at] = (logistic(logit) - target) / targets.len() as f32;
        loss += cross_entropy(logit, *target);
    }
    loss / targets.len() as f32
}

/// A network whose output is the logit of the targets that `sample` draws with its inputs.
pub(super) fn fit<const INPUTS: usize>(
    steps: usize,
    rng: &mut Rng,
    sample: impl Fn(&mut Rng) -> ([f32; INPUTS], f32),
) -> Perceptron<INPUTS> {
    const {
        assert!(
            INPUTS.is_multiple_of(4),
            "a layer reads its inputs in fours"
        )
    };
    let mut trainer = trainer(INPUTS, steps, rng);
    for _ in 0..steps {
        let (inputs, targets): (Vec<_>, Vec<_>) = (0..BATCH).map(|_| sample(rng)).unzip();
        trainer.step(inputs.as_flattened(), |outputs, slopes| {
            mean_loss(outputs, &targets, slopes)
        });
    }
    perceptron_of(trainer.network())
}

/// A sample of the first group with the target 0, or at the rate `share` one of the second with 1.
pub(super) fn either<'a, T>(groups: &'a [Vec<T>; 2], share: f32, rng: &mut Rng) -> (&'a T, f32) {
    let is_second = rng.f32() < share;
    let samples = &groups[usize::from(is_second)];
    (&samples[rng.usize(..samples.len())], f32::from(is_second))
}
