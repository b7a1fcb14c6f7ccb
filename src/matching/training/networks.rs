//! Fitting the tiny networks by logistic loss.

use fastrand::Rng;

use super::trials::{Case, FACT_STEPS};
use crate::error::Result;
use crate::learn::Schedule;
use crate::learn::labelled::{cross_entropy, logistic};
use crate::learn::net::{FloatNetwork, Trainer};
use crate::matching::evidence::FACTS;
use crate::matching::lanes::LANES;
use crate::matching::perceptron::Perceptron;
use crate::matching::scorer::Judge;
use crate::matching::stages::POOLING;
use crate::simd::vectorised;

const BATCH: usize = 256;
const RATE: f32 = 0.02;

fn trainer<const INPUTS: usize>(steps: usize, rng: &mut Rng) -> Trainer {
    let network = FloatNetwork::new(Perceptron::<INPUTS>::ARCHITECTURE, rng);
    Trainer::new(network, steps, RATE)
}

/// The mean cross-entropy of the first outputs. Writes its slopes.
fn mean_loss(outputs: &[f32], targets: &[f32], slopes: &mut [f32]) -> f32 {
    let mut loss = 0.0;
    for (at, target) in (0..).step_by(LANES).zip(targets) {
        let odds = outputs[at];
        slopes[at] = (logistic(odds) - target) / targets.len() as f32;
        loss += cross_entropy(odds, *target);
    }
    loss / targets.len() as f32
}

/// A network whose output is the log odds of the targets that `sample` draws with its inputs.
pub(super) fn fit<const INPUTS: usize>(
    steps: usize,
    rng: &mut Rng,
    sample: impl Fn(&mut Rng) -> ([f32; INPUTS], f32),
) -> Perceptron<INPUTS> {
    let mut trainer = trainer::<INPUTS>(steps, rng);
    for _ in 0..steps {
        let (inputs, targets): (Vec<_>, Vec<_>) = (0..BATCH).map(|_| sample(rng)).unzip();
        trainer.step(inputs.as_flattened(), |outputs, slopes| {
            mean_loss(outputs, &targets, slopes)
        });
    }
    Perceptron::of(trainer.network())
}

/// Both of the judge's networks together, on the cases and targets that `sample` draws.
pub(super) fn fit_judge<'a>(
    schedule: &Schedule,
    rng: &mut Rng,
    sample: impl Fn(&mut Rng) -> (&'a Case, f32),
) -> Result<Judge> {
    let mut witness = trainer::<FACTS>(schedule.steps, rng);
    let mut bench = trainer::<{ 2 * LANES }>(schedule.steps, rng);
    let mut facts = Vec::new();
    schedule.run(|| {
        let (cases, targets): (Vec<_>, Vec<_>) = (0..BATCH).map(|_| sample(rng)).unzip();
        facts.clear();
        for (_, bytes) in cases.iter().flat_map(|case| &case.minutiae) {
            facts.extend(bytes.map(|byte| f32::from(byte) / FACT_STEPS));
        }
        witness.step(&facts, |outputs, slopes| {
            bench_step(&mut bench, &cases, &targets, outputs, slopes)
        })
    })?;
    Ok(Judge {
        witness: Perceptron::of(witness.network()),
        bench: Perceptron::of(bench.network()),
    })
}

/// Pools the witness's `outputs`, trains the bench on them, and passes its slopes back.
fn bench_step(
    bench: &mut Trainer,
    cases: &[&Case],
    targets: &[f32],
    outputs: &[f32],
    slopes: &mut [f32],
) -> f32 {
    let scale = |share: u8| f32::from(share) * (POOLING / FACT_STEPS);
    let mut outputs = outputs.as_chunks::<LANES>().0.iter();
    let mut inputs: Vec<[f32; 2 * LANES]> = Vec::new();
    for case in cases {
        let mut pooled = [0.0; LANES];
        for (&(share, _), outputs) in case.minutiae.iter().zip(&mut outputs) {
            pooled = std::array::from_fn(|lane| pooled[lane] + scale(share) * outputs[lane]);
        }
        inputs.push(bytemuck::cast([pooled, case.summary]));
    }
    let before = Perceptron::of(bench.network());
    bench.step(inputs.as_flattened(), |verdicts, verdict_slopes| {
        let loss = mean_loss(verdicts, targets, verdict_slopes);
        let mut slopes = slopes.as_chunks_mut::<LANES>().0.iter_mut();
        for ((case, inputs), outer) in cases.iter().zip(&inputs).zip(verdict_slopes.chunks(LANES)) {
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
