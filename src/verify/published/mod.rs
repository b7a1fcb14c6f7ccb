//! The verifiers of Chikkerur, Govindaraju, Pankanti, Bolle and Ratha, and their fusion.

pub(crate) mod fused;
pub(crate) mod gabor;
pub(crate) mod patches;
pub(crate) mod scorer;
pub(crate) mod wedge;

pub use fused::FusedVerifier;
pub use gabor::{GaborFeatures, GaborVerifier};
pub use wedge::WedgeVerifier;
