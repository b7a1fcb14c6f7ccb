//! Whether a pipeline's scores change when the image is turned.

use std::path::PathBuf;

use anyhow::{Context, Result};
use minutia::evaluate::{QUARTER_TURNS, Rist, System, plot};
use minutia_nbis::NamedPipeline;

use crate::inputs::{Inputs, OwnModels};
use crate::output::{Stdout, save, short_name};
use crate::progress::progress_bar;

/// The rotational invariance statistical test: turned probes against an upright gallery.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of images named <finger>_<impression>; their tests are corrected together
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The pipeline
    #[arg(long, value_name = "P")]
    pipeline: NamedPipeline,
    /// The turns in degrees, parted by commas; only quarter turns are lossless
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, default_values_t = QUARTER_TURNS)]
    angles: Vec<f32>,
    /// Leaves out the control, which turns the minutiae and does not extract again
    #[arg(long)]
    no_control: bool,
    /// Writes the score against the angle as an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The number of threads; 0 takes every core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

pub fn run(args: &Args) -> Result<()> {
    let results = test(args)?;
    let name = |folder: &PathBuf| format!("{} {}", args.pipeline, short_name(folder));
    let names: Vec<String> = args.folders.iter().map(name).collect();
    for (name, rist) in names.iter().zip(&results) {
        writeln!(Stdout, "{name}\n{rist}\n")?;
    }
    if let Some(path) = &args.plot {
        let sets: Vec<_> = names.iter().map(String::as_str).zip(&results).collect();
        save(path, &plot::score_against_angle(&sets)?)?;
    }
    Ok(())
}

fn test(args: &Args) -> Result<Vec<Rist>> {
    let (pipeline, progress) = (
        args.pipeline.build_with(args.models.engine()?),
        progress_bar(),
    );
    let system = System::new(&pipeline, &pipeline)
        .with_threads(args.threads)?
        .with_progress(&progress);
    let rebuild = |image: &minutia::Image, minutiae| pipeline.features_of(image, minutiae);
    let mut results = Vec::new();
    for folder in &args.folders {
        let prints = args.inputs.named_prints(folder)?;
        let rist = system.sweep(
            &prints,
            &args.angles,
            if args.no_control {
                None
            } else {
                Some(&rebuild)
            },
        );
        results.push(rist.with_context(|| folder.display().to_string())?);
    }
    Rist::correct_together(&mut results);
    Ok(results)
}
