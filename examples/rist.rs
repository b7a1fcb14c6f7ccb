//! Whether a pipeline's scores change when the image is turned.

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use minutia::evaluate::{QUARTER_TURNS, Rist, System, plot};
use support::Stdout;
use support::inputs::Inputs;
use support::measure::{self, name_of, save, short_name};
use support::pipeline::Pipeline;

/// The rotational invariance statistical test: turned probes against an upright gallery.
#[derive(Parser)]
struct Args {
    /// Folders of images named <finger>_<impression>; their tests are corrected together
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The pipeline
    #[arg(long, value_name = "P")]
    pipeline: Pipeline,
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
}

fn main() -> ExitCode {
    support::exit(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let results = test(args)?;
    let name = |folder: &PathBuf| format!("{} {}", name_of(args.pipeline), short_name(folder));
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
    let (pipeline, progress) = (args.pipeline, measure::progress_bar());
    let system = System::new(&pipeline, &pipeline)
        .with_threads(args.threads)?
        .with_progress(&progress);
    let rebuild = |image: &minutia::Image, minutiae| pipeline.features_of(image, minutiae);
    let mut results = Vec::new();
    for folder in &args.folders {
        let prints = measure::prints(&args.inputs, folder)?;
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
