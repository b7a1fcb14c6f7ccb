//! Fitting Fisher's linear discriminant.

use super::labelled::{LabelledFeatures, inverse_deviations, rescaled};
use crate::error::Result;
use crate::nn::fisher::Fisher;
use crate::symmetric::whitening;

/// Keeps the scatter invertible when features repeat one another, in units of their variance.
const RIDGE: f64 = 1e-6;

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
}
