//! The sizes of a network's layers.

use std::borrow::Cow;

use crate::error::Result;
use crate::simd::LANES;
use crate::stored::{Reader, Writer};

/// Far beyond any useful network. They bound what a file can make the library allocate.
const MAX_LAYERS: usize = 16;
const MAX_SIDE: usize = 256;
const MAX_CHANNELS: usize = 1024;
const MAX_LAYER_VALUES: usize = 1 << 20;
const INPUT_LIMITS: std::ops::RangeInclusive<f32> = 1e-3..=1e3;
/// An activation is stored as its place here.
const ACTIVATIONS: [Activation; 3] = [Activation::Relu, Activation::Magnitude, Activation::Linear];

/// What follows a layer's weighted sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activation {
    Relu,
    /// The size of a sum with no bias. As the first layer it makes a network blind to negation.
    Magnitude,
    /// For the last layer, and no other.
    Linear,
}

impl Activation {
    /// Each activation is `max(x, slope × x)` for the slope that it has below zero.
    #[cfg(any(test, feature = "train"))]
    #[inline(always)]
    pub fn negative_slope(self) -> f32 {
        match self {
            Self::Relu => 0.0,
            Self::Magnitude => -1.0,
            Self::Linear => 1.0,
        }
    }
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

    fn fits(&self, in_side: usize, in_channels: usize) -> bool {
        self.kernel <= in_side
            && (self.kernel * in_channels).is_multiple_of(4)
            && (in_side * in_channels).is_multiple_of(4)
            && self.channels.is_multiple_of(LANES)
    }

    pub fn side_after(&self, in_side: usize) -> usize {
        (in_side - self.kernel) / self.stride + 1
    }
}

/// A network over `side × side × channels` inputs.
#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    pub side: usize,
    pub channels: usize,
    /// Inputs are rounded to 127 levels between plus and minus this.
    pub input_limit: f32,
    pub layers: Cow<'static, [Layer]>,
}

impl Architecture {
    pub fn inputs(&self) -> usize {
        self.side * self.side * self.channels
    }

    pub fn outputs(&self) -> usize {
        self.shapes().last().map_or(0, |shape| shape.outputs())
    }

    /// The inputs between two places of the output.
    pub fn stride(&self) -> usize {
        self.layers
            .iter()
            .fold(1, |stride, layer| layer.stride.saturating_mul(stride))
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.value([self.side, self.channels, self.layers.len()].map(|size| size as u32));
        writer.value(self.input_limit);
        for layer in self.layers.iter() {
            let activation = ACTIVATIONS
                .iter()
                .position(|&known| known == layer.activation);
            let sizes = [
                layer.kernel,
                layer.stride,
                layer.channels,
                activation.unwrap_or(0),
            ];
            writer.value(sizes.map(|size| size as u32));
        }
    }

    /// Reads an architecture that the kernels can run, and that has `outputs` outputs.
    pub fn read(reader: &mut Reader, outputs: usize) -> Result<Self> {
        let (side, channels) = (reader.count(1..=MAX_SIDE)?, reader.count(1..=MAX_CHANNELS)?);
        let (depth, input_limit) = (reader.count(1..=MAX_LAYERS)?, reader.value()?);
        let (mut layers, mut input) = (Vec::new(), (side, channels));
        for index in 1..=depth {
            let layer = Layer {
                kernel: reader.count(1..=MAX_SIDE)?,
                stride: reader.count(1..=MAX_SIDE)?,
                channels: reader.count(1..=MAX_CHANNELS)?,
                activation: ACTIVATIONS[reader.count(0..=ACTIVATIONS.len() - 1)?],
            };
            if !layer.fits(input.0, input.1)
                || input.0.pow(2) * input.1 > MAX_LAYER_VALUES
                || (layer.activation == Activation::Linear) != (index == depth)
            {
                return Err(reader.malformed(format!("layer {index} does not fit its place")));
            }
            input = (layer.side_after(input.0), layer.channels);
            layers.push(layer);
        }
        if input != (1, outputs) || !INPUT_LIMITS.contains(&input_limit) {
            return Err(reader.malformed("its inputs or outputs are not those of its kind"));
        }
        Ok(Self {
            side,
            channels,
            input_limit,
            layers: layers.into(),
        })
    }

    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.layers
            .iter()
            .scan((self.side, self.channels), |input, &layer| {
                let (in_side, in_channels) = *input;
                assert!(layer.fits(in_side, in_channels));
                let side = layer.side_after(in_side);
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
pub(crate) struct Shape {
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
        let mut starts = Vec::with_capacity(samples * self.side * self.side);
        for sample in 0..samples {
            self.add_windows(
                sample * self.inputs(),
                (self.side, self.side),
                self.in_row(),
                &mut starts,
            );
        }
        starts
    }

    /// The same for so many `outputs` across and down, of rows of `in_row` inputs from `first` on.
    pub fn add_windows(
        &self,
        first: usize,
        outputs: (usize, usize),
        in_row: usize,
        starts: &mut Vec<usize>,
    ) {
        let (down, across) = (
            self.layer.stride * in_row,
            self.layer.stride * self.in_channels,
        );
        for y in 0..outputs.1 {
            starts.extend((0..outputs.0).map(|x| first + y * down + x * across));
        }
    }
}
