//! The Bayes classifier for independent Gaussian features.

use ndarray::{Array1, ArrayView1, ArrayView2};

use super::features::{MAX_FEATURES, check_features, logistic};
use crate::error::Result;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

const FORMAT: Format = Format {
    name: "Bayes classifier",
    tag: *b"BAYS",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};

/// Two Gaussians with diagonal covariance, and their priors.
///
/// `gᵢ(x) = −½ Σₖ ((xₖ − μᵢₖ) / σᵢₖ)² − Σₖ ln σᵢₖ + ln P(ωᵢ)`, and the log odds of the genuine class
/// are `g₁ − g₀`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bayes {
    pub(crate) means: [Array1<f32>; 2],
    /// `1 / σ`.
    pub(crate) precisions: [Array1<f32>; 2],
    /// The terms of `g₁ − g₀` that do not depend on `x`.
    pub(crate) constant: f32,
}

impl Bayes {
    /// The number of features that it takes.
    pub fn inputs(&self) -> usize {
        self.means[0].len()
    }

    /// For each row of `features`, the log odds that it is genuine.
    pub fn log_odds(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        check_features(features, self.inputs())?;
        let mut scaled = Array1::zeros(self.inputs());
        let mut distance = |row: ArrayView1<f32>, class: usize| {
            let (means, precisions) = (&self.means[class], &self.precisions[class]);
            ndarray::azip!((z in &mut scaled, x in row, mean in means, precision in precisions) *z = (x - mean) * precision);
            scaled.dot(&scaled)
        };
        let log_odds = |row| self.constant + 0.5 * (distance(row, 0) - distance(row, 1));
        Ok(features.outer_iter().map(log_odds).collect())
    }

    /// For each row of `features`, the posterior probability that it is genuine.
    pub fn probabilities(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        Ok(self.log_odds(features)?.into_iter().map(logistic).collect())
    }

    /// The classifier in the library's versioned, checksummed format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.inputs() as u32);
        for list in self.means.iter().chain(&self.precisions) {
            writer.list(&list.to_vec());
        }
        writer.list(&[self.constant]);
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let inputs = reader.count(1..=MAX_FEATURES)?;
        let mut list = || reader.finite_list(inputs).map(Array1::from);
        let bayes = Self {
            means: [list()?, list()?],
            precisions: [list()?, list()?],
            constant: reader.finite_list(1)?[0],
        };
        reader.finish()?;
        Ok(bayes)
    }
}
