//! Makes a key, and changes a registry's.

use std::path::PathBuf;

use anyhow::Result;
use minutia::registry::Key;

use crate::inputs::OwnModels;
use crate::progress::with_spinner;
use crate::registries::KeyArg;

/// Writes a random key for a registry to a new file, which only you can read.
///
/// Keep a copy, apart from the registry: without the key, its templates are lost.
#[derive(clap::Args)]
pub struct KeygenArgs {
    /// A file that is not there yet
    file: PathBuf,
}

/// Seals a registry, changes its key, or unseals it.
#[derive(clap::Args)]
pub struct RekeyArgs {
    /// The registry's file
    registry: PathBuf,
    /// The key that it gets
    #[arg(long, value_name = "FILE", required_unless_present = "unseal")]
    new_key: Option<PathBuf>,
    /// Leave it with no key
    #[arg(long, conflicts_with = "new_key")]
    unseal: bool,
    #[command(flatten)]
    key: KeyArg,
    #[command(flatten)]
    models: OwnModels,
}

pub fn keygen(args: &KeygenArgs) -> Result<()> {
    Key::create(&args.file)?;
    Ok(())
}

pub fn rekey(args: &RekeyArgs) -> Result<()> {
    let key = args.new_key.as_ref().map(Key::open).transpose()?;
    let registry = args.key.open(&args.registry, args.models.engine()?)?;
    Ok(with_spinner("sealing", || registry.change_key(key))?)
}
