//! The finder's layers, its loss and its training.

use std::borrow::Cow;

use fastrand::Rng;

use super::scene::{SIDE, Scene, Targets};
use super::source::sources;
use crate::capture::Finder;
use crate::capture::finder::{CELL, OUTPUTS, SPACING, layout, output, padded_row};
use crate::error::{Error, Result};
use crate::image::WAVE_LIMIT;
use crate::nn::Activation::{Linear, Magnitude, Relu};
use crate::nn::{Architecture, Layer, PatchNetwork, logistic};
use crate::train::loss::{cross_entropy, huber};
use crate::train::nn::{FloatNetwork, Trainer};
use crate::train::schedule::Schedule;
use crate::verify::LabelledPrint;

/// The samples that one cell's outputs depend on, across.
const FIELD: usize = 48;
const CELLS: usize = SIDE / CELL;
/// Over a whole scene.
const ARCHITECTURE: Architecture = Architecture {
    side: FIELD + (CELLS - 1) * CELL / SPACING,
    channels: 1,
    input_limit: WAVE_LIMIT,
    layers: Cow::Borrowed(&[
        Layer::new(8, 4, 48, Magnitude),
        Layer::new(3, 2, 32, Relu),
        Layer::new(3, 1, 32, Relu),
        Layer::new(3, 1, 32, Relu),
        Layer::new(1, 1, 32, Relu),
        Layer::new(1, 1, OUTPUTS, Linear),
    ]),
};
const BATCH: usize = 10;
/// Batches are drawn from this many scenes, of which a few are replaced at each step.
const SCENES: usize = 600;
const NEW_SCENES: usize = 2;
const RATE: f32 = 0.015;
/// Each logit's weight in the loss, and the period's.
const WEIGHTS: [(usize, f32); 5] = [
    (output::SKIN, 1.0),
    (output::LIVE, 1.5),
    (output::OUTLINE, 0.7),
    (output::BLURRED, 0.4),
    (output::OVERLAID, 1.0),
];
const PERIOD_WEIGHT: f32 = 0.6;

impl Finder {
    /// The steps that the embedded model was trained for.
    pub const STEPS: usize = 36_000;

    /// Trains a new model on one thread. The reference minutiae say where each print's finger is.
    pub fn train(prints: &[LabelledPrint], schedule: &Schedule) -> Result<Self> {
        prints.iter().try_for_each(LabelledPrint::check)?;
        let sources = sources(prints);
        if sources.is_empty() {
            let reason = "no print has clear ridges and ten sure reference minutiae";
            return Err(Error::InsufficientData(reason.into()));
        }
        let rng = &mut Rng::with_seed(schedule.seed);
        let count = SCENES.min(BATCH * schedule.steps).max(NEW_SCENES);
        let mut scenes = Vec::from_iter((0..count).map(|_| Scene::new(&sources, rng)));
        let mut trainer = Trainer::new(FloatNetwork::new(ARCHITECTURE, rng), schedule.steps, RATE);
        let mut inputs = vec![0.0; BATCH * ARCHITECTURE.inputs()];
        let mut targets = vec![[f32::NAN; output::COUNT]; BATCH * CELLS * CELLS];
        schedule.run(|| {
            scenes.rotate_left(NEW_SCENES);
            scenes[count - NEW_SCENES..].fill_with(|| Scene::new(&sources, rng));
            for (inputs, targets) in inputs
                .chunks_mut(ARCHITECTURE.inputs())
                .zip(targets.chunks_mut(CELLS * CELLS))
            {
                lay_out(&scenes[rng.usize(..count)], inputs, targets);
            }
            trainer.step(&inputs, |outputs, slopes| {
                let cells = targets
                    .iter()
                    .zip(outputs.chunks(OUTPUTS))
                    .zip(slopes.chunks_mut(OUTPUTS));
                cells
                    .map(|((targets, outputs), slopes)| loss(targets, outputs, slopes))
                    .sum::<f32>()
                    / targets.len() as f32
            })
        })?;
        let network = trainer.finish().quantised(&inputs).with_side(FIELD);
        Ok(Self {
            network: PatchNetwork::new(network, SPACING as f32),
        })
    }
}

/// Writes `scene` to the top left of one sample's inputs and targets.
fn lay_out(scene: &Scene, inputs: &mut [f32], targets: &mut [Targets]) {
    let ((columns, _), size) = layout(&scene.input, FIELD);
    for (y, row) in inputs.chunks_mut(ARCHITECTURE.side).enumerate() {
        padded_row(&scene.input, size, y, row);
    }
    targets.fill([f32::NAN; output::COUNT]);
    for (row, cells) in targets.chunks_mut(CELLS).zip(scene.cells.chunks(columns)) {
        row[..columns].copy_from_slice(cells);
    }
}

fn loss(targets: &Targets, outputs: &[f32], slopes: &mut [f32]) -> f32 {
    let mut total = 0.0;
    for (index, weight) in WEIGHTS
        .into_iter()
        .filter(|&(index, _)| !targets[index].is_nan())
    {
        let error = logistic(outputs[index]) - targets[index];
        // The slopes of sure cells would be denormal numbers, which slow every product.
        slopes[index] = if error.abs() < 1e-6 {
            0.0
        } else {
            weight * error
        };
        total += weight * cross_entropy(outputs[index], targets[index]);
    }
    if !targets[output::PERIOD].is_nan() {
        let (loss, slope) = huber(outputs[output::PERIOD] - targets[output::PERIOD]);
        slopes[output::PERIOD] = PERIOD_WEIGHT * slope;
        total += PERIOD_WEIGHT * loss;
    }
    total
}
