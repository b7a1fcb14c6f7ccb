//! Error rates of pipelines on folders of prints, or of other systems from their score files.

mod plots;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::Engine;
use minutia::evaluate::{Protocol, Sample, Scores, System, TouchTest};
use minutia::files::Wanted;
use minutia::pipeline::Pipeline;
use minutia_nbis::NamedPipeline;

use self::report::{Run, report_mean};
use crate::batch::{Batch, BatchArgs};
use crate::inputs::OwnModels;
use crate::output::{self, Stdout, save, short_name};
use crate::progress::progress_bar;
use crate::sets::SetArgs;
use crate::status::Status;

/// Prints the EER and the FNMR at several FMRs, with 95% intervals from resampling the fingers, and
/// the worst pairs.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of images, records or templates named <finger>_<impression> or <finger>/<impression>
    #[arg(value_name = "DIR", required_unless_present = "read")]
    folders: Vec<PathBuf>,
    /// The pipeline, or several parted by commas
    #[arg(
        long,
        value_name = "P",
        value_delimiter = ',',
        default_value = "builtin",
        requires = "folders"
    )]
    pipeline: Vec<NamedPipeline>,
    /// Writes both names and the score of every pair, parted by tabs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["read", "fvc"])]
    scores: Option<PathBuf>,
    /// Also evaluates another system's file of two names and a score a line; may be repeated
    #[arg(long, value_name = "FILE")]
    read: Vec<PathBuf>,
    /// In those files, a lower score means more alike
    #[arg(long, requires = "read")]
    distances: bool,
    /// Takes the FVC protocol's pairs, whose impostors are first impressions, in place of all
    #[arg(long)]
    fvc: bool,
    /// Enrols fingers from the touches in DIR/enrol, and scores each in DIR/probe against each finger
    #[arg(long, requires = "folders", conflicts_with_all = ["pipeline", "fvc"])]
    touches: bool,
    /// With --touches, each finger learns from the probes that it accepts, in the order of their numbers
    #[arg(long, requires = "touches")]
    adapt: bool,
    /// Writes SVG plots into this folder; the first system is the baseline for improvements
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// How many of the worst genuine pairs, and of the worst impostor pairs, to list
    #[arg(long, value_name = "N", default_value_t = 5)]
    worst: usize,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    fn protocol(&self) -> Protocol {
        if self.fvc {
            Protocol::Fvc
        } else {
            Protocol::AllPairs
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    ensure!(
        args.scores.is_none() || args.folders.len() * args.pipeline.len() == 1,
        "--scores takes one folder and one pipeline"
    );
    let read = args.read.iter().map(|path| read(args, path));
    let mut runs = read.collect::<Result<Vec<_>>>()?;
    for folder in &args.folders {
        if args.touches {
            let run = touches(args, folder, &engine, &mut batch)?;
            report_or_save(args, &run, folder)?;
            runs.push(run);
            continue;
        }
        let samples = args.set.samples(folder, Wanted::Any, &engine, &mut batch)?;
        for &name in &args.pipeline {
            let (scores, qualities) = score(args, &name.build_with(engine.clone()), &samples)
                .with_context(|| folder.display().to_string())?;
            let run = Run {
                system: name.to_string(),
                set: short_name(folder),
                scores,
                qualities: Some(qualities),
            };
            report_or_save(args, &run, folder)?;
            runs.push(run);
        }
    }
    for name in args.pipeline.iter().filter(|_| args.folders.len() > 1) {
        report_mean(&name.to_string(), &runs, args.batch.json)?;
    }
    if let Some(folder) = &args.plots {
        plots::draw(folder, &runs)?;
    }
    Ok(batch.finish())
}

fn read(args: &Args, path: &Path) -> Result<Run> {
    let scores = Scores::open(path)?.restricted_to(args.protocol());
    let run = Run {
        system: short_name(path),
        set: String::new(),
        scores: if args.distances {
            scores.negated()
        } else {
            scores
        },
        qualities: None,
    };
    (run.report(args.worst, args.batch.json)).with_context(|| path.display().to_string())?;
    Ok(run)
}

fn score(args: &Args, pipeline: &Pipeline, samples: &[Sample]) -> Result<(Scores, Vec<f32>)> {
    let progress = progress_bar();
    let system = System::new(pipeline, pipeline)
        .with_threads(args.batch.threads)?
        .with_progress(&progress);
    Ok(system.score_samples(samples, args.protocol())?)
}

fn touches(args: &Args, folder: &Path, engine: &Engine, batch: &mut Batch) -> Result<Run> {
    let enrolments = args.set.images(&folder.join("enrol"), batch)?;
    let probes = args.set.images(&folder.join("probe"), batch)?;
    let (mut test, progress) = (TouchTest::new(engine), progress_bar());
    (test.adapts, test.threads) = (args.adapt, args.batch.threads);
    test.progress = Some(&progress);
    Ok(Run {
        system: args.pipeline[0].to_string(),
        set: short_name(folder),
        scores: test
            .scores(&enrolments, &probes)
            .with_context(|| folder.display().to_string())?,
        qualities: None,
    })
}

fn report_or_save(args: &Args, run: &Run, folder: &Path) -> Result<()> {
    let reported = run.report(args.worst, args.batch.json);
    let reported = reported.with_context(|| folder.display().to_string());
    let Some(path) = &args.scores else {
        return reported;
    };
    // The scores are of use even where the names do not say which pairs are genuine.
    save(path, &run.scores.to_tsv()?)?;
    match reported {
        Err(error) if args.batch.json => {
            output::say(format_args!("note: no error rates: {error:#}"))
        }
        Err(error) => writeln!(Stdout, "no error rates: {error:#}")?,
        Ok(()) => {}
    }
    Ok(())
}
