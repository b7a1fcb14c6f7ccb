//! From `f32` weights to 8-bit ones and back.
//!
//! Each channel's output has its own unit, folded into the next layer's weights, and each
//! channel's weights their own step.

use super::backprop::{FloatNetwork, Parameters, Pass};
use crate::nn::architecture::{Activation, Architecture, Shape};
use crate::nn::kernel::{PackedLayer, fits_narrow};
use crate::nn::network::{INPUT_LEVELS, INPUT_ZERO, Network};
use crate::simd::aligned::Aligned;
use crate::simd::int8::MAX_UNSIGNED;

impl FloatNetwork {
    /// The network in integers, with each channel's range measured on the usual `inputs`.
    pub fn quantised(&self, inputs: &[f32]) -> Network {
        let mut pass = Pass::default();
        self.forward(inputs, &mut pass);
        let units: Vec<_> = self
            .layers
            .iter()
            .zip(&pass.sums)
            .map(|((shape, _), sums)| units_of(shape, sums))
            .collect();
        let pack = |(index, (shape, parameters)): (usize, &(Shape, Parameters))| {
            let (in_units, zero) = input_units(&self.architecture, &units, index);
            let channels = shape.layer.channels;
            let means = match index.checked_sub(1) {
                Some(before) => means_of(&self.layers[before].0, &pass.sums[before], &in_units),
                None => vec![0.0],
            };
            let (mut weights, mut starts, mut scales) = (
                Aligned::zeros(parameters.weights.len()),
                Vec::new(),
                Vec::new(),
            );
            for (channel, unit) in units[index].iter().enumerate() {
                let weight = |k: usize| {
                    parameters.weights[k * channels + channel] * in_units[k % in_units.len()]
                };
                let step = weight_step(&Vec::from_iter((0..shape.depth()).map(weight)));
                let mut start = parameters.biases[channel] / step;
                let mut offset = 0;
                for k in 0..shape.depth() {
                    let rounded = (weight(k) / step).round() as i8;
                    weights[packed_index(k, channel, channels)] = rounded;
                    offset += zero * i32::from(rounded);
                    // The bias makes up for the rounding, on average.
                    start += (weight(k) / step - f32::from(rounded)) * means[k % means.len()];
                }
                starts.push(start.round().clamp(-1e9, 1e9) as i32 - offset);
                scales.push(step / unit);
            }
            PackedLayer::new(*shape, weights, starts, scales)
        };
        let layers = self.layers.iter().enumerate().map(pack).collect();
        Network::new(self.architecture.clone(), layers, units)
    }
}

impl Network {
    /// The same weights over inputs of another side, since no layer depends on it.
    pub fn with_side(mut self, side: usize) -> Self {
        self.architecture.side = side;
        for (layer, shape) in self.layers.iter_mut().zip(self.architecture.shapes()) {
            layer.shape = shape;
        }
        Self::new(self.architecture, self.layers, self.units)
    }

    /// The same network in `f32`, to train further.
    pub fn to_float(&self) -> FloatNetwork {
        let unpack = |(index, layer): (usize, &PackedLayer)| {
            let (in_units, zero) = input_units(&self.architecture, &self.units, index);
            let (mut parameters, channels) = (Parameters::zeros(&layer.shape), layer.scales.len());
            for channel in 0..channels {
                let step = layer.scales[channel] * self.units[index][channel];
                let mut start = layer.starts[channel] as f32;
                for k in 0..layer.shape.depth() {
                    let rounded = f32::from(layer.weights[packed_index(k, channel, channels)]);
                    parameters.weights[k * channels + channel] =
                        rounded * step / in_units[k % in_units.len()];
                    start += zero as f32 * rounded;
                }
                parameters.biases[channel] = start * step;
            }
            (layer.shape, parameters)
        };
        FloatNetwork {
            architecture: self.architecture.clone(),
            layers: self.layers.iter().enumerate().map(unpack).collect(),
        }
    }
}

/// The finest step at which a channel's `weights` fit a byte each, and their narrow sums 16 bits.
fn weight_step(weights: &[f32]) -> f32 {
    let fits = |step: f32| {
        fits_narrow(
            &Vec::from_iter(weights.iter().map(|weight| (weight / step).round() as i8)),
            1,
        )
    };
    let mut step = weights
        .iter()
        .fold(1e-9, |most, weight| weight.abs().max(most))
        / 127.0;
    while !fits(step) {
        step *= 1.02;
    }
    step
}

fn packed_index(input: usize, channel: usize, channels: usize) -> usize {
    (input / 4 * channels + channel) * 4 + input % 4
}

/// The unit of each input channel of layer `index`, and the byte that stands for zero.
fn input_units(architecture: &Architecture, units: &[Vec<f32>], index: usize) -> (Vec<f32>, i32) {
    match index.checked_sub(1) {
        Some(before) => (units[before].clone(), 0),
        None => (
            vec![architecture.input_limit / INPUT_LEVELS as f32],
            INPUT_ZERO,
        ),
    }
}

/// Each channel's mean output, in its `units`.
fn means_of(shape: &Shape, sums: &[f32], units: &[f32]) -> Vec<f32> {
    let (slope, rows) = (
        shape.layer.activation.negative_slope(),
        sums.len() / units.len(),
    );
    let mut means = vec![0.0; units.len()];
    for row in sums.chunks(units.len()) {
        for ((mean, &sum), unit) in means.iter_mut().zip(row).zip(units) {
            *mean += sum.max(sum * slope) / unit / rows as f32;
        }
    }
    means
}

fn units_of(shape: &Shape, sums: &[f32]) -> Vec<f32> {
    let (channels, activation) = (shape.layer.channels, shape.layer.activation);
    if activation == Activation::Linear {
        return vec![1.0; channels];
    }
    let mut peaks = vec![0.0f32; channels];
    for row in sums.chunks(channels) {
        for (peak, &sum) in peaks.iter_mut().zip(row) {
            *peak = peak.max(sum.max(sum * activation.negative_slope()));
        }
    }
    // A channel that these inputs hardly woke may still answer to others.
    let least = peaks.iter().sum::<f32>() / channels as f32 / 4.0 + 1e-6;
    peaks
        .iter()
        .map(|peak| peak.max(least) / f32::from(MAX_UNSIGNED))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::backprop::tests::{SMALL, random_inputs};
    use super::*;

    #[test]
    fn every_path_gives_the_same_outputs_close_to_the_float_ones() {
        let mut rng = fastrand::Rng::with_seed(7);
        let (mut float, inputs) = (
            FloatNetwork::new(SMALL, &mut rng),
            random_inputs(21, &mut rng),
        );
        float.layers[1].1.biases.fill(0.2);
        let network = float.quantised(&inputs);
        let run = |path, sign: f32| {
            network.run_at(path, 21, |i, values| {
                values
                    .iter_mut()
                    .zip(&inputs[i * SMALL.inputs()..])
                    .for_each(|(value, input)| *value = sign * input);
            })
        };
        let outputs = run(crate::simd::path(), 1.0);
        for path in crate::simd::paths() {
            let name = path.name;
            assert_eq!(run(path, 1.0), outputs, "{name}");
            assert_eq!(
                run(path, -1.0),
                outputs,
                "{name}: a magnitude layer is blind to negation"
            );
        }
        for float in [float, network.to_float()] {
            let mut pass = Pass::default();
            let exact = float.forward(&inputs, &mut pass);
            let worst = outputs
                .iter()
                .zip(exact)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f32::max);
            assert!(worst < 0.03, "{worst}");
        }
    }
}
