//! The fitted part of the matcher, for each kind of descriptor.

use std::sync::LazyLock;

use super::calibration::Calibration;
use super::evidence::FACTS;
use super::geometry::GeometryModel;
use super::lanes::LANES;
use super::perceptron::Perceptron;
use super::quality::TRAITS;
use super::side::Tolerances;
use super::texture::TextureModel;
use crate::error::Result;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

const FORMAT: Format = Format {
    name: "score model",
    tag: *b"SCOR",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};

/// What two templates are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The minutiae alone, because one template at least had no image.
    Minutiae,
    /// The minutiae and the ridges around them.
    Texture,
}

impl Basis {
    /// The id of the embedded model that makes its descriptors.
    pub(super) fn model_id(self) -> u32 {
        match self {
            Self::Minutiae => GeometryModel::embedded().id(),
            Self::Texture => TextureModel::embedded().id(),
        }
    }
}

/// Turns a pairing into log odds.
#[derive(Clone, Debug)]
pub(super) struct Judge {
    /// Reads one minutia's facts. Its outputs are summed over the minutiae.
    pub witness: Perceptron<FACTS>,
    /// Reads those sums, and the pairing's summary.
    pub bench: Perceptron<{ 2 * LANES }>,
}

#[derive(Clone, Debug)]
pub(super) struct Scorer {
    /// The id of the descriptor model that it was fitted to.
    pub descriptors: u32,
    pub tolerances: Tolerances,
    /// Says from the seeds whether a pairing is worth growing.
    pub gate: Perceptron<LANES>,
    pub judge: Judge,
    /// Says from the two templates' traits how easily different fingers would convince the judge.
    pub handicap: Perceptron<{ 2 * TRAITS }>,
    pub calibration: Calibration,
    /// Says from one template how well it will match.
    pub quality: Perceptron<TRAITS>,
}

impl Scorer {
    pub fn embedded(basis: Basis) -> &'static Self {
        fn open(basis: Basis, bytes: &[u8]) -> Scorer {
            Scorer::from_bytes(basis, bytes).expect("the embedded model is whole")
        }
        static MINUTIAE: LazyLock<Scorer> = LazyLock::new(|| {
            open(
                Basis::Minutiae,
                include_bytes!("models/geometry_scores.model"),
            )
        });
        static TEXTURE: LazyLock<Scorer> = LazyLock::new(|| {
            open(
                Basis::Texture,
                include_bytes!("models/texture_scores.model"),
            )
        });
        match basis {
            Basis::Minutiae => &MINUTIAE,
            Basis::Texture => &TEXTURE,
        }
    }

    pub fn from_bytes(basis: Basis, bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let scorer = Self {
            descriptors: reader.value()?,
            tolerances: Tolerances::of(basis),
            gate: Perceptron::read(&mut reader)?,
            judge: Judge {
                witness: Perceptron::read(&mut reader)?,
                bench: Perceptron::read(&mut reader)?,
            },
            handicap: Perceptron::read(&mut reader)?,
            calibration: Calibration::read(&mut reader)?,
            quality: Perceptron::read(&mut reader)?,
        };
        reader.finish()?;
        Ok(scorer)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.descriptors);
        self.gate.write(&mut writer);
        self.judge.witness.write(&mut writer);
        self.judge.bench.write(&mut writer);
        self.handicap.write(&mut writer);
        self.calibration.write(&mut writer);
        self.quality.write(&mut writer);
        writer.finish()
    }
}

#[test]
fn the_embedded_scores_were_fitted_to_the_embedded_descriptors() {
    for basis in [Basis::Minutiae, Basis::Texture] {
        let scorer = Scorer::embedded(basis);
        assert_eq!(
            scorer.descriptors,
            basis.model_id(),
            "fit the scores of {basis:?} again, with the train example"
        );
        let bytes = scorer.to_bytes();
        assert_eq!(Scorer::from_bytes(basis, &bytes).unwrap().to_bytes(), bytes);
    }
}
