//! Fitting a feed-forward network with RPROP.

use ndarray::{Array2, Axis};

use super::labelled::{CHUNK_ROWS, LabelledFeatures, inverse_deviations, rescaled};
use super::rprop::Rprop;
use crate::error::{Result, check_range};
use crate::nn::features::{check_features, logistic};
use crate::nn::mlp::{Layer, Mlp, layer_shapes};
use crate::simd::matrix::Matrix;
use crate::symmetric::whitening;
use crate::train::loss::cross_entropy;

/// Bounds the gain of whitening: directions of less variance than this, in units of one feature's,
/// stay small.
const WHITENING_RIDGE: f64 = 0.1;

/// How [`Mlp::train`] fits.
#[derive(Clone, Debug)]
pub struct MlpOptions {
    /// The size of each hidden layer. With none, the network is a logistic regression.
    pub hidden: Vec<usize>,
    /// Passes over the samples; each is one step of RPROP.
    pub epochs: usize,
    /// The loss gains half of this times the sum of the squared weights.
    pub weight_decay: f32,
    /// Decides the first weights.
    pub seed: u64,
}

impl Default for MlpOptions {
    fn default() -> Self {
        Self {
            hidden: vec![10],
            epochs: 400,
            weight_decay: 1e-4,
            seed: 0,
        }
    }
}

impl Mlp {
    /// The mean cross-entropy over `samples`, and its gradient in the order of the parameters.
    pub fn loss_and_gradient(&self, samples: &LabelledFeatures) -> Result<(f32, Vec<f32>)> {
        let (features, labels) = (samples.features(), samples.labels());
        check_features(features.slice(ndarray::s![..0, ..]), self.inputs())?;
        // The last row of each is the biases'.
        let zeros = |layer: &Layer| {
            Array2::<f32>::zeros((layer.weights.view().nrows() + 1, layer.biases.len()))
        };
        let mut gradients: Vec<_> = self.layers.iter().map(zeros).collect();
        let mut loss = 0.0;
        for (rows, labels) in features
            .axis_chunks_iter(Axis(0), CHUNK_ROWS)
            .zip(labels.chunks(CHUNK_ROWS))
        {
            let mut outputs = self.forward(rows);
            let mut slopes = outputs.pop().expect("there is an output layer");
            for (value, &label) in slopes.iter_mut().zip(labels) {
                let (z, target) = (*value, f32::from(label));
                loss += f64::from(cross_entropy(z, target));
                *value = logistic(z) - target;
            }
            for (layer, gradient) in self.layers.iter().zip(&mut gradients).rev() {
                let hidden = outputs.pop();
                let inputs = hidden.as_ref().map_or(rows.view(), |hidden| hidden.view());
                let (mut of_weights, mut of_biases) =
                    gradient.view_mut().split_at(Axis(0), inputs.ncols());
                of_weights += &Matrix::new(slopes.view()).apply(inputs.t());
                of_biases += &slopes.sum_axis(Axis(0));
                if let Some(hidden) = hidden {
                    slopes = Matrix::new(layer.weights.view().t()).apply(slopes.view());
                    slopes.zip_mut_with(&hidden, |slope, h| *slope *= (1.0 - h.abs()).powi(2));
                }
            }
        }
        let count = labels.len() as f32;
        let gradient = gradients.iter().flatten().map(|sum| sum / count);
        Ok((loss as f32 / count, gradient.collect()))
    }

    /// Minimises the cross-entropy. The same samples and options give the same network.
    ///
    /// RPROP moves each weight by itself, which is slow on correlated features. So it learns on
    /// whitened ones, and the whitening is then folded into the first layer.
    pub fn train(samples: &LabelledFeatures, options: &MlpOptions) -> Result<Self> {
        check_range("the weight decay", options.weight_decay, 0.0..=1.0)?;
        check_range("the number of epochs", options.epochs, 1..=1_000_000)?;
        let (inputs, hidden) = (samples.width(), &options.hidden);
        let mut rng = fastrand::Rng::with_seed(options.seed);
        let (mut parameters, mut decays) = (Vec::new(), Vec::new());
        for (inputs, outputs) in layer_shapes(inputs, hidden)? {
            let bound = (3.0 / inputs as f32).sqrt();
            parameters.extend((0..inputs * outputs).map(|_| (2.0 * rng.f32() - 1.0) * bound));
            decays.resize(parameters.len(), options.weight_decay);
            parameters.resize(parameters.len() + outputs, 0.0);
            decays.resize(parameters.len(), 0.0);
        }

        let (mean, covariance) = samples.moments(None);
        let scales = inverse_deviations(covariance.diag());
        let white = whitening(&rescaled(&covariance, &scales), WHITENING_RIDGE)?
            * scales.insert_axis(Axis(1));
        let (mean, white) = (mean.mapv(|x| x as f32), white.mapv(|x| x as f32));
        let whitened = Matrix::new(white.view()).apply((&samples.features() - &mean).view());
        let whitened = LabelledFeatures::new(whitened, samples.labels().to_vec())?;

        let mut rprop = Rprop::new(&parameters);
        for _ in 0..options.epochs {
            let network = Self::from_parameters(inputs, hidden, &parameters)?;
            let (_, mut gradient) = network.loss_and_gradient(&whitened)?;
            for ((slope, parameter), decay) in gradient.iter_mut().zip(&parameters).zip(&decays) {
                *slope += decay * parameter;
            }
            rprop.step(&mut parameters, &gradient)?;
        }

        let mut network = Self::from_parameters(inputs, hidden, &parameters)?;
        let first = &mut network.layers[0];
        let weights = white.dot(&first.weights.view());
        first.biases -= &mean.dot(&weights);
        first.weights = Matrix::new(weights.view());
        Ok(network)
    }
}
