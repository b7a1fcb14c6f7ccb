//! Enrols a person in a registry.

use std::path::PathBuf;

use anyhow::Result;
use minutia::files::{Wanted, numbered_name};
use minutia::registry::EnrolOptions;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels};
use crate::registries::{KeyArg, PositionArg, Reading};
use crate::status::Status;
use crate::thresholds::ThresholdArgs;

/// Enrols a person in a registry, or adds to their fingers.
///
/// Plain images are impressions of one finger, and those of a small sensor its touches; a slap, a
/// record or a transaction gives each of its fingers. Nothing is stored if a file cannot be used, if a capture is bad, if impressions are not
/// of one finger, or if somebody else has the finger.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file, which is made if there is none
    registry: PathBuf,
    /// Any text
    person: String,
    /// Files of any kind, or folders
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    key: KeyArg,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct Checks {
    /// Take a finger that is enrolled already, and do not search for it
    #[arg(long, alias = "allow-duplicate")]
    allow_duplicates: bool,
    /// The least quality of an impression, from 0 to 1
    #[arg(long, value_name = "Q", default_value_t = EnrolOptions::default().min_quality)]
    min_quality: f32,
    #[command(flatten)]
    threshold: ThresholdArgs,
}

impl Checks {
    pub fn options(&self, threads: usize) -> Result<EnrolOptions> {
        let mut options = EnrolOptions::default();
        (options.allow_duplicates, options.min_quality) = (self.allow_duplicates, self.min_quality);
        (options.search.threshold, options.search.threads) = (self.threshold.threshold(), threads);
        options.check()?;
        Ok(options)
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (engine, mut batch) = (args.models.engine()?, BatchArgs::default().start());
    let options = args.checks.options(batch.threads())?;
    let reading = Reading {
        inputs: &args.inputs,
        position: args.position.finger,
        engine: &engine,
    };
    let mut impressions = Vec::new();
    for file in args.inputs.options().find(&args.files, Wanted::Any) {
        let file = file?;
        let read = batch.noted(reading.file(&file)?);
        // The registry would refuse it too, but could not name it.
        for (number, impression) in (1..).zip(&read) {
            let name = numbered_name(
                &file.path.to_string_lossy(),
                (read.len() > 1).then_some(number),
            );
            impression
                .check_quality(options.min_quality, &engine)
                .map_err(|error| error.in_file(name))?;
        }
        impressions.extend(read);
    }
    let registry = args.key.open_or_create(&args.registry, engine)?;
    registry.enrol_with(&args.person, impressions, &options)?;
    Ok(batch.finish())
}
