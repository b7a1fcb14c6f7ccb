//! Feature vectors with their classes, checked once for every classifier.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, azip};

use crate::error::{Error, Result, check_limit};
use crate::nn::features::{MAX_FEATURES, check_features, columns};

/// A class's spread needs this many samples.
const FEWEST_IN_CLASS: usize = 2;
/// Samples worked on at a time, so that they stay in cache.
pub(crate) const CHUNK_ROWS: usize = 384;
/// A feature of less variance is constant but for rounding.
pub(crate) const LEAST_VARIANCE: f64 = 1e-24;

/// Samples to learn from: finite feature vectors, of both classes.
///
/// Wherever a classifier holds a pair, it is in the order `[false, genuine]`.
#[derive(Clone, Debug)]
pub struct LabelledFeatures {
    features: Array2<f32>,
    labels: Vec<bool>,
}

impl LabelledFeatures {
    /// Takes one row of `features` for each label, which says whether that sample is genuine.
    pub fn new(features: Array2<f32>, labels: Vec<bool>) -> Result<Self> {
        let (rows, width) = features.dim();
        if rows != labels.len() || width == 0 {
            return Err(Error::InvalidArgument(format!(
                "{rows} samples of {width} features for {} labels",
                labels.len()
            )));
        }
        check_limit("the number of features", width, MAX_FEATURES)?;
        check_features(features.view(), width)?;
        let genuine = labels.iter().filter(|&&label| label).count();
        if genuine.min(rows - genuine) < FEWEST_IN_CLASS {
            return Err(Error::InsufficientData(format!(
                "training needs {FEWEST_IN_CLASS} samples of each class, but {genuine} are genuine and {} false",
                rows - genuine
            )));
        }
        Ok(Self { features, labels })
    }

    /// One row for each sample.
    pub fn features(&self) -> ArrayView2<'_, f32> {
        self.features.view()
    }

    /// Whether each sample is genuine.
    pub fn labels(&self) -> &[bool] {
        &self.labels
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.features.ncols()
    }

    /// The share of genuine samples.
    pub fn genuine_share(&self) -> f32 {
        self.labels.iter().filter(|&&label| label).count() as f32 / self.labels.len() as f32
    }

    /// The same samples with only the features at `indices`, such as a selection's.
    pub fn select(&self, indices: &[usize]) -> Result<Self> {
        if let Some(index) = indices.iter().find(|&&index| index >= self.width()) {
            let message = format!("there is no feature {index} among {}", self.width());
            return Err(Error::InvalidArgument(message));
        }
        Self::new(columns(self.features(), indices), self.labels.clone())
    }

    /// The mean and the standard deviation of each feature, in the false and the genuine class.
    pub fn spreads(&self) -> Vec<[(f32, f32); 2]> {
        let [first, second] = [false, true].map(|class| {
            let (members, mean) = self.class(Some(class));
            let mut squares = Array1::<f64>::zeros(self.width());
            for &row in &members {
                let row = self.features.row(row);
                azip!((sum in &mut squares, &x in row, mean in &mean) *sum += (f64::from(x) - mean).powi(2));
            }
            let deviations = squares.into_iter().map(move |sum| (sum / members.len() as f64).sqrt() as f32);
            mean.into_iter().map(|mean| mean as f32).zip(deviations)
        });
        first.zip(second).map(Into::into).collect()
    }

    /// The mean and the covariance of one class, or of all samples.
    pub(crate) fn moments(&self, class: Option<bool>) -> (Array1<f64>, Array2<f64>) {
        let (members, mean) = self.class(class);
        let mut products = Array2::zeros((self.width(), self.width()));
        for rows in members.chunks(CHUNK_ROWS) {
            let centred = self.features.select(Axis(0), rows).mapv(f64::from) - &mean;
            products += &centred.t().dot(&centred);
        }
        (mean, products / members.len() as f64)
    }

    /// The rows of one class, or all rows, and their mean.
    fn class(&self, class: Option<bool>) -> (Vec<usize>, Array1<f64>) {
        let members: Vec<usize> = (0..self.labels.len())
            .filter(|&row| class.is_none_or(|class| self.labels[row] == class))
            .collect();
        let mut mean = Array1::zeros(self.width());
        for &row in &members {
            mean.zip_mut_with(&self.features.row(row), |sum, &x| *sum += f64::from(x));
        }
        mean /= members.len() as f64;
        (members, mean)
    }
}

/// One over each deviation, given the variances; zero for a feature that does not vary.
pub(crate) fn inverse_deviations(variances: ArrayView1<f64>) -> Array1<f64> {
    variances.mapv(|variance| match variance > LEAST_VARIANCE {
        true => variance.sqrt().recip(),
        false => 0.0,
    })
}

/// The covariance of features after each is multiplied by its scale.
pub(crate) fn rescaled(covariance: &Array2<f64>, scales: &Array1<f64>) -> Array2<f64> {
    covariance * scales * scales.view().insert_axis(Axis(1))
}
