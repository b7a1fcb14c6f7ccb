//! Gradient descent with orthogonalised momentum (Muon) for weights and Adam for biases.
//!
//! Muon moves every direction of a weight matrix by the same amount, which trains these small
//! networks in few steps and without batch normalisation.

use super::backprop::{FloatNetwork, Parameters, Pass};
use crate::simd::gemm::{Left, multiply_add};

const MOMENTUM: f32 = 0.92;
const SQUARE_MOMENTUM: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
/// Biases move this much less than a unit of weights.
const BIAS_RATE: f32 = 0.1;
const WARM_UP_STEPS: f32 = 50.0;

pub(crate) struct Trainer {
    network: FloatNetwork,
    momenta: Vec<Parameters>,
    bias_squares: Vec<Vec<f32>>,
    pass: Pass,
    peak_rate: f32,
    step: usize,
    steps: usize,
}

impl Trainer {
    /// The rate falls linearly from `peak_rate` (about 0.02) to zero over `steps`.
    pub fn new(network: FloatNetwork, steps: usize, peak_rate: f32) -> Self {
        let momenta: Vec<_> = network
            .layers
            .iter()
            .map(|(shape, _)| Parameters::zeros(shape))
            .collect();
        let bias_squares = momenta.iter().map(|zeros| zeros.biases.clone()).collect();
        Self {
            network,
            momenta,
            bias_squares,
            pass: Pass::default(),
            peak_rate,
            step: 0,
            steps,
        }
    }

    /// One step on a batch. `loss` gets the outputs, writes its slope at each, and returns its value.
    pub fn step(&mut self, inputs: &[f32], loss: impl FnOnce(&[f32], &mut [f32]) -> f32) -> f32 {
        let outputs = self.network.forward(inputs, &mut self.pass);
        let mut slopes = vec![0.0; outputs.len()];
        let value = loss(outputs, &mut slopes);
        let gradients = self.network.backward(inputs, &slopes, &mut self.pass);

        let remaining = 1.0 - self.step as f32 / self.steps as f32;
        self.step += 1;
        let rate =
            self.peak_rate * remaining.max(0.0) * (self.step as f32 / WARM_UP_STEPS).min(1.0);
        let square_share = 1.0 - SQUARE_MOMENTUM.powf(self.step as f32);
        for (index, mut gradient) in gradients.into_iter().enumerate() {
            let (parameters, momentum) =
                (&mut self.network.layers[index].1, &mut self.momenta[index]);
            for (mean, slope) in momentum.weights.iter_mut().zip(&mut gradient.weights) {
                *mean += (1.0 - MOMENTUM) * (*slope - *mean);
                *slope += MOMENTUM * (*mean - *slope);
            }
            let direction = orthogonalised(gradient.weights, parameters.biases.len());
            for (weight, direction) in parameters.weights.iter_mut().zip(direction) {
                *weight -= rate * (direction + WEIGHT_DECAY * *weight);
            }
            for (channel, slope) in gradient.biases.into_iter().enumerate() {
                let (mean, square) = (
                    &mut momentum.biases[channel],
                    &mut self.bias_squares[index][channel],
                );
                *mean += (1.0 - MOMENTUM) * (slope - *mean);
                *square += (1.0 - SQUARE_MOMENTUM) * (slope * slope - *square);
                parameters.biases[channel] -=
                    BIAS_RATE * rate * *mean / (*square / square_share + 1e-16).sqrt();
            }
        }
        value
    }

    /// The network as it is now.
    pub fn network(&self) -> &FloatNetwork {
        &self.network
    }

    pub fn finish(self) -> FloatNetwork {
        self.network
    }
}

/// Brings the singular values near 1 by Newton-Schulz steps `X ← X (a + b XᵀX + c (XᵀX)²)`.
fn orthogonalised(mut matrix: Vec<f32>, width: usize) -> Vec<f32> {
    const STEPS: usize = 5;
    let (a, b, c) = (3.4445, -4.775, 2.0315);
    let length = matrix.iter().map(|x| x * x).sum::<f32>().sqrt() + 1e-12;
    // Denormal numbers, which a dead channel's momentum decays to, would slow every product.
    matrix.iter_mut().for_each(|x| {
        *x = if x.abs() < 1e-9 * length {
            0.0
        } else {
            *x / length
        }
    });
    for _ in 0..STEPS {
        let mut gram = vec![0.0; width * width];
        multiply_add(
            Left::transposed(&matrix, matrix.len() / width),
            &matrix,
            width,
            &mut gram,
        );
        let mut polynomial: Vec<f32> = gram.iter().map(|g| b * g).collect();
        let scaled: Vec<f32> = gram.iter().map(|g| c * g).collect();
        multiply_add(Left::rows(&gram, width), &scaled, width, &mut polynomial);
        let mut next: Vec<f32> = matrix.iter().map(|x| a * x).collect();
        multiply_add(Left::rows(&matrix, width), &polynomial, width, &mut next);
        matrix = next;
    }
    matrix
}

#[test]
fn training_learns_a_function_of_its_input() {
    use super::backprop::tests::{SMALL, random_inputs};
    let mut rng = fastrand::Rng::with_seed(5);
    let mut trainer = Trainer::new(FloatNetwork::new(SMALL, &mut rng), 300, 0.03);
    let mut error = f32::NAN;
    for _ in 0..300 {
        let inputs = random_inputs(32, &mut rng);
        error = trainer.step(&inputs, |outputs, slopes| {
            for (i, input) in inputs.chunks(SMALL.inputs()).enumerate() {
                slopes[i * 32] = outputs[i * 32] - (input[0] + input[1]).abs();
            }
            slopes.iter().map(|slope| slope * slope).sum::<f32>() / 32.0
        });
    }
    assert!(error < 0.02, "{error}, where the mean alone leaves 0.22");
}
