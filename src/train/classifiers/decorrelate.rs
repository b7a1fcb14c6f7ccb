//! Axes along which features are uncorrelated in both classes, as a diagonal Bayes assumes.

use ndarray::{Array2, Axis};

use super::eigen::eigenvectors;
use super::labelled::{LabelledFeatures, inverse_deviations, rescaled};
use crate::error::Result;
use crate::symmetric::whitening;

/// The columns `v` that make `Σ₀ + noise·I` and `Σ₁ + noise·I` diagonal at once.
///
/// Features are measured in their own deviations, and each column has unit length in that measure,
/// so the noise adds `noise` to the variance along every axis.
pub(crate) fn decorrelating_axes(samples: &LabelledFeatures, noise: f32) -> Result<Array2<f32>> {
    let covariances = [false, true].map(|class| samples.moments(Some(class)).1);
    let scales =
        inverse_deviations(((&covariances[0].diag() + &covariances[1].diag()) / 2.0).view());
    let [of_false, of_genuine] = covariances.map(|covariance| rescaled(&covariance, &scales));
    let white = whitening(&of_false, noise.into())?;
    let of_genuine = of_genuine + Array2::<f64>::eye(samples.width()) * f64::from(noise);
    let axes = white.dot(&eigenvectors(white.t().dot(&of_genuine).dot(&white)));
    let lengths = axes.map_axis(Axis(0), |axis| axis.dot(&axis).sqrt());
    Ok((axes / lengths * scales.insert_axis(Axis(1))).mapv(|value| value as f32))
}

#[test]
fn both_classes_are_uncorrelated_along_the_axes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut features = Array2::from_shape_fn((200, 3), |_| rng.f32());
    let labels: Vec<bool> = (0..200).map(|row| row % 2 == 0).collect();
    for (mut row, &label) in features.outer_iter_mut().zip(&labels) {
        row[1] += if label { 3.0 * row[0] } else { -row[2] };
    }
    let samples = LabelledFeatures::new(features, labels.clone()).unwrap();
    let axes = decorrelating_axes(&samples, 0.0).unwrap();
    let turned = LabelledFeatures::new(samples.features().dot(&axes), labels).unwrap();
    for class in [false, true] {
        let covariance = turned.moments(Some(class)).1;
        assert!(
            covariance
                .indexed_iter()
                .all(|((i, j), c)| (i == j) == (c.abs() > 1e-4))
        );
    }
}
