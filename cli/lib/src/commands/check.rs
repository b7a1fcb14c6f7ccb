//! Checks prints against one person of a registry.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels};
use crate::registries::{KeyArg, PositionArg, Reading};
use crate::status::Status;
use crate::thresholds::{DEFAULT_FMR, parse_rate};
use crate::{json, output};

/// Says whether prints are a person's.
///
/// Prints one line for all the probes together: the score, a tab, and "match" or "no-match". A score
/// of 40 means that 1 in 10,000 strangers does as well, however many fingers either side has.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file
    registry: PathBuf,
    /// The id that they were enrolled under
    person: String,
    /// Prints of one or more fingers, in files of any kind, or folders
    #[arg(value_name = "PROBE", required = true)]
    probes: Vec<PathBuf>,
    /// How often a stranger may be taken for the person
    #[arg(long, value_name = "RATE", default_value_t = DEFAULT_FMR, value_parser = parse_rate)]
    fmr: f64,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    key: KeyArg,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (registry, mut batch) = (
        args.key.open(&args.registry, args.models.engine()?)?,
        args.batch.start(),
    );
    let reading = Reading {
        inputs: &args.inputs,
        position: args.position.finger,
        engine: registry.engine(),
    };
    let probe = reading
        .all(&args.probes, &mut batch)?
        .into_iter()
        .flat_map(|file| file.1);
    let checked = registry.check(&args.person, probe)?;
    let (score, is_match) = (checked.score, checked.is_match(args.fmr));
    output::print(match (args.batch.json, is_match) {
        (true, _) => json::line(
            json!({ "person": checked.person, "score": json::number(score), "match": is_match }),
        ),
        (false, true) => format!("{score:.2}\tmatch\n"),
        (false, false) => format!("{score:.2}\tno-match\n"),
    })?;
    Ok(batch.finish())
}
