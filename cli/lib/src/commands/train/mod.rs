//! Rebuilds an embedded model from the data folder.

mod classic;
mod common;
mod matcher;
mod networks;

use anyhow::Result;
use minutia::matching::Basis;

use common::Common;

/// Trains a model on the `train` part of a data folder.
#[derive(clap::Subcommand)]
pub enum Model {
    /// The default verifier, which also corrects.
    Verifier(networks::VerifierOptions),
    /// The descriptor of the ridges around a minutia.
    Texture(networks::Options),
    /// The verifier of wedge energies and a 180-10-1 network.
    Wedge(Common),
    /// The verifier of a Gabor expansion and a Bayes classifier.
    Gabor(Common),
    /// The verifier that sees the features of both.
    Fused(Common),
    /// The matcher's descriptor for minutiae alone.
    Geometry(Common),
    /// The scores and quality of templates of minutiae alone.
    GeometryScores(Common),
    /// The scores and quality of templates with texture.
    TextureScores(Common),
}

pub fn run(model: &Model) -> Result<()> {
    match model {
        Model::Verifier(options) => networks::verifier(options),
        Model::Texture(options) => networks::texture(options),
        Model::Wedge(common) => classic::run(common, classic::wedge),
        Model::Gabor(common) => classic::run(common, classic::gabor),
        Model::Fused(common) => classic::run(common, classic::fused),
        Model::Geometry(common) => matcher::geometry(common),
        Model::GeometryScores(common) => matcher::scores(common, Basis::Minutiae),
        Model::TextureScores(common) => matcher::scores(common, Basis::Texture),
    }
}
