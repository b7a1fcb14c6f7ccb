//! Finds a print's minutiae with the built-in extractor.

use std::path::PathBuf;

use anyhow::{Context, Result};
use minutia::files::Print;
use minutia::formats::{self, XytForm};

use crate::inputs::{Inputs, OwnModels, template_of};
use crate::output;

/// Prints the minutiae as NBIS xyt, best first, with their probability as their quality.
#[derive(clap::Args)]
pub struct Args {
    /// The print
    image: PathBuf,
    /// Also store its template, which `compare` reads
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

pub fn run(args: &Args) -> Result<()> {
    let image = args.inputs.image(&args.image)?;
    let form = XytForm::Native {
        height: image.height(),
    };
    let template = template_of(&args.models.engine()?, Print::Image(image), &args.image)?;
    if let Some(path) = &args.template {
        std::fs::write(path, template.to_bytes()).with_context(|| path.display().to_string())?;
    }
    output::print(formats::write_xyt(template.minutiae(), form)?)
}
