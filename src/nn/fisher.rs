//! Fisher's linear discriminant.

use ndarray::{Array1, ArrayView2};

use super::features::{MAX_FEATURES, check_features};
use crate::error::Result;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

const FORMAT: Format = Format {
    name: "Fisher discriminant",
    tag: *b"FISH",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};

/// The direction along which two classes lie furthest apart for their spread.
///
/// `w = S⁻¹ (μ₁ − μ₀)`, where `S` is the mean of the classes' covariances. How much the
/// classes still overlap along it shows how far they are from being linearly separable.
#[derive(Clone, Debug, PartialEq)]
pub struct Fisher {
    pub(crate) direction: Vec<f32>,
    pub(crate) midpoint: f32,
    pub(crate) criterion: f32,
}

impl Fisher {
    /// `w`: the weight of each feature.
    pub fn direction(&self) -> &[f32] {
        &self.direction
    }

    /// `J = (m₁ − m₀)² / (s₁² + s₀²)` of the training samples' projections.
    pub fn criterion(&self) -> f32 {
        self.criterion
    }

    /// Each row's place along the direction: zero midway between the classes, positive for genuine.
    pub fn project(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        check_features(features, self.direction.len())?;
        let places = features.dot(&Array1::from(self.direction.clone())) - self.midpoint;
        Ok(places.to_vec())
    }

    /// The discriminant in the library's versioned, checksummed format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.direction.len() as u32);
        writer.list(&self.direction);
        writer.list(&[self.midpoint, self.criterion]);
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let inputs = reader.count(1..=MAX_FEATURES)?;
        let (direction, rest) = (reader.finite_list(inputs)?, reader.finite_list(2)?);
        reader.finish()?;
        Ok(Self {
            direction,
            midpoint: rest[0],
            criterion: rest[1],
        })
    }
}
