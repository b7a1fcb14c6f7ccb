//! Training the ridge judge on the true placements of probes, and on strangers' best ones.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;

use fastrand::Rng;
use num_complex::Complex32;

use super::fingers::{Population, any};
use super::sensor::Faults;
use super::session::{Plan, Session, any_size};
use crate::capture::Finder;
use crate::error::{Error, Result};
use crate::geometry::{Pose, STANDARD_DPI};
use crate::image::plane::Plane;
use crate::image::{Frame, Grid, Image, Ridges, WAVE_LIMIT, Wave};
use crate::nn::Activation::{Linear, Magnitude, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork, logistic};
use crate::touch::judge::{OUTPUTS, Place, RidgeJudge, interleave, output};
use crate::touch::keypoints::KeypointModel;
use crate::touch::mosaic::Mosaic;
use crate::touch::probe::{Placement, Placer, Probe};
use crate::touch::refine::Skin;
use crate::touch::ridge_map::RidgeMap;
use crate::train::augment::{any_direction, bell, between, log_between, pattern, scatter};
use crate::train::loss::cross_entropy;
use crate::train::nn::{FloatNetwork, Trainer};
use crate::train::schedule::Schedule;

const DESIGN: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 24,
        channels: 2,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(6, 3, 64, Magnitude),
            Layer::new(3, 1, 32, Relu),
            Layer::new(3, 1, 48, Relu),
            Layer::new(3, 1, 64, Relu),
            Layer::new(1, 1, OUTPUTS, Linear),
        ]),
    },
    spacing: 1.6,
};
const BATCH: usize = 512;
const RATE: f32 = 0.015;
/// Batches are drawn from so many sessions. A new one, which the judge so far places and stitches,
/// comes every so many steps.
const SESSIONS: usize = 48;
const STEPS_A_SESSION: usize = 28;
const FINGERS: usize = 6;
const PROBES: usize = 20;
/// Each probe tries so many other fingers, and this share of those placements is kept: the best.
const STRANGERS: usize = 2;
const HARD_SHARE: f32 = 0.3;
/// An owner is half hard at the first evidence, and less so over the second. It is drawn by its
/// hardness plus the third.
const HARDNESS: (f32, f32, f32) = (70.0, 35.0, 0.15);
/// The shares of samples whose patches both get one sensor's fault, or one regular pattern, and of
/// the strangers' samples that are nothing but a pattern.
const FAULT_SHARE: f32 = 0.2;
const PATTERN_SHARE: f32 = 0.06;
const ONLY_PATTERN_SHARE: f32 = 0.01;
/// The share of owners' samples that are a patch and its copy, or only patterns would be so alike.
const COPY_SHARE: f32 = 0.03;
/// How much the wary logit learns from patches that share nothing of a sensor.
const WARY_WEIGHT: f32 = 0.25;
const LAYERS: usize = 200;
const LAYER_SIDE: usize = 96;

/// A probe where it was placed.
struct Trial {
    probe: Rc<Wave>,
    mosaic: Mosaic,
    places: Vec<Place>,
    evidence: f32,
}

/// Trials of one kind, each as often as it is to be drawn, with its weight for the strict logit
/// and for the lenient.
type Pool = Vec<(Rc<Trial>, [f32; 2])>;

/// A session's strangers, and its owners.
type Trials = [Pool; 2];

impl Skin for Rc<Wave> {
    fn sample(&self, grid: &Grid, frame: &Frame, out: &mut [f32]) {
        Wave::sample(self, grid, frame, out);
    }
}

impl RidgeJudge {
    /// The steps that the embedded model was trained for.
    pub(crate) const STEPS: usize = 13_000;

