//! Searches a registry, a gallery or a folder of prints.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use minutia::Engine;
use minutia::files::{FileFinger, PrintFile, Wanted};
use minutia::matching::{Hit, SearchOptions};
use minutia::registry::{Impression, PersonScore};
use serde_json::json;

use crate::batch::{Batch, BatchArgs};
use crate::galleries::{self, Names};
use crate::inputs::{Inputs, OwnModels};
use crate::json;
use crate::output::{self, Stdout, cell};
use crate::registries::{KeyArg, PositionArg, Reading, is_registry};
use crate::status::Status;
use crate::thresholds::ThresholdArgs;

/// Searches a registry of people, or a folder of prints, for each probe.
///
/// Prints a line for each hit, the best first: the probe, the person or enrolled print, and the
/// score, separated by tabs. A probe with no hit gets one line that ends in "no-match". In a
/// registry the fingers of a file are one probe; otherwise each is a print, named FILE#N.
#[derive(clap::Args)]
pub struct Args {
    /// A registry; a folder of images, xyt or .min files, records, transactions or stored templates;
    /// one such file; or a saved gallery, whose prints go by their ids
    gallery: PathBuf,
    /// The prints to search for, of any of those kinds, or folders
    #[arg(required_unless_present = "save")]
    probes: Vec<PathBuf>,
    /// The most hits for one probe
    #[arg(short = 'k', long, value_name = "K", default_value_t = 10)]
    count: usize,
    #[command(flatten)]
    threshold: ThresholdArgs,
    /// Search a registry for all the probes as one person's fingers, under the first one's name
    #[arg(long)]
    together: bool,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    key: KeyArg,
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
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut options = SearchOptions {
        count: args.count,
        threshold: args.threshold.threshold(),
        ..SearchOptions::default()
    };
    options.check()?;
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    if is_registry(&args.gallery) {
        return among_people(args, options, engine, batch);
    }
    let is_for_people = args.together || args.position.finger.is_some() || args.key.is_given();
    ensure!(
        !is_for_people,
        "{}: --together, --finger and --key need a registry",
        args.gallery.display()
    );
    // First, so that a bad probe does not wait for the enrolment.
    let probes = probes(args, &engine, &mut batch)?;

    let (gallery, names) = galleries::open(&args.gallery, &args.inputs, engine, &mut batch)?;
    if let Some(path) = &args.save {
        gallery.save(path)?;
        for (id, name) in &names.0 {
            match args.batch.json {
                true => output::print(json::line(json!({ "id": id, "name": name })))?,
                false => writeln!(Stdout, "{id}\t{}", cell(name))?,
            }
        }
    }
    // Several probes share the threads out; one alone has them all.
    if probes.len() == 1 {
        options.threads = batch.threads();
    }
    let search = |probe: &(PathBuf, FileFinger)| gallery.search(&probe.1.template, &options);
    let found = batch.pool(probes.len())?.map(&probes, search);
    for (probe, hits) in probes.iter().zip(found) {
        output::print(report(args, probe, &hits?, &names))?;
    }
    Ok(batch.finish())
}

fn probes(args: &Args, engine: &Engine, batch: &mut Batch) -> Result<Vec<(PathBuf, FileFinger)>> {
    let (files, mut probes) = (
        args.inputs.options().find(&args.probes, Wanted::Any),
        Vec::new(),
    );
    let work = |file: &PrintFile| Ok(galleries::fingers(&args.inputs, engine, file)?);
    batch.each("reading", files, work, |file, fingers| {
        for mut finger in fingers {
            if args.minutiae_only {
                finger.template = finger.template.without_texture();
            }
            probes.push((file.path.clone(), finger));
        }
        Ok(())
    })?;
    Ok(probes)
}

fn among_people(
    args: &Args,
    mut options: SearchOptions,
    engine: Engine,
    mut batch: Batch,
) -> Result<Status> {
    ensure!(args.save.is_none(), "--save takes prints, not a registry");
    let registry = args.key.open(&args.gallery, engine)?;
    let reading = Reading {
        inputs: &args.inputs,
        position: args.position.finger,
        engine: registry.engine(),
    };
    let mut probes = reading.all(&args.probes, &mut batch)?;
    if args.together {
        let all = probes
            .iter_mut()
            .flat_map(|probe| std::mem::take(&mut probe.1))
            .collect();
        probes = vec![(probes.swap_remove(0).0, all)];
    }
    if args.minutiae_only {
        probes
            .iter_mut()
            .flat_map(|probe| &mut probe.1)
            .for_each(Impression::drop_texture);
    }
    if probes.len() == 1 {
        options.threads = batch.threads();
    }
    let found = batch
        .pool(probes.len())?
        .map(&probes, |probe| registry.identify(&probe.1, &options));
    for ((path, _), hits) in probes.iter().zip(found) {
        let (file, hits) = (path.to_string_lossy(), hits?);
        let object =
            |hit: &PersonScore| json!({ "person": hit.person, "score": json::number(hit.score) });
        output::print(match args.batch.json {
            true => {
                json::line(json!({ "file": file, "hits": Vec::from_iter(hits.iter().map(object)) }))
            }
            false => lines(&file, hits.into_iter().map(|hit| (hit.person, hit.score))),
        })?;
    }
    Ok(batch.finish())
}

fn report(
    args: &Args,
    (path, probe): &(PathBuf, FileFinger),
    hits: &[Hit],
    names: &Names,
) -> String {
    if args.batch.json {
        let object = |hit: &Hit| json!({ "id": hit.id, "name": names.of(hit.id), "score": json::number(hit.score) });
        let fields = json!({ "hits": Vec::from_iter(hits.iter().map(object)) });
        return json::line(json::finger(path, probe, fields));
    }
    let named = hits.iter().map(|hit| (names.of(hit.id), hit.score));
    lines(&probe.name(&path.to_string_lossy()), named)
}

fn lines(probe: &str, hits: impl ExactSizeIterator<Item = (String, f32)>) -> String {
    let probe = cell(probe);
    match hits.len() {
        0 => format!("{probe}\tno-match\n"),
        _ => hits
            .map(|(name, score)| format!("{probe}\t{}\t{score:.2}\n", cell(&name)))
            .collect(),
    }
}
