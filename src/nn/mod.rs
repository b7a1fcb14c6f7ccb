//! Inference: small convolutional networks in 8-bit integers, tiny ones in `f32`, and the papers'
//! classifiers.
//!
//! Values lie row by row with the channels innermost. No layer pads, so a dense layer is a
//! convolution as large as its input.

pub(crate) mod architecture;
pub(crate) mod bayes;
pub(crate) mod features;
pub(crate) mod fisher;
pub(crate) mod kernel;
pub(crate) mod mlp;
pub(crate) mod network;
mod patch_network;
pub(crate) mod perceptron;

pub(crate) use architecture::{Activation, Architecture, Layer};
pub(crate) use features::{features, logistic};
pub(crate) use network::Network;
pub(crate) use patch_network::{PatchDesign, PatchNetwork};
pub(crate) use perceptron::Perceptron;
