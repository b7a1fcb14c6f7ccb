//! The Bayes classifier for independent Gaussian features.

use ndarray::{Array1, ArrayView1, ArrayView2};

use super::labelled::{LEAST_VARIANCE, LabelledFeatures, MAX_FEATURES, check_features, logistic};
use crate::error::{Result, check_range};
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

const FORMAT: Format = Format {
    name: "Bayes classifier",
    tag: *b"BAYS",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};
/// A feature that is constant in one class still gets this share of its whole spread.
const VARIANCE_FLOOR: f64 = 1e-9;

/// How [`Bayes::train`] fits.
#[derive(Clone, Copy, Debug, Default)]
pub struct BayesOptions {
    /// The prior probability of a genuine sample; `None` takes their share in training.
    pub prior: Option<f32>,
    /// Added to every variance, so that no feature is trusted more finely than this.
    pub added_variance: f32,
}

/// Two Gaussians with diagonal covariance, and their priors.
///
/// `gᵢ(x) = −½ Σₖ ((xₖ − μᵢₖ) / σᵢₖ)² − Σₖ ln σᵢₖ + ln P(ωᵢ)`, and the log odds of the genuine class
/// are `g₁ − g₀`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bayes {
    means: [Array1<f32>; 2],
    /// `1 / σ`.
    precisions: [Array1<f32>; 2],
    /// The terms of `g₁ − g₀` that do not depend on `x`.
    constant: f32,
}

impl Bayes {
    /// Fits each feature's mean and variance in each class, by maximum likelihood.
    pub fn train(samples: &LabelledFeatures, options: &BayesOptions) -> Result<Self> {
        let prior = options.prior.unwrap_or(samples.genuine_share());
        check_range("the prior", prior, 1e-7..=0.999_999_9)?;
        check_range("the added variance", options.added_variance, 0.0..=1e30)?;
        let spreads = samples.spreads();
        let precision = |pair: &[(f32, f32); 2], class: usize| {
            let variances = pair.map(|(_, deviation)| f64::from(deviation).powi(2));
            let whole =
                variances[0] + variances[1] + (f64::from(pair[0].0) - f64::from(pair[1].0)).powi(2);
            let variance = variances[class] + f64::from(options.added_variance);
            match whole > LEAST_VARIANCE {
                true => variance.max(VARIANCE_FLOOR * whole).sqrt().recip() as f32,
                false => 0.0,
            }
        };
        let precisions: [Array1<f32>; 2] =
            [0, 1].map(|class| spreads.iter().map(|pair| precision(pair, class)).collect());
        let log_ratios = (precisions[1].iter().zip(&precisions[0]))
            .filter(|(_, of_false)| **of_false > 0.0)
            .map(|(of_genuine, of_false)| (of_genuine / of_false).ln());
        Ok(Self {
            means: [0, 1].map(|class| spreads.iter().map(|pair| pair[class].0).collect()),
            constant: log_ratios.sum::<f32>() + (prior / (1.0 - prior)).ln(),
            precisions,
        })
    }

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
