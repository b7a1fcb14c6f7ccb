//! Compares two prints and says whether they are of one finger.

use std::path::PathBuf;

use anyhow::Result;

use crate::inputs::{Inputs, OwnModels};
use crate::output::Stdout;

/// Prints the score, the decision, the rotation in degrees and the number of paired minutiae.
///
/// A score of 40 means that 1 in 10,000 pairs of different fingers does as well.
#[derive(clap::Args)]
pub struct Args {
    /// An image, a stored template, an xyt or .min file, or an ISO or ANSI record
    a: PathBuf,
    /// The print to compare it with, of any of those kinds
    b: PathBuf,
    /// How often different fingers may be taken for a match
    #[arg(long, value_name = "RATE", default_value_t = 1e-4, value_parser = parse_rate)]
    fmr: f64,
    /// Leave the ridge texture out
    #[arg(long)]
    minutiae_only: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

pub fn run(args: &Args) -> Result<()> {
    let engine = args.models.engine()?;
    let mut a = args.inputs.template(&engine, &args.a)?;
    let b = args.inputs.template(&engine, &args.b)?;
    if args.minutiae_only {
        a = a.without_texture();
    }
    let comparison = engine.compare(&a, &b);
    let decision = if comparison.is_match(args.fmr) {
        "match"
    } else {
        "no-match"
    };
    writeln!(
        Stdout,
        "{:.2} {decision} rotation {:.1} pairs {}",
        comparison.score,
        comparison.rotation.signed_degrees(),
        comparison.pairs.len()
    )?;
    Ok(())
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0);
    rate.ok_or("a rate lies between 0 and 1, such as 0.0001")
}
