//! Wedge energies and a small network.

use std::sync::LazyLock;

use ndarray::Array2;

use super::patches::{self, Patches, SIDE, SPACING};
use super::scorer::Scorer;
use crate::error::Result;
use crate::features::WedgeFilters;
use crate::geometry::{Angle, Minutia};
use crate::image::{Enhancer, Grid, Ridges};
use crate::stored::{Format, MAX_MODEL_BYTES};
use crate::verify::Verifier;

pub(crate) const FORMAT: Format = Format {
    name: "wedge verifier",
    tag: *b"WEDG",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
pub(crate) const INPUTS: usize = WedgeFilters::DIRECTIONS;
/// The wedges meet this many pixels behind the candidate, where the ridges close around its tip.
const BEHIND: f32 = 4.5;

static GRID: LazyLock<Grid> = LazyLock::new(|| patches::grid(BEHIND));
static FILTERS: LazyLock<WedgeFilters> = LazyLock::new(WedgeFilters::default);
static ENHANCER: LazyLock<Enhancer> =
    LazyLock::new(|| Enhancer::new(SPACING).expect("the spacing is in range"));

/// The orientation energy of the enhanced patch, judged by a 180-10-1 network.
#[derive(Clone, Debug, PartialEq)]
pub struct WedgeVerifier(pub(crate) Scorer);

impl WedgeVerifier {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<WedgeVerifier> = LazyLock::new(|| {
            WedgeVerifier::from_bytes(include_bytes!("../../../models/wedge.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// What the network sees: for each candidate, a row of the roots of its 180 energies.
    pub fn features(ridges: &Ridges, candidates: &[Minutia]) -> Result<Array2<f32>> {
        features(&Patches::around(ridges, candidates)?)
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

impl Verifier for WedgeVerifier {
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
    const INNER: usize = WedgeFilters::SIDE;
    const MARGIN: usize = (SIDE - INNER) / 2;
    let mut values = patches.sample(&GRID);
    let blocks = values.as_slice_mut().expect("standard layout");
    // In a minutia's own frame the ridges run east.
    ENHANCER.enhance(blocks, Some(Angle::ZERO))?;
    let mut middles = Vec::with_capacity(patches.places.len() * INNER * INNER);
    for block in blocks.as_chunks::<SIDE>().0.as_chunks::<SIDE>().0 {
        for row in &block[MARGIN..][..INNER] {
            middles.extend_from_slice(&row[MARGIN..][..INNER]);
        }
    }
    let middles = Array2::from_shape_vec((patches.places.len(), INNER * INNER), middles);
    Ok(FILTERS
        .energies(middles.expect("whole patches").view())?
        .mapv_into(f32::sqrt))
}
