//! Finds every matching pair in a folder, a gallery or a registry.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use minutia::gallery::{DedupeOptions, Pair, clusters};
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels};
use crate::output::{self, cell};
use crate::progress::share_bar;
use crate::registries::{KeyArg, is_registry};
use crate::status::Status;
use crate::thresholds::ThresholdArgs;
use crate::{galleries, json};

/// Finds the prints, or the people, that match each other.
///
/// Prints a line for each matching pair: both names and the score, separated by tabs. --fpir is the
/// share of prints or people that may get a false partner.
#[derive(clap::Args)]
pub struct Args {
    /// A folder of prints, a file of several fingers, a saved gallery or a registry
    source: PathBuf,
    #[command(flatten)]
    threshold: ThresholdArgs,
    /// Print a line of names for each group that the pairs join, in their place
    #[arg(long)]
    clusters: bool,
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
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    let progress = share_bar("matching");
    let options = DedupeOptions {
        threshold: args.threshold.threshold(),
        threads: batch.threads(),
        progress: Some(&progress),
        ..DedupeOptions::default()
    };
    options.check()?;
    let text = if is_registry(&args.source) {
        let pairs = args.key.open(&args.source, engine)?.dedupe(&options)?;
        report(args, &pairs, String::clone)
    } else {
        ensure!(
            !args.key.is_given(),
            "{}: --key needs a registry",
            args.source.display()
        );
        let (gallery, names) = galleries::open(&args.source, &args.inputs, engine, &mut batch)?;
        report(args, &gallery.dedupe(&options)?, |&id| names.of(id))
    };
    drop(progress);
    output::print(text)?;
    Ok(batch.finish())
}

fn report<Id: Ord + Clone>(
    args: &Args,
    pairs: &[Pair<Id>],
    name: impl Fn(&Id) -> String,
) -> String {
    let line = |ids: &[Id], score: Option<f32>| {
        let names = ids.iter().map(&name);
        if args.batch.json {
            let mut object = json!({ "names": Vec::from_iter(names) });
            if let Some(score) = score {
                object["score"] = json::number(score).into();
            }
            return json::line(object);
        }
        let cells = names
            .map(|name| cell(&name))
            .chain(score.map(|score| format!("{score:.2}")));
        Vec::from_iter(cells).join("\t") + "\n"
    };
    match args.clusters {
        true => clusters(pairs).iter().map(|ids| line(ids, None)).collect(),
        false => pairs
            .iter()
            .map(|pair| line(&pair.ids, Some(pair.score)))
            .collect(),
    }
}
