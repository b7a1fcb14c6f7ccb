//! Finds a print's minutiae with the built-in extractor.

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use minutia::Template;
use minutia::formats::{self, XytForm};
use support::inputs::Inputs;

/// Prints the minutiae as NBIS xyt, best first, with their probability as their quality.
#[derive(Parser)]
struct Args {
    /// The print
    image: PathBuf,
    /// Also store its template, which `compare` reads
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

fn main() -> ExitCode {
    support::exit(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let image = args.inputs.image(&args.image)?;
    let template =
        Template::from_image(&image).with_context(|| args.image.display().to_string())?;
    if let Some(path) = &args.template {
        std::fs::write(path, template.to_bytes()).with_context(|| path.display().to_string())?;
    }
    support::print(formats::write_xyt(
        template.minutiae(),
        XytForm::Native {
            height: image.height(),
        },
    )?)
}
