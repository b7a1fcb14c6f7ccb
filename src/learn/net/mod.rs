//! Small convolutional networks: trained in `f32`, run in 8-bit integers.
//!
//! Values lie row by row with the channels innermost. No layer pads, so a dense layer is a
//! convolution as large as its input.

mod backprop;
mod contrastive;
mod kernel;
mod network;
mod optimiser;
mod quantise;
mod shape;

pub(crate) use backprop::FloatNetwork;
pub(crate) use contrastive::contrastive_loss;
pub(crate) use network::Network;
pub(crate) use optimiser::Trainer;
pub(crate) use shape::{Activation, Architecture, Layer};
