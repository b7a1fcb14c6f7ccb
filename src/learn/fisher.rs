//! Fisher's linear discriminant.

use ndarray::{Array1, ArrayView2};

use super::labelled::{
    LabelledFeatures, MAX_FEATURES, check_features, inverse_deviations, rescaled,
};
use crate::error::Result;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};
use crate::symmetric::whitening;

const FORMAT: Format = Format {
    name: "Fisher discriminant",
    tag: *b"FISH",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};
/// Keeps the scatter invertible when features repeat one another, in units of their variance.
const RIDGE: f64 = 1e-6;

/// The direction along which two classes lie furthest apart for their spread.
///
/// `w = S⁻¹ (μ₁ − μ₀)`, where `S` is the mean of the classes' covariances. How much the
/// classes still overlap along it shows how far they are from being linearly separable.
#[derive(Clone, Debug, PartialEq)]
pub struct Fisher {
    direction: Vec<f32>,
    midpoint: f32,
    criterion: f32,
}

impl Fisher {
    /// Finds the direction.
    pub fn train(samples: &LabelledFeatures) -> Result<Self> {
        let [(mean_0, scatter_0), (mean_1, scatter_1)] =
            [false, true].map(|class| samples.moments(Some(class)));
        let (apart, scatter) = (&mean_1 - &mean_0, (scatter_0 + scatter_1) / 2.0);
        let scales = inverse_deviations((&scatter.diag() + &apart * &apart / 4.0).view());
        let root = whitening(&rescaled(&scatter, &scales), RIDGE)?;
        let direction = root.dot(&root.t().dot(&(&apart * &scales))) * scales;
        Ok(Self {
            midpoint: (direction.dot(&(mean_0 + mean_1)) / 2.0) as f32,
            criterion: (direction.dot(&apart) / 2.0) as f32,
            direction: direction.iter().map(|&w| w as f32).collect(),
        })
    }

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
