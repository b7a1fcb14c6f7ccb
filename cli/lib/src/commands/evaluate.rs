//! Error rates of pipelines on folders of prints, or of other systems from their score files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::evaluate::{Bootstrap, NamedPrint, Protocol, Scores, System, plot};
use minutia::pipeline::Pipeline;
use minutia_nbis::NamedPipeline;

use crate::inputs::{Inputs, OwnModels};
use crate::output::{Stdout, save, short_name};
use crate::progress::progress_bar;

const FMR1000: f64 = 0.001;

/// Prints EER, FMR100, FMR1000 and ZeroFMR, with 95% intervals from resampling the fingers.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of images named <finger>_<impression>
    #[arg(value_name = "DIR", required_unless_present = "read")]
    folders: Vec<PathBuf>,
    /// The pipeline, or several parted by commas
    #[arg(
        long,
        value_name = "P",
        value_delimiter = ',',
        required_unless_present = "read"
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
    /// Writes SVG plots into this folder; the first system is the baseline for improvements
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// The number of threads; 0 takes every core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

/// One system on one set.
struct Run {
    system: String,
    set: String,
    scores: Scores,
    /// Each print's quality figure, unless the scores came from a file.
    qualities: Option<Vec<f32>>,
}

pub fn run(args: &Args) -> Result<()> {
    let engine = args.models.engine()?;
    let (sets, systems) = (args.folders.len(), args.pipeline.len());
    ensure!(
        (sets == 0) == (systems == 0),
        "a folder and --pipeline go together"
    );
    ensure!(
        args.scores.is_none() || sets * systems == 1,
        "--scores takes one folder and one pipeline"
    );
    let protocol = if args.fvc {
        Protocol::Fvc
    } else {
        Protocol::AllPairs
    };

    let mut runs = Vec::new();
    for path in &args.read {
        let scores = Scores::open(path)?.restricted_to(protocol);
        let scores = if args.distances {
            scores.negated()
        } else {
            scores
        };
        let run = Run {
            system: short_name(path),
            set: String::new(),
            scores,
            qualities: None,
        };
        report(&run).with_context(|| path.display().to_string())?;
        runs.push(run);
    }
    for folder in &args.folders {
        let prints = args.inputs.named_prints(folder)?;
        let in_folder = || folder.display().to_string();
        for &pipeline in &args.pipeline {
            let (scores, qualities) = score(
                &pipeline.build_with(engine.clone()),
                &prints,
                protocol,
                args.threads,
            )
            .with_context(in_folder)?;
            let run = Run {
                system: pipeline.to_string(),
                set: short_name(folder),
                scores,
                qualities: Some(qualities),
            };
            let reported = report(&run).with_context(in_folder);
            match &args.scores {
                // The scores are of use even where the names do not say which pairs are genuine.
                Some(path) => {
                    save(path, &run.scores.to_tsv()?)?;
                    if let Err(error) = reported {
                        writeln!(Stdout, "no error rates: {error:#}")?;
                    }
                }
                None => reported?,
            }
            runs.push(run);
        }
    }
    if sets > 1 {
        args.pipeline
            .iter()
            .try_for_each(|&pipeline| report_mean(&pipeline.to_string(), &runs))?;
    }
    args.plots
        .as_ref()
        .map_or(Ok(()), |folder| draw(folder, &runs))
}

fn score(
    pipeline: &Pipeline,
    prints: &[NamedPrint],
    protocol: Protocol,
    threads: usize,
) -> Result<(Scores, Vec<f32>)> {
    let progress = progress_bar();
    let system = System::new(pipeline, pipeline)
        .with_threads(threads)?
        .with_progress(&progress);
    let features = system.extract(prints)?;
    let qualities = features
        .iter()
        .map(|features| features.as_ref().map_or(0.0, |f| f.quality()));
    Ok((
        system.compare(prints, &features, protocol)?,
        qualities.collect(),
    ))
}

impl Run {
    fn name(&self) -> String {
        format!("{} {}", self.system, self.set).trim().to_owned()
    }
}

fn report(run: &Run) -> Result<()> {
    let summary = run.scores.summary(&Bootstrap::default())?;
    writeln!(Stdout, "{}\n{summary}", run.name())?;
    for failure in run.scores.failures() {
        writeln!(
            Stdout,
            "failed to extract {:?}: {}",
            failure.name, failure.reason
        )?;
    }
    if run.qualities.is_none() && summary.eer.value > 0.5 {
        writeln!(Stdout, "impostors outscore genuine pairs: see --distances")?;
    }
    writeln!(Stdout)?;
    Ok(())
}

fn report_mean(system: &str, runs: &[Run]) -> Result<()> {
    let own = runs.iter().filter(|run| run.system == system);
    let rates = own
        .map(|run| run.scores.rates())
        .collect::<Result<Vec<_>, _>>()?;
    let percent = |sum: f64| 100.0 * sum / rates.len() as f64;
    let eer = percent(rates.iter().map(|rates| rates.eer()).sum());
    let resolved = rates
        .iter()
        .map(|rates| rates.resolves(FMR1000).then(|| rates.fnmr_at(FMR1000)));
    let fmr1000 = resolved
        .sum::<Option<f64>>()
        .map_or("not resolved".into(), |sum| format!("{:.2}%", percent(sum)));
    writeln!(
        Stdout,
        "{system}, mean of {} sets: EER {eer:.2}%, FMR1000 {fmr1000}",
        rates.len()
    )?;
    Ok(())
}

fn draw(folder: &Path, runs: &[Run]) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let names: Vec<String> = runs.iter().map(Run::name).collect();
    let rates = runs
        .iter()
        .map(|run| run.scores.rates())
        .collect::<Result<Vec<_>, _>>()?;
    let systems: Vec<_> = names.iter().map(String::as_str).zip(&rates).collect();
    save(&folder.join("det.svg"), &plot::det(&systems)?)?;
    save(&folder.join("roc.svg"), &plot::roc(&systems)?)?;

    let (mut improvements, mut rejections) = (Vec::new(), Vec::new());
    for (index, (run, &(name, own))) in runs.iter().zip(&systems).enumerate() {
        let file = format!("scores-{}.svg", index + 1);
        save(&folder.join(file), &plot::distributions(name, &run.scores)?)?;
        let same_prints = |other: &Run| {
            (other.set == run.set || other.set.is_empty())
                && other.scores.names() == run.scores.names()
        };
        if let Some(baseline) = runs[..index].iter().position(same_prints) {
            improvements.push((name, &rates[baseline], own));
        }
        if let Some(qualities) = &run.qualities {
            let threshold = own.at_fmr(FMR1000).threshold;
            rejections.push((
                name,
                run.scores.error_against_rejection(qualities, threshold)?,
            ));
        }
    }
    if !improvements.is_empty() {
        save(
            &folder.join("improvement.svg"),
            &plot::improvement(&improvements)?,
        )?;
    }
    if !rejections.is_empty() {
        let curves: Vec<_> = rejections
            .iter()
            .map(|(name, curve)| (*name, &curve[..]))
            .collect();
        save(
            &folder.join("rejection.svg"),
            &plot::error_against_rejection(&curves)?,
        )?;
    }
    Ok(())
}
