//! Fitting the tiny networks by logistic loss.

use fastrand::Rng;

use super::trials::{Case, FEATURE_STEPS};
use crate::error::Result;
use crate::matching::judge::{HEAD_INPUTS, Judge, POOLING, head_inputs};
use crate::matching::minutia_features::MINUTIA_FEATURES;
use crate::nn::Activation::{Linear, Relu};
use crate::nn::logistic;
use crate::nn::perceptron::HIDDEN;
use crate::nn::{Architecture, Layer, Perceptron};
use crate::simd::LANES;
use crate::simd::vectorised;
use crate::train::loss::cross_entropy;
use crate::train::nn::{FloatNetwork, Trainer};
use crate::train::schedule::Schedule;

const BATCH: usize = 256;
const RATE: f32 = 0.02;

fn trainer(inputs: usize, steps: usize, rng: &mut Rng) -> Trainer {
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

fn perceptron_of<const INPUTS: usize>(network: &FloatNetwork) -> Perceptron<INPUTS> {
    Perceptron::from_parameters(&Vec::from_iter(network.parameters()))
}

/// The mean cross-entropy of the first outputs. Writes its slopes.
fn mean_loss(outputs: &[f32], targets: &[f32], slopes: &mut [f32]) -> f32 {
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
    let mut trainer = trainer(INPUTS, steps, rng);
    for _ in 0..steps {
        let (inputs, targets): (Vec<_>, Vec<_>) = (0..BATCH).map(|_| sample(rng)).unzip();
        trainer.step(inputs.as_flattened(), |outputs, slopes| {
            mean_loss(outputs, &targets, slopes)
        });
    }
    perceptron_of(trainer.network())
}

/// Both of the judge's networks together, on the cases and targets that `sample` draws. The head
/// reads the first `head_width` of its inputs.
pub(super) fn fit_judge<'a>(
    head_width: usize,
    schedule: &Schedule,
    rng: &mut Rng,
    sample: impl Fn(&mut Rng) -> (&'a Case, f32),
) -> Result<Judge> {
    let mut encoder = trainer(MINUTIA_FEATURES, schedule.steps, rng);
    let mut head = trainer(head_width, schedule.steps, rng);
    let mut features = Vec::new();
    schedule.run(|| {
        let (cases, targets): (Vec<_>, Vec<_>) = (0..BATCH).map(|_| sample(rng)).unzip();
        features.clear();
        for (_, bytes) in cases.iter().flat_map(|case| &case.minutiae) {
            features.extend(bytes.map(|byte| f32::from(byte) / FEATURE_STEPS));
        }
        encoder.step(&features, |outputs, slopes| {
            head_step((&mut head, head_width), &cases, &targets, outputs, slopes)
        })
    })?;
    Ok(Judge {
        encoder: perceptron_of(encoder.network()),
        head: perceptron_of(head.network()),
    })
}

/// Pools the encoder's `outputs`, trains the head on them, and passes its slopes back.
fn head_step(
    (head, width): (&mut Trainer, usize),
    cases: &[&Case],
    targets: &[f32],
    outputs: &[f32],
    slopes: &mut [f32],
) -> f32 {
    let scale = |share: u8| f32::from(share) * (POOLING / FEATURE_STEPS);
    let mut outputs = outputs.as_chunks::<LANES>().0.iter();
    let mut inputs: Vec<[f32; HEAD_INPUTS]> = Vec::new();
    for case in cases {
        let mut pooled = [0.0; LANES];
        for (&(share, _), outputs) in case.minutiae.iter().zip(&mut outputs) {
            pooled = std::array::from_fn(|lane| pooled[lane] + scale(share) * outputs[lane]);
        }
        inputs.push(head_inputs(&pooled, &case.pairing));
    }
    let before = perceptron_of(head.network());
    let seen = Vec::from_iter(inputs.iter().flat_map(|inputs| &inputs[..width]).copied());
    head.step(&seen, |logits, logit_slopes| {
        let loss = mean_loss(logits, targets, logit_slopes);
        let mut slopes = slopes.as_chunks_mut::<LANES>().0.iter_mut();
        for ((case, inputs), outer) in cases.iter().zip(&inputs).zip(logit_slopes.chunks(LANES)) {
            let inner = vectorised!(simd => before.slopes(simd, inputs));
            // The slopes of sure cases would be denormal numbers, which slow every product.
            let outer = if outer[0].abs() < 1e-12 {
                0.0
            } else {
                outer[0]
            };
            for (&(share, _), slopes) in case.minutiae.iter().zip(&mut slopes) {
                *slopes = std::array::from_fn(|lane| scale(share) * outer * inner[lane]);
            }
        }
        loss
    })
}

/// A sample of the first group with the target 0, or at the rate `share` one of the second with 1.
pub(super) fn either<'a, T>(groups: &'a [Vec<T>; 2], share: f32, rng: &mut Rng) -> (&'a T, f32) {
    let is_second = rng.f32() < share;
    let samples = &groups[usize::from(is_second)];
    (&samples[rng.usize(..samples.len())], f32::from(is_second))
}