    pub(crate) fn train(
        population: &Population,
        (finder, keypoints): (&Finder, &KeypointModel),
        schedule: &Schedule,
    ) -> Result<Self> {
        let rng = &mut Rng::with_seed(schedule.seed);
        let mut trainer = Trainer::new(
            FloatNetwork::new(DESIGN.architecture, rng),
            schedule.steps,
            RATE,
        );
        let mut sampler = Sampler::new(rng);
        let mut inputs =
            Vec::from_iter((0..BATCH * DESIGN.architecture.inputs()).map(|_| bell(rng)));
        let judge_of = |network: &FloatNetwork, inputs: &[f32]| Self {
            network: PatchNetwork::new(network.quantised(inputs), DESIGN.spacing),
        };
        let (mut sessions, mut step) = (VecDeque::new(), 0);
        let next = |judge: &Self, rng: &mut Rng| {
            let ((size, touches), placer) = (any_size(rng), Placer { keypoints, judge });
            let plan = Plan {
                finder,
                extractor: None,
                placer,
                size,
                touches,
                is_plain: false,
                fingers: FINGERS,
                probes: PROBES,
            };
            Some(trials(&Session::new(population, &plan, rng), judge))
                .filter(|trials| trials.iter().all(|kind| !kind.is_empty()))
        };
        let untrained = judge_of(trainer.network(), &inputs);
        sessions.extend(
            (0..SESSIONS)
                .filter_map(|_| next(&untrained, rng))
                .take(1 + schedule.steps.min(700) / 100),
        );
        if sessions.is_empty() {
            return Err(Error::InsufficientData(
                "no touch was found on its own finger".into(),
            ));
        }
        schedule.run(|| {
            step += 1;
            if step % STEPS_A_SESSION == 0 {
                sessions.extend(next(&judge_of(trainer.network(), &inputs), rng));
                sessions.drain(..sessions.len().saturating_sub(SESSIONS));
            }
            let samples = inputs
                .chunks_exact_mut(DESIGN.architecture.inputs())
                .enumerate();
            let weights = Vec::from_iter(samples.map(|(index, input)| {
                let (trial, weights) = any(&sessions[rng.usize(..sessions.len())][index % 2], rng);
                match sampler.sample(trial, index % 2 == 1, input, rng).is_wary {
                    true => [0.0, 0.0, 1.0],
                    false => [weights[0], weights[1], WARY_WEIGHT],
                }
            }));
            trainer.step(&inputs, |outputs, slopes| loss(outputs, &weights, slopes))
        })?;
        Ok(judge_of(trainer.network(), &inputs))
    }
}

fn trials(session: &Session, judge: &RidgeJudge) -> Trials {
    let (mut strangers, mut owners) = (Vec::new(), Vec::new());
    for (index, person) in session.people.iter().enumerate() {
        for (turn, tried) in person.probes.iter().flatten().enumerate() {
            let (probe, wave) = (&tried.0, Rc::new(tried.0.picture().map.wave.clone()));
            let trial = |placement: &Placement, mosaics: &[Mosaic]| {
                Trial::new(probe, wave.clone(), placement, &mosaics[placement.mosaic])
            };
            let mosaics = &person.enrolment.mosaics;
            let mut refined = probe.refined(mosaics).into_iter();
            let found = refined.find(|placement| {
                person.is_true(tried, &placement.fit, &mosaics[placement.mosaic])
            });
            if let Some(mut placement) = found {
                let mosaic = &mosaics[placement.mosaic];
                probe.judge(&mut placement, mosaic, judge);
                owners.extend(trial(&placement, mosaics));
            }
            let others = (1..session.people.len())
                .map(|step| &session.people[(index + step) % session.people.len()]);
            for other in others.cycle().skip(turn).take(STRANGERS) {
                if let Some(best) = probe.place(&other.enrolment.mosaics, judge).first() {
                    strangers.extend(trial(best, &other.enrolment.mosaics));
                }
            }
        }
    }
    strangers.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    strangers.truncate((HARD_SHARE * strangers.len() as f32).ceil() as usize);
    [
        strangers
            .into_iter()
            .map(|trial| (trial.into(), [1.0; 2]))
            .collect(),
        by_hardness(owners),
    ]
}

fn by_hardness(owners: Vec<Trial>) -> Pool {
    let ((middle, width, least), mut pool) = (HARDNESS, Pool::new());
    for trial in owners {
        let hardness = logistic((middle - trial.evidence) / width) + 0.01;
        let times = (1.0 + hardness / least).round();
        pool.extend(std::iter::repeat_n(
            (Rc::new(trial), [1.0 / times, hardness / times]),
            times as usize,
        ));
    }
    let means = [0, 1]
        .map(|kind| pool.iter().map(|(_, weights)| weights[kind]).sum::<f32>() / pool.len() as f32);
    pool.iter_mut()
        .for_each(|(_, weights)| *weights = [weights[0] / means[0], weights[1] / means[1]]);
    pool
}

impl Trial {
    fn new(probe: &Probe, wave: Rc<Wave>, placement: &Placement, mosaic: &Mosaic) -> Option<Self> {
        let places = [true, false]
            .map(|is_even| probe.places(&placement.fit, mosaic, is_even))
            .concat();
        (!places.is_empty()).then(|| Self {
            probe: wave,
            mosaic: mosaic.clone(),
            places,
            evidence: placement.evidence(),
        })
    }
}

/// Draws patches, and lays on them what a sensor would.
struct Sampler {
    grid: Grid,
    faults: Vec<RidgeMap>,
    patterns: Vec<RidgeMap>,
    patches: [Vec<f32>; 2],
    layer: Vec<f32>,
}

