//! A feed-forward network with one output.

use ndarray::{Array1, Array2, ArrayView2};

use super::features::{MAX_FEATURES, check_features, logistic};
use crate::error::{Error, Result, check_limit, check_range};
use crate::simd::matrix::Matrix;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

const FORMAT: Format = Format {
    name: "network",
    tag: *b"MLPN",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};
const MAX_HIDDEN_LAYERS: usize = 8;
const MAX_PARAMETERS: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// A row for each input.
    pub weights: Matrix,
    pub biases: Array1<f32>,
}

/// Dense layers with the sigmoid `x / (1 + |x|)` between them. The output is log odds.
#[derive(Clone, Debug, PartialEq)]
pub struct Mlp {
    pub(crate) layers: Vec<Layer>,
}

/// The inputs and outputs of each layer of a network within the limits.
pub(crate) fn layer_shapes(inputs: usize, hidden: &[usize]) -> Result<Vec<(usize, usize)>> {
    check_limit(
        "the number of hidden layers",
        hidden.len(),
        MAX_HIDDEN_LAYERS,
    )?;
    let sizes = [&[inputs], hidden, &[1]].concat();
    for &size in &sizes {
        check_range("a layer's size", size, 1..=MAX_FEATURES)?;
    }
    let shapes: Vec<_> = sizes.windows(2).map(|pair| (pair[0], pair[1])).collect();
    check_limit(
        "the number of parameters",
        parameter_count(&shapes),
        MAX_PARAMETERS,
    )?;
    Ok(shapes)
}

fn parameter_count(shapes: &[(usize, usize)]) -> usize {
    shapes
        .iter()
        .map(|(inputs, outputs)| (inputs + 1) * outputs)
        .sum()
}

impl Mlp {
    /// The `inputs`-`hidden`-1 network with these [`parameters`](Self::parameters).
    pub fn from_parameters(
        inputs: usize,
        hidden: &[usize],
        mut parameters: &[f32],
    ) -> Result<Self> {
        let shapes = layer_shapes(inputs, hidden)?;
        let count = parameter_count(&shapes);
        if parameters.len() != count || !parameters.iter().all(|value| value.is_finite()) {
            let message = format!("the network needs {count} finite parameters");
            return Err(Error::InvalidArgument(message));
        }
        let layer = |(inputs, outputs): (usize, usize)| {
            let (weights, rest) = parameters.split_at(inputs * outputs);
            let (biases, rest) = rest.split_at(outputs);
            parameters = rest;
            let weights = ArrayView2::from_shape((inputs, outputs), weights);
            Layer {
                weights: Matrix::new(weights.expect("the count was checked")),
                biases: biases.to_vec().into(),
            }
        };
        let layers = shapes.into_iter().map(layer).collect();
        Ok(Self { layers })
    }

    /// Layer by layer: the weights, a row for each input, and then the biases.
    pub fn parameters(&self) -> Vec<f32> {
        let layers = self.layers.iter();
        let values = layers.flat_map(|layer| layer.weights.view().into_iter().chain(&layer.biases));
        values.copied().collect()
    }

    /// The number of features that it takes.
    pub fn inputs(&self) -> usize {
        self.layers[0].weights.view().nrows()
    }

    /// The size of each hidden layer.
    pub fn hidden(&self) -> Vec<usize> {
        self.layers[1..]
            .iter()
            .map(|layer| layer.weights.view().nrows())
            .collect()
    }

    /// For each row of `features`, the log odds that it is genuine.
    pub fn log_odds(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        check_features(features, self.inputs())?;
        Ok(self.forward(features).pop().into_iter().flatten().collect())
    }

    /// For each row of `features`, the probability that it is genuine.
    pub fn probabilities(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        Ok(self.log_odds(features)?.into_iter().map(logistic).collect())
    }

    /// The outputs of every layer.
    pub(crate) fn forward(&self, features: ArrayView2<f32>) -> Vec<Array2<f32>> {
        let mut outputs: Vec<Array2<f32>> = Vec::new();
        for layer in &self.layers {
            let inputs = outputs.last().map_or(features.view(), |last| last.view());
            let mut sums = layer.weights.apply(inputs) + &layer.biases;
            if outputs.len() + 1 < self.layers.len() {
                sums.mapv_inplace(|x| x / (1.0 + x.abs()));
            }
            outputs.push(sums);
        }
        outputs
    }

    /// The network in the library's versioned, checksummed format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.inputs() as u32);
        writer.value(self.hidden().len() as u32);
        self.hidden()
            .into_iter()
            .for_each(|size| writer.value(size as u32));
        writer.list(&self.parameters());
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let (inputs, depth) = (
            reader.count(1..=MAX_FEATURES)?,
            reader.count(0..=MAX_HIDDEN_LAYERS)?,
        );
        let hidden = (0..depth)
            .map(|_| reader.count(1..=MAX_FEATURES))
            .collect::<Result<Vec<_>>>()?;
        let network = Self::from_parameters(inputs, &hidden, &reader.list()?);
        let network = network.map_err(|error| reader.malformed(error))?;
        reader.finish()?;
        Ok(network)
    }
}
