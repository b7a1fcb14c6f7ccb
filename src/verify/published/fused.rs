//! Both kinds of features in one network.

use std::sync::LazyLock;

use ndarray::{Array2, s};

use super::gabor::GaborFeatures;
use super::patches::{self, Patches};
use super::scorer::Scorer;
use super::wedge;
use crate::error::Result;
use crate::features::RELATIVE_PHASES;
use crate::geometry::Minutia;
use crate::image::Ridges;
use crate::stored::{Format, MAX_MODEL_BYTES};
use crate::verify::Verifier;

pub(crate) const FORMAT: Format = Format {
    name: "fused verifier",
    tag: *b"FUSE",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
pub(crate) const INPUTS: usize = RELATIVE_PHASES + wedge::INPUTS;

/// The Gabor verifier's features and the wedge verifier's, judged together by one network.
#[derive(Clone, Debug, PartialEq)]
pub struct FusedVerifier(pub(crate) Scorer);

impl FusedVerifier {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<FusedVerifier> = LazyLock::new(|| {
            FusedVerifier::from_bytes(include_bytes!("../../../models/fused.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// The model in the library's versioned, checksummed format.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes(FORMAT)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Scorer::from_bytes(FORMAT, bytes, INPUTS).map(Self)
    }
}

impl Verifier for FusedVerifier {
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        patches::assess(ridges, candidates, |patches| {
            self.0.network.log_odds(features(patches)?.view())
        })
    }

    fn threshold(&self) -> f32 {
        self.0.threshold
    }
}

pub(crate) fn features(patches: &Patches) -> Result<Array2<f32>> {
    let mut both = Array2::zeros((patches.places.len(), INPUTS));
    let phases = GaborFeatures::RelativePhases.of(patches)?;
    both.slice_mut(s![.., ..RELATIVE_PHASES]).assign(&phases);
    both.slice_mut(s![.., RELATIVE_PHASES..])
        .assign(&wedge::features(patches)?);
    Ok(both)
}
