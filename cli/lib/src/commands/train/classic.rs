//! The published verifiers and their fusion.

use minutia::Result;
use minutia::dataset::is_kept_aside;
use minutia::verify::{
    FusedTraining, FusedVerifier, GaborTraining, GaborVerifier, LabelledPrint, WedgeTraining,
    WedgeVerifier,
};

use super::common::Common;
use crate::progress::with_spinner;

/// Trains on the fingers that are not kept aside, and saves the model.
pub fn run(
    common: &Common,
    train: fn(&[LabelledPrint], u64) -> Result<Vec<u8>>,
) -> anyhow::Result<()> {
    let sets = common.sets(true)?;
    let mut prints: Vec<_> = sets.into_iter().flat_map(|set| set.prints).collect();
    prints.retain(|print| !is_kept_aside(&print.finger));
    common.save(&with_spinner("training", || train(&prints, common.seed))?)
}

pub fn wedge(prints: &[LabelledPrint], seed: u64) -> Result<Vec<u8>> {
    let mut options = WedgeTraining::default();
    options.network.seed = seed;
    Ok(WedgeVerifier::train(prints, &options)?.to_bytes())
}

pub fn gabor(prints: &[LabelledPrint], seed: u64) -> Result<Vec<u8>> {
    let options = GaborTraining {
        seed,
        ..GaborTraining::default()
    };
    Ok(GaborVerifier::train(prints, &options)?.to_bytes())
}

pub fn fused(prints: &[LabelledPrint], seed: u64) -> Result<Vec<u8>> {
    let mut options = FusedTraining::default();
    options.network.seed = seed;
    Ok(FusedVerifier::train(prints, &options)?.to_bytes())
}
