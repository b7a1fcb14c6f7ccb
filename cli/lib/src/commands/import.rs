//! Enrols many people in one transaction.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use minutia::files::{PrintFile, Wanted};
use minutia::registry::{Import, Impression, Naming};
use minutia::{Engine, Gallery};
use serde_json::json;

use super::enrol::Checks;
use crate::batch::{Batch, BatchArgs};
use crate::inputs::{Inputs, OwnModels};
use crate::progress::{counting_bar, with_spinner};
use crate::registries::{KeyArg, Reading};
use crate::status::Status;
use crate::{json, output};

/// Enrols many people in one transaction, with the checks of `enrol`.
///
/// A file is of the person that its subfolder names, as ann/1.png, or with no subfolder that its own
/// name does, as ann.iso. A saved gallery's templates are people named by their ids. What is refused
/// is left out, as is an id that the registry or another source has already. At the end it prints
/// a line for each file that went in: the person, and the file.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file, which is made if there is none
    registry: PathBuf,
    /// Folders, files of any kind, or saved galleries
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// Take the person from a file's name up to its last underscore, as ann_1.png
    #[arg(long)]
    by_prefix: bool,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    key: KeyArg,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

/// An import, and what has become of its files.
struct Run<'a> {
    args: &'a Args,
    engine: &'a Engine,
    import: Import<'a>,
    /// Held back until it is true.
    report: String,
    refused: usize,
}

pub fn run(args: &Args) -> Result<Status> {
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    let options = args.checks.options(batch.threads())?;
    let (mut galleries, mut files) = (Vec::new(), Vec::new());
    for source in &args.sources {
        if Gallery::is_saved_at(source) {
            galleries.push((source, Gallery::open_with(source, engine.clone())?));
        } else {
            let found = args
                .inputs
                .options()
                .find(&[source], Wanted::Any)
                .into_iter();
            files.extend(found.map(|file| Ok((&**source, file?))));
        }
    }
    let registry = args.key.open_or_create(&args.registry, engine.clone())?;
    let import = with_spinner("loading", || registry.import(&options))?;
    let mut run = Run {
        args,
        engine: &engine,
        import,
        report: String::new(),
        refused: 0,
    };
    run.files(files, &mut batch)?;
    batch.leave_out(run.refused);
    for (path, gallery) in galleries {
        run.gallery(path, &gallery)?;
    }
    ensure!(
        run.refused == 0 || !run.report.is_empty(),
        "nothing could be imported"
    );
    with_spinner("saving", || run.import.commit())?;
    output::print(run.report)?;
    Ok(match batch.finish() {
        Status::Done if run.refused > 0 => Status::FilesLeftOut,
        status => status,
    })
}

impl Run<'_> {
    fn files(
        &mut self,
        files: Vec<minutia::Result<(&Path, PrintFile)>>,
        batch: &mut Batch,
    ) -> Result<()> {
        let naming = if self.args.by_prefix {
            Naming::ByPrefix
        } else {
            Naming::ByFolder
        };
        let reading = Reading {
            inputs: &self.args.inputs,
            position: None,
            engine: self.engine,
        };
        let read = |(_, file): &(&Path, PrintFile)| Ok(reading.file(file)?);
        let mut brought = HashSet::new();
        batch.each("importing", files, read, |(source, file), impressions| {
            // Files that are named one by one belong together if they lie together.
            let folder = source
                .parent()
                .filter(|_| *source == file.path)
                .unwrap_or(source);
            let origin = (naming.person(source, &file.path), folder.to_owned());
            match self.enrol(
                (&origin.0, brought.contains(&origin)),
                &file.path,
                impressions,
            )? {
                Some(refusal) => output::error(&refusal),
                None => drop(brought.insert(origin)),
            }
            Ok(())
        })
    }

    fn gallery(&mut self, path: &Path, gallery: &Gallery) -> Result<()> {
        let bar = counting_bar("importing", gallery.len());
        for id in gallery.ids() {
            let impression =
                Impression::in_gallery(gallery, id).map_err(|error| error.in_file(path))?;
            if let Some(refusal) = self.enrol((&id.to_string(), false), path, vec![impression])? {
                bar.suspend(|| output::error(&refusal));
            }
            bar.inc(1);
        }
        Ok(())
    }

    /// Gives the refusal, if there is one. Two sources may well use one id for two people, so only
    /// the source that brought a person may add to them.
    fn enrol(
        &mut self,
        (person, is_own): (&str, bool),
        path: &Path,
        impressions: Vec<Impression>,
    ) -> Result<Option<anyhow::Error>> {
        let file = path.to_string_lossy();
        let outcome = match !is_own && self.import.contains(person)? {
            true => Err(anyhow!("that id is taken; to add to a person, use `enrol`")),
            false => self.import.enrol(person, impressions)?.map_err(Into::into),
        };
        if let Err(refusal) = outcome {
            self.refused += 1;
            return Ok(Some(
                refusal.context(format!("{file}: not enrolled as {person:?}")),
            ));
        }
        self.report += &match self.args.batch.json {
            true => json::line(json!({ "person": person, "file": file })),
            false => output::row([person, &file]),
        };
        Ok(None)
    }
}
