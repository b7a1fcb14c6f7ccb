//! A network in `f32`: the forward pass, and the gradient by back-propagation.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::nn::architecture::{Activation, Architecture, Shape};
use crate::simd::gemm::{Left, multiply_add};
use crate::simd::{transpose::transpose, vectorised};

/// Windows unfolded at a time, so that they stay in the second-level cache.
const WINDOWS_AT_A_TIME: usize = 192;

/// One layer's parameters, or a gradient or moment of the same shape.
#[derive(Clone)]
pub(super) struct Parameters {
    /// A row of output channels for each input of a window.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Parameters {
    pub fn zeros(shape: &Shape) -> Self {
        let channels = shape.layer.channels;
        Self {
            weights: vec![0.0; shape.depth() * channels],
            biases: vec![0.0; channels],
        }
    }
}

#[derive(Clone)]
pub(crate) struct FloatNetwork {
    pub(super) architecture: Architecture,
    pub(super) layers: Vec<(Shape, Parameters)>,
}

/// What a forward pass leaves for the backward one, and memory that the next can use again.
#[derive(Default)]
pub(super) struct Pass {
    /// Each layer's sums before its activation.
    pub sums: Vec<Vec<f32>>,
    unfolded: Vec<f32>,
    slopes: Vec<f32>,
}

impl FloatNetwork {
    /// Random weights that keep the size of the signal from layer to layer.
    pub fn new(architecture: Architecture, rng: &mut fastrand::Rng) -> Self {
        let random = |shape: Shape| {
            let gain = if shape.layer.activation == Activation::Relu {
                6.0
            } else {
                1.5
            };
            let bound = (gain / shape.depth() as f32).sqrt();
            let mut parameters = Parameters::zeros(&shape);
            parameters
                .weights
                .fill_with(|| (2.0 * rng.f32() - 1.0) * bound);
            (shape, parameters)
        };
        Self {
            layers: architecture.shapes().map(random).collect(),
            architecture,
        }
    }

    /// Each layer's weights, a row for each input, and then its biases.
    pub fn parameters(&self) -> impl Iterator<Item = f32> {
        let layers = self.layers.iter();
        layers.flat_map(|(_, layer)| layer.weights.iter().chain(&layer.biases).copied())
    }

    /// The input of layer `index` before its activation, and that activation.
    fn source<'a>(
        &self,
        index: usize,
        inputs: &'a [f32],
        sums: &'a [Vec<f32>],
    ) -> (&'a [f32], Activation) {
        match index.checked_sub(1) {
            Some(before) => (&sums[before], self.layers[before].0.layer.activation),
            None => (inputs, Activation::Linear),
        }
    }

    /// The outputs for `inputs`, which lie one after another.
    pub(super) fn forward<'a>(&self, inputs: &[f32], pass: &'a mut Pass) -> &'a [f32] {
        let samples = inputs.len() / self.architecture.inputs();
        pass.sums.resize(self.layers.len(), Vec::new());
        for (index, (shape, parameters)) in self.layers.iter().enumerate() {
            let (before, after) = pass.sums.split_at_mut(index);
            let (source, activation) = self.source(index, inputs, before);
            let (sums, channels) = (&mut after[0], shape.layer.channels);
            sums.resize(samples * shape.outputs(), 0.0);
            let windows = shape.windows(samples);
            for (windows, sums) in windows
                .chunks(WINDOWS_AT_A_TIME)
                .zip(sums.chunks_mut(WINDOWS_AT_A_TIME * channels))
            {
                vectorised!(simd => unfold(simd, shape, source, activation, windows, &mut pass.unfolded));
                sums.chunks_exact_mut(channels)
                    .for_each(|row| row.copy_from_slice(&parameters.biases));
                multiply_add(
                    Left::rows(&pass.unfolded, shape.depth()),
                    &parameters.weights,
                    channels,
                    sums,
                );
            }
        }
        &pass.sums[self.layers.len() - 1]
    }

    /// The gradient of each layer, from the loss's slope at each output of the last `forward`.
    pub(super) fn backward(
        &self,
        inputs: &[f32],
        output_slopes: &[f32],
        pass: &mut Pass,
    ) -> Vec<Parameters> {
        let samples = inputs.len() / self.architecture.inputs();
        let mut gradients: Vec<_> = self
            .layers
            .iter()
            .map(|(shape, _)| Parameters::zeros(shape))
            .collect();
        pass.sums[self.layers.len() - 1].copy_from_slice(output_slopes);
        // Going down, each layer's sums are replaced by the slopes at them.
        for (index, (shape, parameters)) in self.layers.iter().enumerate().rev() {
            let (source, activation) = self.source(index, inputs, &pass.sums);
            let (gradient, channels) = (&mut gradients[index], shape.layer.channels);
            let mut flipped = parameters.weights.clone();
            transpose(&parameters.weights, channels, &mut flipped);
            pass.slopes.clear();
            pass.slopes
                .resize(if index > 0 { source.len() } else { 0 }, 0.0);
            let windows = shape.windows(samples);
            for (windows, slopes) in windows
                .chunks(WINDOWS_AT_A_TIME)
                .zip(pass.sums[index].chunks(WINDOWS_AT_A_TIME * channels))
            {
                vectorised!(simd => unfold(simd, shape, source, activation, windows, &mut pass.unfolded));
                multiply_add(
                    Left::transposed(&pass.unfolded, windows.len()),
                    slopes,
                    channels,
                    &mut gradient.weights,
                );
                if shape.layer.activation != Activation::Magnitude {
                    let ones = &[1.0; WINDOWS_AT_A_TIME][..windows.len()];
                    multiply_add(
                        Left::rows(ones, ones.len()),
                        slopes,
                        channels,
                        &mut gradient.biases,
                    );
                }
                if index > 0 {
                    pass.unfolded.fill(0.0);
                    multiply_add(
                        Left::rows(slopes, channels),
                        &flipped,
                        shape.depth(),
                        &mut pass.unfolded,
                    );
                    vectorised!(simd => fold(simd, shape, &pass.unfolded, windows, &mut pass.slopes));
                }
            }
            if index > 0 {
                vectorised!(simd => through_activation(simd, activation, &pass.slopes, &mut pass.sums[index - 1]));
            }
        }
        gradients
    }
}

