//! NBIS's `bozorth3`, on the built-in matcher.

mod args;
mod pairs;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write, stderr, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minutia::drop_in::Bozorth3;
use minutia::files::{OpenOptions, XytConvention};
use minutia::{Engine, Template};

pub use self::args::Args;
use self::args::Settings;
use crate::batch::BatchArgs;
use crate::status::Status;

/// The pairs that are scored between two rounds of output.
const PAIRS_A_ROUND: usize = 4096;

/// A file that could be read: its template, if it has enough minutiae, or why they are refused.
type Loaded = minutia::Result<Option<Template>>;

pub fn run(args: &Args) -> Result<Status> {
    let mut messages: Box<dyn Write> = match &args.error_file {
        Some(path) => Box::new(create(path)?),
        None => Box::new(stderr()),
    };
    let Err(error) = score_all(args, &mut messages) else {
        return Ok(Status::Done);
    };
    writeln!(messages, "error: {error:#}")?;
    Ok(Status::NbisError)
}

fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| path.display().to_string())
}

fn score_all(args: &Args, messages: &mut dyn Write) -> Result<()> {
    let (settings, score_file) = (args.settings()?, args.score_file()?);
    let (pairs, unpaired) = pairs::of(args, &settings)?;
    if unpaired > 0 {
        writeln!(
            messages,
            "note: {unpaired} file(s) have no partner, and are left out"
        )?;
    }
    for [probe, gallery] in pairs.iter().filter(|_| settings.is_dry_run || args.verbose) {
        let (probe, gallery) = (probe.display(), gallery.display());
        writeln!(messages, "probefile={probe} galleryfile={gallery}")?;
    }
    if settings.is_dry_run {
        return Ok(());
    }
    let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match &score_file {
        Some(path) => Box::new(create(path)?),
        None => Box::new(stdout()),
    });
    let written = write_scores(args, &settings, &pairs, &mut out, messages);
    out.flush().context("the scores")?;
    written
}

fn write_scores(
    args: &Args,
    settings: &Settings,
    pairs: &[[PathBuf; 2]],
    out: &mut dyn Write,
    messages: &mut dyn Write,
) -> Result<()> {
    // A script that calls this for each pair would pay more for the threads than they save.
    let pool = BatchArgs::default().start().pool(pairs.len() / 8)?;
    let mut templates: HashMap<&Path, Option<Template>> = HashMap::new();
    for round in pairs.chunks(PAIRS_A_ROUND) {
        let mut new = Vec::from_iter(round.iter().flatten().map(PathBuf::as_path));
        new.retain(|path| !templates.contains_key(path));
        new.sort_unstable();
        new.dedup();
        let mut unreadable = HashMap::new();
        for (&path, loaded) in new
            .iter()
            .zip(pool.map(&new, |path| load(args, settings, path)))
        {
            match loaded {
                Ok(Ok(template)) => drop(templates.insert(path, template)),
                Ok(Err(refusal)) => {
                    writeln!(messages, "note: {}: it scores 0: {refusal}", path.display())?;
                    templates.insert(path, None);
                }
                Err(error) => drop(unreadable.insert(path, error)),
            }
        }
        let scores = pool.map(round, |pair| {
            let [a, b] = pair.each_ref().map(|path| templates.get(&**path)?.as_ref());
            Bozorth3::score(a, b, Engine::embedded())
        });
        for (pair, score) in round.iter().zip(scores) {
            if let Some(error) = pair.iter().find_map(|path| unreadable.remove(&**path)) {
                return Err(error.into());
            }
            if args.threshold.is_some_and(|threshold| score < threshold) {
                continue;
            }
            if settings.has_output {
                writeln!(out, "{}", line(&settings.columns, pair, score)).context("the scores")?;
            }
            if args.quit {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn load(args: &Args, settings: &Settings, path: &Path) -> minutia::Result<Loaded> {
    let options = OpenOptions {
        xyt: Some(match args.m1 {
            Some(_) => XytConvention::M1,
            None => XytConvention::Native,
        }),
        ..OpenOptions::default()
    };
    let minutiae = options.minutiae(path)?.value.rescaled().minutiae;
    Ok(settings.matcher.template(minutiae, Engine::embedded()))
}

fn line(columns: &str, [probe, gallery]: &[PathBuf; 2], score: u32) -> String {
    let column = |letter| match letter {
        's' => score.to_string(),
        'p' => probe.display().to_string(),
        _ => gallery.display().to_string(),
    };
    Vec::from_iter(columns.chars().map(column)).join(" ")
}
