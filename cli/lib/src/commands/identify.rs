//! Enrols a folder of prints, and searches it for others.

use std::path::PathBuf;

use anyhow::Result;
use minutia::files::{FileFinger, Noted, PrintFile, Wanted};
use minutia::formats::FileKind;
use minutia::matching::{Hit, SearchOptions, Threshold};
use minutia::{Engine, Error, Gallery};
use serde_json::json;

use crate::batch::{Batch, BatchArgs};
use crate::inputs::{Inputs, OwnModels};
use crate::json;
use crate::output::{self, Stdout, cell};
use crate::status::Status;

/// Searches a folder of prints for each probe.
///
/// Prints a line for each hit, the best first: the probe, the enrolled print and the score,
/// separated by tabs. A probe with no hit gets one line that ends in "no-match". Each finger of a
/// file is a print of its own, named FILE#N.
#[derive(clap::Args)]
pub struct Args {
    /// A folder of images, xyt or .min files, records, transactions or stored templates; one such
    /// file; or a saved gallery, whose prints go by their ids
    gallery: PathBuf,
    /// The prints to search for, of any of those kinds, or folders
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

/// Each enrolled print's id and name, in the order of the ids.
type Names = Vec<(u64, String)>;

pub fn run(args: &Args) -> Result<Status> {
    let rate = Threshold::FalseIdentificationRate(args.fpir);
    let mut options = SearchOptions {
        count: args.count,
        threshold: args.min_score.map_or(rate, Threshold::Score),
        ..SearchOptions::default()
    };
    options.check()?;
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    // First, so that a bad probe does not wait for the enrolment.
    let probes = probes(args, &engine, &mut batch)?;

    let is_prints = args.gallery.is_file()
        && FileKind::of_file(&args.gallery).is_ok_and(|kind| kind != FileKind::Stored);
    let (gallery, names) = match args.gallery.is_dir() || is_prints {
        true => enrol(args, engine, &mut batch)?,
        false => (Gallery::open_with(&args.gallery, engine)?, Vec::new()),
    };
    if let Some(path) = &args.save {
        gallery.save(path)?;
        for (id, name) in &names {
            match args.batch.json {
                true => output::print(json::line(json!({ "id": id, "name": name })))?,
                false => writeln!(Stdout, "{id}\t{}", cell(name))?,
            }
        }
    }
    // Several probes share the threads out; one alone has them all.
    if probes.len() == 1 {
        options.threads = batch.pool(gallery.len())?.threads();
    }
    let search = |probe: &(PathBuf, FileFinger)| gallery.search(&probe.1.template, &options);
    let found = batch.pool(probes.len())?.map(&probes, search);
    for (probe, hits) in probes.iter().zip(found) {
        output::print(report(args, probe, &hits?, &names))?;
    }
    Ok(batch.finish())
}

/// A file's fingers, without the images, which a large folder would fill the memory with.
fn open(args: &Args, engine: &Engine, file: &PrintFile) -> minutia::Result<Noted<Vec<FileFinger>>> {
    let mut opened = (args.inputs.options()).fingers(&file.path, Wanted::Any, engine)?;
    opened
        .value
        .iter_mut()
        .for_each(|finger| finger.image = None);
    Ok(opened)
}

fn probes(args: &Args, engine: &Engine, batch: &mut Batch) -> Result<Vec<(PathBuf, FileFinger)>> {
    let (files, mut probes) = (
        args.inputs.options().find(&args.probes, Wanted::Any),
        Vec::new(),
    );
    let work = |file: &PrintFile| Ok(open(args, engine, file)?);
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

/// A file that is left out keeps its id, so that the others' do not depend on it.
fn enrol(args: &Args, engine: Engine, batch: &mut Batch) -> Result<(Gallery, Names)> {
    let files = args.inputs.options().find(&[&args.gallery], Wanted::Any);
    let files = (0..).zip(files).map(|(place, file)| Ok((place, file?)));
    let work = |(_, file): &(u64, PrintFile)| {
        open(args, &engine, file).map_err(|error| match error {
            Error::InFile { path, cause } => {
                anyhow::Error::new(*cause).context(format!("{}: not enrolled", path.display()))
            }
            other => other.into(),
        })
    };
    let (mut gallery, mut names) = (Gallery::with_engine(engine.clone()), Names::new());
    let mut further_fingers = 0;
    batch.each(
        "enrolling",
        files.collect(),
        work,
        |(place, file), fingers| {
            for (id, finger) in (place + further_fingers..).zip(&fingers) {
                gallery.add(id, &finger.template)?;
                names.push((id, finger.name(&file.name)));
            }
            further_fingers += fingers.len() as u64 - 1;
            Ok(())
        },
    )?;
    Ok((gallery, names))
}

fn report(
    args: &Args,
    (path, probe): &(PathBuf, FileFinger),
    hits: &[Hit],
    names: &Names,
) -> String {
    let name = |hit: &Hit| match names.binary_search_by_key(&hit.id, |entry| entry.0) {
        Ok(place) => names[place].1.clone(),
        Err(_) => hit.id.to_string(),
    };
    if args.batch.json {
        let object = |hit: &Hit| json!({ "id": hit.id, "name": name(hit), "score": json::number(hit.score) });
        let fields = json!({ "hits": Vec::from_iter(hits.iter().map(object)) });
        return json::line(json::finger(path, probe, fields));
    }
    let probe = cell(&probe.name(&path.to_string_lossy()));
    let line = |hit: &Hit| format!("{probe}\t{}\t{:.2}\n", cell(&name(hit)), hit.score);
    match hits {
        [] => format!("{probe}\tno-match\n"),
        _ => hits.iter().map(line).collect(),
    }
}
