//! Training a convolutional network in `f32`, and turning it into integers.

mod backprop;
mod contrastive;
mod cosine;
mod optimiser;
mod quantise;

pub(crate) use backprop::FloatNetwork;
pub(crate) use contrastive::contrastive_loss;
pub(crate) use cosine::cosine_loss;
pub(crate) use optimiser::Trainer;
