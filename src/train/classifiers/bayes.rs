//! Fitting the Bayes classifier.

use ndarray::Array1;

use super::labelled::{LEAST_VARIANCE, LabelledFeatures};
use crate::error::{Result, check_range};
use crate::nn::bayes::Bayes;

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
}
