//! Features of the patch around a candidate: wedge energies and Gabor coefficients.

pub(crate) mod flow;
mod gabor;
mod phases;
mod polarity;
mod rows;
mod selection;
mod wedge;
mod zeros;

pub(crate) use flow::Flow;
pub use gabor::{GaborExpansion, GaborOptions, GaborScale};
pub use phases::{RELATIVE_PHASES, relative_phases};
pub use polarity::{kind_of, make_ending};
pub use selection::{Selection, discriminability};
pub use wedge::WedgeFilters;
