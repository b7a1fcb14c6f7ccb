//! Fitting a judge's two networks together.

use fastrand::Rng;

use super::trials::{Case, FEATURE_STEPS};
use crate::error::Result;
use crate::matching::judge::{HEAD_INPUTS, Judge, POOLING, head_inputs};
use crate::matching::minutia_features::MINUTIA_FEATURES;
use crate::simd::LANES;
use crate::simd::vectorised;
use crate::train::nn::Trainer;
use crate::train::perceptron::{BATCH, mean_loss, perceptron_of, trainer};
use crate::train::schedule::Schedule;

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
