//! Features of the patch around a candidate: wedge energies and Gabor coefficients.

mod flow;
mod period;
mod zeros;

pub(crate) use flow::Flow;
pub(crate) use period::RidgePeriod;
