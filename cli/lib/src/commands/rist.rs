//! Whether a pipeline's scores change when the image is turned.

use std::path::PathBuf;

use anyhow::{Context, Result};
use minutia::evaluate::{QUARTER_TURNS, Rist, Sample, System, TurnTest, Turned, Verdict, plot};
use minutia::files::Wanted;
use minutia_nbis::NamedPipeline;
use serde_json::{Value, json};

use crate::batch::{Batch, BatchArgs};
use crate::inputs::OwnModels;
use crate::json;
use crate::output::{self, Stdout, save, short_name};
use crate::progress::progress_bar;
use crate::sets::SetArgs;
use crate::status::Status;

/// The rotational invariance statistical test: turned probes against an upright gallery.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of images named <finger>_<impression> or <finger>/<impression>; their tests are corrected together
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The pipeline
    #[arg(long, value_name = "P", default_value = "builtin")]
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
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut batch = args.batch.start();
    let results = test(args, &mut batch)?;
    let name = |folder: &PathBuf| format!("{} {}", args.pipeline, short_name(folder));
    let names: Vec<String> = args.folders.iter().map(name).collect();
    for (name, rist) in names.iter().zip(&results) {
        match args.batch.json {
            true => output::print(String::from_iter(
                rist.turns.iter().map(|t| object(name, t)),
            ))?,
            false => writeln!(Stdout, "{name}\n{rist}\n")?,
        }
    }
    if let Some(path) = &args.plot {
        let sets: Vec<_> = names.iter().map(String::as_str).zip(&results).collect();
        save(path, &plot::score_against_angle(&sets)?)?;
    }
    Ok(batch.finish())
}

fn object(name: &str, turn: &Turned) -> String {
    let test = |test: &TurnTest| -> Value {
        json!({
            "upright": test.upright,
            "turned": test.turned,
            "percent_change": json::estimate(test.percent_change()),
            "log10_p": test.corrected.log10(),
            "invariance": match test.verdict() {
                Verdict::Rejected => "rejected",
                Verdict::TooFewFingers => "too few fingers",
                Verdict::NotRejected => "not rejected",
            },
        })
    };
    json::line(json!({
        "name": name,
        "degrees": json::number(turn.degrees),
        "scores": test(&turn.scores),
        "control": turn.control.as_ref().map(test),
        "returned": turn.returned,
        "returned_exactly": turn.returned_exactly,
    }))
}

fn test(args: &Args, batch: &mut Batch) -> Result<Vec<Rist>> {
    let engine = args.models.engine()?;
    let (pipeline, progress) = (args.pipeline.build_with(engine.clone()), progress_bar());
    let system = System::new(&pipeline, &pipeline)
        .with_threads(args.batch.threads)?
        .with_progress(&progress);
    let rebuild = |image: &minutia::Image, minutiae| pipeline.features_of(image, minutiae);
    let mut results = Vec::new();
    for folder in &args.folders {
        let samples = args.set.samples(folder, Wanted::Images, &engine, batch)?;
        let prints = Vec::from_iter(samples.into_iter().filter_map(Sample::into_named_print));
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