/// Writes each window's activated inputs as one row of `out`.
#[simd]
fn unfold<S: Simd>(
    simd: S,
    shape: &Shape,
    source: &[f32],
    activation: Activation,
    windows: &[usize],
    out: &mut Vec<f32>,
) {
    let (run, slope, lanes) = (shape.run(), activation.negative_slope(), S::f32s::LEN);
    out.resize(windows.len() * shape.depth(), 0.0);
    for (&start, row) in windows.iter().zip(out.chunks_exact_mut(shape.depth())) {
        for y in 0..shape.layer.kernel {
            let (from, to) = (
                &source[start + y * shape.in_row()..][..run],
                &mut row[y * run..][..run],
            );
            if run.is_multiple_of(lanes) {
                for (from, to) in from.chunks_exact(lanes).zip(to.chunks_exact_mut(lanes)) {
                    let values = S::f32s::from_slice(simd, from);
                    values.max(values * slope).store_slice(to);
                }
            } else {
                for (from, to) in from
                    .as_chunks::<4>()
                    .0
                    .iter()
                    .zip(to.as_chunks_mut::<4>().0)
                {
                    let values = fearless_simd::f32x4::from_slice(simd, from);
                    values.max(values * slope).store_slice(to);
                }
            }
        }
    }
}

/// Adds each row of `unfolded` to the inputs that its window covers.
#[simd]
fn fold<S: Simd>(simd: S, shape: &Shape, unfolded: &[f32], windows: &[usize], out: &mut [f32]) {
    let (run, lanes) = (shape.run(), S::f32s::LEN);
    for (&start, row) in windows.iter().zip(unfolded.chunks_exact(shape.depth())) {
        for y in 0..shape.layer.kernel {
            let (from, to) = (
                &row[y * run..][..run],
                &mut out[start + y * shape.in_row()..][..run],
            );
            for (from, to) in from.chunks_exact(lanes).zip(to.chunks_exact_mut(lanes)) {
                (S::f32s::from_slice(simd, from) + S::f32s::from_slice(simd, to)).store_slice(to);
            }
        }
    }
}

/// Replaces `sums` by the slopes at them, given the slopes after their activation.
#[simd]
fn through_activation<S: Simd>(_: S, activation: Activation, slopes: &[f32], sums: &mut [f32]) {
    let below_zero = activation.negative_slope();
    for (sum, slope) in sums.iter_mut().zip(slopes) {
        *sum = slope * if *sum > 0.0 { 1.0 } else { below_zero };
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::nn::Layer;

    pub const SMALL: Architecture = Architecture {
        side: 12,
        channels: 1,
        input_limit: 1.0,
        layers: std::borrow::Cow::Borrowed(&[
            Layer::new(4, 2, 16, Activation::Magnitude),
            Layer::new(3, 2, 48, Activation::Relu),
            Layer::new(2, 1, 32, Activation::Linear),
        ]),
    };

    pub fn random_inputs(samples: usize, rng: &mut fastrand::Rng) -> Vec<f32> {
        (0..samples * SMALL.inputs())
            .map(|_| 2.0 * rng.f32() - 1.0)
            .collect()
    }

    #[test]
    fn gradients_match_finite_differences() {
        let mut rng = fastrand::Rng::with_seed(4);
        let (network, inputs) = (
            FloatNetwork::new(SMALL, &mut rng),
            random_inputs(9, &mut rng),
        );
        let loss = |network: &FloatNetwork| -> f64 {
            network
                .forward(&inputs, &mut Pass::default())
                .iter()
                .map(|&y| f64::from(y * y) / 2.0)
                .sum()
        };
        let mut pass = Pass::default();
        let slopes = network.forward(&inputs, &mut pass).to_vec();
        for (layer, gradient) in network
            .backward(&inputs, &slopes, &mut pass)
            .iter()
            .enumerate()
        {
            // Along the gradient itself, the loss rises by the gradient's length.
            let length = gradient
                .weights
                .iter()
                .chain(&gradient.biases)
                .map(|g| g * g)
                .sum::<f32>()
                .sqrt();
            let moved = |step: f32| {
                let mut network = network.clone();
                let Parameters { weights, biases } = &mut network.layers[layer].1;
                let slopes = gradient.weights.iter().chain(&gradient.biases);
                weights
                    .iter_mut()
                    .chain(biases)
                    .zip(slopes)
                    .for_each(|(w, g)| *w += step * g / length);
                loss(&network)
            };
            let measured = (moved(1e-3) - moved(-1e-3)) / 2e-3;
            assert!(
                (measured / f64::from(length) - 1.0).abs() < 0.01,
                "layer {layer}: {measured} for {length}"
            );
        }
    }
}
