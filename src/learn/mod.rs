//! Classifiers and networks, with their training.

pub(crate) mod net;
