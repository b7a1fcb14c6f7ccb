//! Training the convolutional verifier.

use std::borrow::Cow;

use fastrand::Rng;

use super::ensemble::mean_outputs;
use super::samples::{Scene, Target};
use crate::error::{Error, Result};
use crate::image::WAVE_LIMIT;
use crate::nn::Activation::{Linear, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork, logistic};
use crate::train::loss::{cross_entropy, huber};
use crate::train::nn::{FloatNetwork, Trainer};
use crate::train::schedule::Schedule;
use crate::train::teachers::verifier_teachers;
use crate::verify::conv::{OUTPUTS, VERSION_1_THRESHOLD, output};
use crate::verify::labels::SURE_QUALITY;
use crate::verify::{ConvVerifier, LabelledPrint};

/// The patch is the teachers', so that all read the same samples.
const DESIGN: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 36,
        channels: 1,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(8, 3, 32, Relu),
            Layer::new(2, 2, 64, Relu),
            Layer::new(2, 1, 64, Relu),
            Layer::new(2, 2, 128, Relu),
            Layer::new(2, 1, 128, Relu),
            Layer::new(1, 1, 128, Relu),
            Layer::new(1, 1, OUTPUTS, Linear),
        ]),
    },
    spacing: 1.8,
};
const BATCH: usize = 256;
/// Batches are drawn from this many scenes, of which a few are replaced at each step.
const SCENES: usize = 96;
const NEW_SCENES: usize = 2;
const RATE: f32 = 0.02;
const FINE_TUNING_RATE: f32 = 0.003;
/// The weights of the correction and the kind in the loss, beside 1 for being genuine.
const CORRECTION_WEIGHT: f32 = 0.5;
const KIND_WEIGHT: f32 = 0.1;
const REACHABLE_WEIGHT: f32 = 0.2;
/// A false candidate's correction need only land near enough for a second look.
const FAR_WEIGHT: f32 = 0.3;

impl ConvVerifier {
    /// The steps that the embedded model was trained for.
    pub const STEPS: usize = 100_000;

    /// The steps that usually serve to fine-tune.
    pub const FINE_TUNING_STEPS: usize = 500;

    /// Trains a new model on one thread. The prints need no candidates, but gain from them.
    pub fn train(prints: &[LabelledPrint], schedule: &Schedule) -> Result<Self> {
        Self::taught(prints, &[], schedule)
    }

    /// The same, but the model also learns from the verifiers that taught the embedded one.
    pub fn distil(prints: &[LabelledPrint], schedule: &Schedule) -> Result<Self> {
        Self::taught(prints, &verifier_teachers(), schedule)
    }

    fn taught(prints: &[LabelledPrint], teachers: &[Self], schedule: &Schedule) -> Result<Self> {
        let mut rng = Rng::with_seed(schedule.seed);
        let network = FloatNetwork::new(DESIGN.architecture, &mut rng);
        Ok(Self {
            network: fit(&DESIGN, network, RATE, (prints, teachers), schedule, rng)?,
            threshold: VERSION_1_THRESHOLD,
        })
    }

    /// This model, trained further on `prints` at a low rate. A few hundred steps will do.
    pub fn fine_tuned(&self, prints: &[LabelledPrint], schedule: &Schedule) -> Result<Self> {
        let (design, network) = (self.network.design(), self.network.network.to_float());
        let rng = Rng::with_seed(schedule.seed);
        Ok(Self {
            network: fit(
                &design,
                network,
                FINE_TUNING_RATE,
                (prints, &[]),
                schedule,
                rng,
            )?,
            threshold: self.threshold,
        })
    }
}

fn fit(
    design: &PatchDesign,
    network: FloatNetwork,
    rate: f32,
    (prints, teachers): (&[LabelledPrint], &[ConvVerifier]),
    schedule: &Schedule,
    mut rng: Rng,
) -> Result<PatchNetwork> {
    prints.iter().try_for_each(LabelledPrint::check)?;
    if !prints
        .iter()
        .flat_map(|print| &print.reference)
        .any(|m| m.quality >= SURE_QUALITY)
    {
        return Err(Error::InsufficientData(format!(
            "no reference minutia has a quality of {SURE_QUALITY} or more"
        )));
    }
    let new_scene = |rng: &mut Rng| Scene::new(&prints[rng.usize(..prints.len())], rng);
    let mut scenes: Vec<Scene> = (0..SCENES).map(|_| new_scene(&mut rng)).collect();
    let (grid, inputs) = (design.grid(), design.architecture.inputs());
    let mut patches = vec![0.0; BATCH * inputs];
    let mut trainer = Trainer::new(network, schedule.steps, rate);
    schedule.run(|| {
        scenes.rotate_left(NEW_SCENES);
        scenes[SCENES - NEW_SCENES..].fill_with(|| new_scene(&mut rng));
        let samples = patches.chunks_mut(inputs).zip(scenes.iter().cycle());
        let mut targets: Vec<Target> = samples
            .map(|(patch, scene)| scene.sample(&grid, &mut rng, patch))
            .collect();
        if !teachers.is_empty() {
            for (target, outputs) in targets.iter_mut().zip(mean_outputs(teachers, &patches)) {
                target.soften(&outputs);
            }
        }
        trainer.step(&patches, |outputs, slopes| {
            let samples = targets
                .iter()
                .zip(outputs.chunks(OUTPUTS))
                .zip(slopes.chunks_mut(OUTPUTS));
            samples
                .map(|((target, outputs), slopes)| loss(target, outputs, slopes))
                .sum::<f32>()
                / BATCH as f32
        })
    })?;
    Ok(PatchNetwork::new(
        trainer.finish().quantised(&patches),
        design.spacing,
    ))
}

fn loss(target: &Target, outputs: &[f32], slopes: &mut [f32]) -> f32 {
    let mut total = 0.0;
    for (index, weight, truth) in [
        (output::GENUINE, 1.0, target.genuine),
        (output::REACHABLE, REACHABLE_WEIGHT, Some(target.reachable)),
        (output::ENDING, KIND_WEIGHT, target.ending),
    ] {
        if let Some(truth) = truth {
            let logit = outputs[index];
            slopes[index] = weight * (logistic(logit) - truth);
            total += weight * cross_entropy(logit, truth);
        }
    }
    let weight = CORRECTION_WEIGHT
        * target
            .genuine
            .unwrap_or(0.0)
            .max(FAR_WEIGHT * target.reachable);
    for (index, truth) in
        (output::ALONG..=output::TURN).zip(target.correction.into_iter().flatten())
    {
        let (loss, slope) = huber(outputs[index] - truth);
        slopes[index] = weight * slope;
        total += weight * loss;
    }
    total
}
