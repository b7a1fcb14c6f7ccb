//! Writes a registry's people as files.

use std::path::PathBuf;

use anyhow::Result;
use minutia::files::Noted;
use minutia::formats::Standard;
use minutia::registry::ExportFormat;
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::OwnModels;
use crate::registries::KeyArg;
use crate::status::Status;
use crate::{json, output};

/// Writes people's templates or records into a folder, as `import` takes them.
///
/// Prints a line for each file: the person, and the file. The files are not sealed, only you can
/// read them, and none is overwritten.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's file
    registry: PathBuf,
    /// Where the files go
    folder: PathBuf,
    /// Only these people
    #[arg(value_name = "PERSON")]
    people: Vec<String>,
    /// The format to write
    #[arg(long, default_value = "template")]
    to: Format,
    #[command(flatten)]
    key: KeyArg,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A subfolder of stored templates, which keep the ridge texture but not the positions
    Template,
    /// ISO 19794-2:2005
    Iso,
    /// ISO 19794-2:2011
    Iso2011,
    /// ANSI 378-2004
    Ansi,
    /// ANSI 378-2009
    Ansi2009,
}

pub fn run(args: &Args) -> Result<Status> {
    let format = match args.to {
        Format::Template => ExportFormat::Templates,
        Format::Iso => ExportFormat::Record(Standard::Iso2005),
        Format::Iso2011 => ExportFormat::Record(Standard::Iso2011),
        Format::Ansi => ExportFormat::Record(Standard::Ansi2004),
        Format::Ansi2009 => ExportFormat::Record(Standard::Ansi2009),
    };
    let (registry, mut batch) = (
        args.key.open(&args.registry, args.models.engine()?)?,
        args.batch.start(),
    );
    let people = match args.people.is_empty() {
        true => Vec::from_iter(registry.list()?.into_iter().map(|person| Ok(person.id))),
        false => Vec::from_iter(args.people.iter().cloned().map(Ok)),
    };
    let write = |id: &String| {
        let value = registry
            .get(id)?
            .export(&args.folder, format, registry.engine())?;
        Ok(Noted {
            value,
            notes: Vec::new(),
        })
    };
    batch.each("exporting", people, write, |person, paths| {
        let line = |path: &PathBuf| match args.batch.json {
            true => json::line(json!({ "person": person, "file": path.to_string_lossy() })),
            false => output::row([person, &path.to_string_lossy()]),
        };
        output::print(String::from_iter(paths.iter().map(line)))
    })?;
    Ok(batch.finish())
}