impl Sampler {
    fn new(rng: &mut Rng) -> Self {
        let (grid, size) = (DESIGN.grid(), (LAYER_SIDE, LAYER_SIDE));
        let blank = Image::new(vec![0; size.0 * size.1], size.0, size.1, STANDARD_DPI)
            .expect("the size is in range");
        let wave = |layer: Plane| {
            RidgeMap::new(
                Ridges::new(&blank.repainted(&layer.mapped(|ink| 128.0 + 120.0 * ink))).wave,
            )
        };
        let patch = vec![0.0; grid.points().len()];
        Self {
            faults: (0..LAYERS)
                .map(|_| wave(Faults::new(size, rng).0))
                .collect(),
            patterns: (0..LAYERS)
                .map(|_| wave(pattern(Plane::zeros(size.0, size.1), rng)))
                .collect(),
            patches: [patch.clone(), patch.clone()],
            layer: patch,
            grid,
        }
    }

    /// Writes a pair of patches, and gives their place.
    fn sample(&mut self, trial: &Trial, is_owner: bool, input: &mut [f32], rng: &mut Rng) -> Place {
        let mut place = *any(&trial.places, rng);
        // Moving, turning or mirroring both patches alike makes a place never seen.
        let (step, turn) = (
            scatter(rng) * 2.5,
            Complex32::from_polar((0.05 * bell(rng)).exp(), 0.08 * bell(rng)),
        );
        let [along, across] =
            [turn, turn * Complex32::I].map(|axis| if rng.bool() { axis } else { -axis });
        for frame in &mut place.frames {
            let axis = |axis: Complex32| {
                Frame {
                    origin: (0.0, 0.0),
                    ..*frame
                }
                .point(axis.re, axis.im)
            };
            *frame = Frame {
                origin: frame.point(step.re, step.im),
                along: axis(along),
                across: axis(across),
            };
        }
        if is_owner && rng.f32() < COPY_SHARE {
            let slip = scatter(rng) * log_between(rng, 0.01, 0.5);
            place.frames[1] = Frame {
                origin: place.frames[0].point(slip.re, slip.im),
                ..place.frames[0]
            };
            place.is_wary = rng.f32() < 0.3;
            place.sample(&self.grid, (&trial.probe, &trial.probe), &mut self.patches);
            interleave(&self.patches, input);
            return place;
        }
        place.sample(&self.grid, (&trial.probe, &trial.mosaic), &mut self.patches);
        let roll = rng.f32();
        if roll < FAULT_SHARE + PATTERN_SHARE {
            place.is_wary |= roll < FAULT_SHARE;
            let strength = log_between(rng, 0.15, 1.8);
            self.lay(
                roll >= FAULT_SHARE,
                [strength, strength * between(rng, 0.4, 1.0)],
                rng,
            );
        } else if !is_owner && roll > 1.0 - ONLY_PATTERN_SHARE {
            self.lay(true, [log_between(rng, 5.0, 100.0); 2], rng);
        }
        interleave(&self.patches, input);
        place
    }

    /// Adds one layer to both patches where they show anything, and keeps their variance.
    fn lay(&mut self, is_pattern: bool, strengths: [f32; 2], rng: &mut Rng) {
        let at = Complex32::new(1.0, 1.0) * (LAYER_SIDE as f32 / 2.0) + scatter(rng) * 7.0;
        let layer = any(
            if is_pattern {
                &self.patterns
            } else {
                &self.faults
            },
            rng,
        );
        // A pattern that is taken for ridges is seen along them.
        let heading = match strengths[0] > 1.0 {
            true => layer.pose(at).heading,
            false => any_direction(rng),
        };
        layer.sample(
            &self.grid,
            &Frame::at(&Pose { at, heading }),
            &mut self.layer,
        );
        for (patch, strength) in self.patches.iter_mut().zip(strengths) {
            let gain = (1.0 + strength * strength).sqrt().recip();
            for (value, layer) in patch.iter_mut().zip(&self.layer) {
                *value = if *value == 0.0 {
                    0.0
                } else {
                    ((*value + strength * layer) * gain).clamp(-2.0, 2.0)
                };
            }
        }
    }
}

/// Odd samples are owners'.
fn loss(outputs: &[f32], weights: &[[f32; 3]], slopes: &mut [f32]) -> f32 {
    let mut total = 0.0;
    for (index, weights) in weights.iter().enumerate() {
        let target = (index % 2) as f32;
        for (output, weight) in [output::STRICT, output::LENIENT, output::WARY]
            .into_iter()
            .zip(weights)
        {
            let at = index * OUTPUTS + output;
            // The slopes of sure cases would be denormal numbers, which slow every product.
            slopes[at] = Some(logistic(outputs[at]) - target)
                .filter(|error| error.abs() > 1e-6)
                .map_or(0.0, |error| weight * error);
            total += weight * cross_entropy(outputs[at], target);
        }
    }
    total / weights.as_flattened().iter().sum::<f32>()
}
