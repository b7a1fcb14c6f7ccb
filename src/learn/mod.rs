//! Classifiers and networks, with their training.

pub(crate) mod net;

mod schedule;
pub use schedule::Schedule;
