//! Lists the people of a registry.

use std::path::PathBuf;

use anyhow::Result;
use minutia::Engine;
use minutia::registry::Listed;
use serde_json::json;

use crate::registries::KeyArg;
use crate::{json, output};

/// Lists the people of a registry.
///
/// Prints a line for each: the id, the numbers of fingers and of captures, and the fingers'
/// positions, with 0 for unknown.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file
    registry: PathBuf,
    /// Print one JSON object a line, with each id exactly as it was given
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    key: KeyArg,
}

pub fn run(args: &Args) -> Result<()> {
    let line = |Listed {
                    id,
                    positions,
                    captures,
                    ..
                }| match args.json {
        true => json::line(json!({ "person": id, "positions": positions, "captures": captures })),
        false => {
            let all = Vec::from_iter(positions.iter().map(u8::to_string)).join(" ");
            format!(
                "{}\t{}\t{captures}\t{all}\n",
                output::cell(&id),
                positions.len()
            )
        }
    };
    let people = args.key.open(&args.registry, Engine::default())?.list()?;
    output::print(String::from_iter(people.into_iter().map(line)))
}
