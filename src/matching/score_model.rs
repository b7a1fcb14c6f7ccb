//! The fitted part of the matcher, for one kind of descriptor.

use super::calibration::Calibration;
use super::judge::Judge;
use super::print_features::PrintFeatures;
use super::side::Side;
use super::summaries::SeedFeatures;
use super::tolerances::Tolerances;
use crate::error::Result;
use crate::image::plane::ramp;
use crate::nn::{Perceptron, perceptron};
use crate::stored::{
    Format, MAX_MODEL_BYTES, ModelFile, Reader, Writer, check_preprocessing, described,
};

const FORMAT: Format = Format {
    name: "score model",
    tag: *b"SCOR",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
/// Raised whenever a feature is measured differently. Adding one at the end does not raise it.
const FEATURES_VERSION: u16 = 1;
pub(crate) const BIAS_INPUTS: usize = 2 * PrintFeatures::COUNT;
const SMALL_LOG_SPREADS: (f32, f32) = (8.8, 8.4);

/// The inputs of the gate, the encoder, the head, the impostor bias and the quality.
const VERSION_1_INPUTS: [usize; 5] = [16, 20, 32, 24, 12];
/// Version 1 did not state its basis, but each basis had a gate of its own height.
const VERSION_1_MINUTIAE_GATE: u8 = 9;

/// What two templates are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The minutiae alone, because one template at least had no image, or has another model's texture.
    Minutiae,
    /// The minutiae and the ridges around them.
    Texture,
}

impl Basis {
    /// Each at the place of its own number.
    pub(crate) const ALL: [Self; 2] = [Self::Minutiae, Self::Texture];

    /// Set by hand.
    pub(crate) fn first_tolerances(self) -> Tolerances {
        match self {
            Self::Minutiae => Tolerances::GEOMETRY,
            Self::Texture => Tolerances::TEXTURE,
        }
    }
}

/// The matcher's tolerances, networks and calibration, fitted to one descriptor model.
#[derive(Clone, Debug)]
pub struct ScoreModel {
    pub(crate) basis: Basis,
    pub(crate) descriptor_model: u32,
    pub(crate) tolerances: Tolerances,
    /// Says from the seeds whether a pairing is worth growing.
    pub(crate) gate: Perceptron<{ SeedFeatures::COUNT }>,
    /// Fitted apart and averaged, so that a score does not hang on the luck of one fit.
    pub(crate) judges: Vec<Judge>,
    /// Say whether a match is the fingers' own, or owed to residue or marks on the sensor.
    pub(crate) dirt_judges: Vec<Judge>,
    /// Says from the two prints' features how easily different fingers would convince the judge, so
    /// that a score means one false-match rate for prints of any size.
    pub(crate) impostor_bias: Perceptron<BIAS_INPUTS>,
    /// What the judges' logit loses for a [small](smallness) print, whose strangers have a heavier tail.
    pub(crate) small_bias: f32,
    pub(crate) calibration: Calibration,
    /// Says from one print's features how well it will match.
    pub(crate) quality: Perceptron<{ PrintFeatures::COUNT }>,
}

#[inline(always)]
pub(crate) fn bias_inputs([a, b]: [&Side; 2]) -> [f32; BIAS_INPUTS] {
    bytemuck::cast([a.features.inputs(), b.features.inputs()])
}

/// From 0 for two whole prints to 1 if either shows no more than about 160 by 160 pixels.
#[inline(always)]
pub(crate) fn smallness([a, b]: [&Side; 2]) -> f32 {
    ramp(
        SMALL_LOG_SPREADS,
        a.features.log_spread.min(b.features.log_spread),
    )
}

impl ScoreModel {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelFile::open(FORMAT, bytes)?;
        file.read(
            &version_1_description(version_1_basis(file.weights)),
            Self::read,
        )
    }

    fn read(description: &mut Reader, weights: &mut Reader) -> Result<Self> {
        check_preprocessing(description, FEATURES_VERSION)?;
        Ok(Self {
            basis: Basis::ALL[description.count(0..=1)?],
            descriptor_model: weights.value()?,
            tolerances: Tolerances::read(description)?,
            gate: Perceptron::read(description, weights)?,
            judges: Judge::read_all(description, weights, 1)?,
            dirt_judges: Judge::read_all(description, weights, 0)?,
            impostor_bias: Perceptron::read(description, weights)?,
            calibration: Calibration::read(weights)?,
            quality: Perceptron::read(description, weights)?,
            small_bias: Some(description.last_value()?.unwrap_or(0.0))
                .filter(|bias: &f32| bias.is_finite())
                .ok_or_else(|| description.malformed("a bias is not a finite number"))?,
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes = |judges: &[Judge]| {
            Vec::from_iter(
                judges
                    .iter()
                    .map(|judge| [judge.encoder.inputs(), judge.head.inputs()]),
            )
        };
        let inputs = [
            self.gate.inputs(),
            self.impostor_bias.inputs(),
            self.quality.inputs(),
        ];
        let description = describe(
            self.basis,
            &self.tolerances,
            inputs,
            [&sizes(&self.judges), &sizes(&self.dirt_judges)],
            self.small_bias,
        );
        ModelFile::write(FORMAT, &description, |weights| self.write_weights(weights))
    }

    fn write_weights(&self, weights: &mut Writer) {
        weights.value(self.descriptor_model);
        self.gate.write(weights);
        for judge in self.judges.iter().chain(&self.dirt_judges) {
            judge.encoder.write(weights);
            judge.head.write(weights);
        }
        self.impostor_bias.write(weights);
        self.calibration.write(weights);
        self.quality.write(weights);
    }

    /// Names the model. It changes with any weight or tolerance.
    pub fn id(&self) -> u32 {
        ModelFile::id_of(FORMAT, &self.to_bytes(), &version_1_description(self.basis))
    }

    /// The kind of comparison that it scores.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The id of the texture or geometry model that it was fitted to.
    pub fn descriptor_model(&self) -> u32 {
        self.descriptor_model
    }
}

/// Takes the inputs of the gate, the impostor bias and the quality, and those of each judge's two
/// networks, for either kind of judge.
fn describe(
    basis: Basis,
    tolerances: &Tolerances,
    [gate, bias, quality]: [usize; 3],
    judges: [&[[usize; 2]]; 2],
    small_bias: f32,
) -> Vec<u8> {
    described(|description| {
        description.value(FEATURES_VERSION);
        description.value(basis as u32);
        tolerances.write(description);
        perceptron::describe(gate, description);
        for judges in judges {
            description.value(judges.len() as u32);
            judges
                .as_flattened()
                .iter()
                .for_each(|&inputs| perceptron::describe(inputs, description));
        }
        perceptron::describe(bias, description);
        perceptron::describe(quality, description);
        if small_bias != 0.0 {
            description.value(small_bias);
        }
    })
}

fn version_1_description(basis: Basis) -> Vec<u8> {
    let [gate, encoder, head, bias, quality] = VERSION_1_INPUTS;
    describe(
        basis,
        &basis.first_tolerances(),
        [gate, bias, quality],
        [&[[encoder, head]], &[]],
        0.0,
    )
}

fn version_1_basis(weights: &[u8]) -> Basis {
    // The calibration follows the descriptors' id and four lists, and starts with the gate's height.
    let lists = VERSION_1_INPUTS[..4]
        .iter()
        .map(|&inputs| 1 + perceptron::parameters(inputs));
    match weights.get(size_of::<f32>() * (1 + lists.sum::<usize>())) {
        Some(&VERSION_1_MINUTIAE_GATE) => Basis::Minutiae,
        _ => Basis::Texture,
    }
}
