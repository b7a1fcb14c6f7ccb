//! Features of the patch around a candidate: wedge energies and Gabor coefficients.

mod flow;
mod gabor;
mod period;
mod phases;
mod polarity;
mod rows;
mod selection;
mod wedge;
mod zeros;

pub(crate) use flow::Flow;
pub use gabor::{GaborExpansion, GaborOptions, GaborScale};
pub(crate) use period::RidgePeriod;
pub use phases::{RELATIVE_PHASES, relative_phases};
pub use polarity::{kind_of, make_ending};
pub use selection::{Selection, discriminability};
pub use wedge::WedgeFilters;
