//! The sizes of a network's layers.

use crate::simd::gemm::LANES;

/// What follows a layer's weighted sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activation {
    Relu,
    /// The size of a sum with no bias. As the first layer it makes a network blind to negation.
    Magnitude,
    /// For the last layer, and no other.
    Linear,
}

/// A convolution. A row of its input and a row of its window must hold a multiple of 4 values, and
/// `channels` must be a multiple of 16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub kernel: usize,
    pub stride: usize,
    pub channels: usize,
    pub activation: Activation,
}

impl Layer {
    pub const fn new(
        kernel: usize,
        stride: usize,
        channels: usize,
        activation: Activation,
    ) -> Self {
        Self {
            kernel,
            stride,
            channels,
            activation,
        }
    }
}

/// A network over `side × side × channels` inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Architecture {
    pub side: usize,
    pub channels: usize,
    /// Inputs are rounded to 127 levels between plus and minus this.
    pub input_limit: f32,
    pub layers: &'static [Layer],
}

impl Architecture {
    pub fn inputs(&self) -> usize {
        self.side * self.side * self.channels
    }

    pub fn outputs(&self) -> usize {
        self.shapes().last().map_or(0, |shape| shape.outputs())
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.layers
            .iter()
            .scan((self.side, self.channels), |input, &layer| {
                let (in_side, in_channels) = *input;
                assert!(
                    (layer.kernel * in_channels).is_multiple_of(4)
                        && layer.channels.is_multiple_of(LANES)
                );
                assert!((in_side * in_channels).is_multiple_of(4));
                let side = (in_side - layer.kernel) / layer.stride + 1;
                *input = (side, layer.channels);
                Some(Shape {
                    layer,
                    in_side,
                    in_channels,
                    side,
                })
            })
    }
}

/// A layer in its place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub layer: Layer,
    pub in_side: usize,
    pub in_channels: usize,
    pub side: usize,
}

impl Shape {
    pub fn inputs(&self) -> usize {
        self.in_side * self.in_row()
    }

    pub fn outputs(&self) -> usize {
        self.side * self.side * self.layer.channels
    }

    pub fn in_row(&self) -> usize {
        self.in_side * self.in_channels
    }

    /// The inputs that lie together in one row of a window.
    pub fn run(&self) -> usize {
        self.layer.kernel * self.in_channels
    }

    /// The inputs of one window.
    pub fn depth(&self) -> usize {
        self.layer.kernel * self.run()
    }

    /// Where each window of `samples` inputs starts, in the order of the outputs.
    pub fn windows(&self, samples: usize) -> Vec<usize> {
        let (down, across) = (
            self.layer.stride * self.in_row(),
            self.layer.stride * self.in_channels,
        );
        let mut starts = Vec::with_capacity(samples * self.side * self.side);
        for sample in 0..samples {
            for y in 0..self.side {
                starts
                    .extend((0..self.side).map(|x| sample * self.inputs() + y * down + x * across));
            }
        }
        starts
    }
}
