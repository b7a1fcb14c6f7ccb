//! Removes a person from a registry.

use std::path::PathBuf;

use anyhow::Result;
use minutia::Engine;

use crate::registries::KeyArg;

/// Removes a person from a registry, and wipes their templates from its file.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file
    registry: PathBuf,
    /// The id that they were enrolled under
    person: String,
    #[command(flatten)]
    key: KeyArg,
}

pub fn run(args: &Args) -> Result<()> {
    Ok(args
        .key
        .open(&args.registry, Engine::default())?
        .remove(&args.person)?)
}
