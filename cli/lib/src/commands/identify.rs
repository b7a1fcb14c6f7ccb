//! Enrols a folder of prints, and searches it for others.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use minutia::matching::{SearchOptions, Threshold};
use minutia::{Engine, Error, Gallery};

use crate::inputs::{Inputs, OwnModels};
use crate::output::{Stdout, note};
use crate::status::Status;

/// Searches a folder of prints for each probe.
///
/// Prints a line for each hit, the best first: the probe, the enrolled print and the score,
/// separated by tabs. A probe with no hit gets one line that ends in "no-match".
#[derive(clap::Args)]
pub struct Args {
    /// A folder of images, xyt or .min files, ISO or ANSI records or stored templates; or a saved
    /// gallery, whose prints go by their ids
    gallery: PathBuf,
    /// The prints to search for, of any of those kinds
    #[arg(required_unless_present = "save")]
    probes: Vec<PathBuf>,
    /// The most hits for one probe
    #[arg(short = 'k', long, value_name = "K", default_value_t = 10)]
    count: usize,
    /// How often a stranger may get a hit
    #[arg(long, value_name = "RATE", default_value_t = 1e-3)]
    fpir: f64,
    /// The least score, in place of --fpir
    #[arg(long, value_name = "SCORE", conflicts_with = "fpir")]
    min_score: Option<f32>,
    /// The threads for each search
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Leave the probes' ridge texture out
    #[arg(long)]
    minutiae_only: bool,
    /// Save the gallery to FILE, and print each id with its print's name
    #[arg(long, value_name = "FILE", conflicts_with = "probes")]
    save: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

pub fn run(args: &Args) -> Result<Status> {
    let rate = Threshold::FalseIdentificationRate(args.fpir);
    let options = SearchOptions {
        count: args.count,
        threshold: args.min_score.map_or(rate, Threshold::Score),
        threads: args.threads,
        ..SearchOptions::default()
    };
    options.check()?;
    let engine = args.models.engine()?;
    // First, so that a bad probe does not wait for the enrolment.
    let probes = args
        .probes
        .iter()
        .map(|path| args.inputs.template(&engine, path));
    let probes = probes.collect::<Result<Vec<_>, _>>()?;

    let (gallery, names) = match args.gallery.is_dir() {
        true => enrol(&engine, &args.inputs, &args.gallery)?,
        false => (Gallery::open_with(&args.gallery, engine)?, Vec::new()),
    };
    if let Some(path) = &args.save {
        gallery.save(path)?;
        for (id, name) in (0..).zip(&names).filter(|entry| gallery.contains(entry.0)) {
            writeln!(Stdout, "{id}\t{name}")?;
        }
    }
    for (path, mut probe) in args.probes.iter().zip(probes) {
        if args.minutiae_only {
            probe = probe.without_texture();
        }
        let hits = gallery.search(&probe, &options)?;
        let probe = field(&path.to_string_lossy());
        if hits.is_empty() {
            writeln!(Stdout, "{probe}\tno-match")?;
        }
        for hit in hits {
            let name = (names.get(hit.id as usize).cloned()).unwrap_or(hit.id.to_string());
            writeln!(Stdout, "{probe}\t{name}\t{:.2}", hit.score)?;
        }
    }
    Ok(match gallery.len() < names.len() {
        true => Status::FilesLeftOut,
        false => Status::Done,
    })
}

/// The gallery, and the name of each id. A blank print is left out with a note.
fn enrol(engine: &Engine, inputs: &Inputs, folder: &Path) -> Result<(Gallery, Vec<String>)> {
    let files = inputs.options().print_files(folder)?;
    let (mut gallery, progress) = (
        Gallery::with_engine(engine.clone()),
        ProgressBar::new(files.len() as u64),
    );
    for (id, file) in progress.wrap_iter((0..).zip(&files)) {
        match inputs.template(engine, &file.path) {
            Ok(template) => gallery.add(id, &template)?,
            Err(error) => match error.without_file() {
                cause @ (Error::NoFinger | Error::TooFewMinutiae { .. }) => {
                    progress.suspend(|| note(&file.path, format!("not enrolled: {cause}")))
                }
                _ => return Err(error.into()),
            },
        }
    }
    progress.finish_and_clear();
    ensure!(
        !gallery.is_empty(),
        "{}: no print could be enrolled",
        folder.display()
    );
    Ok((
        gallery,
        files.iter().map(|file| field(&file.name)).collect(),
    ))
}

/// `text` with nothing that would end a field or a line.
pub fn field(text: &str) -> String {
    let escaped = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
