//! Finds the minutiae of prints with the built-in extractor.

use std::path::PathBuf;

use anyhow::Result;
use minutia::Engine;
use minutia::files::{FileFinger, Noted, PrintFile, Wanted};
use minutia::formats::{self, XytForm};
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels, is_one_file};
use crate::status::Status;
use crate::{json, output};

/// Prints the minutiae as NBIS xyt, best first, with their probability as their quality.
///
/// For several fingers or files, each row starts with its finger's name, and tabs part the columns.
#[derive(clap::Args)]
pub struct Args {
    /// Images, containers of them, or folders
    #[arg(value_name = "IMAGE", required = true)]
    images: Vec<PathBuf>,
    /// Also store its template, which `compare` reads; for several fingers or files, a folder
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Write an xyt file for each finger into this folder, and print their names instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Give positions in pixels of 500 dpi, at which xyt is read, whatever the image's resolution
    #[arg(long)]
    rescale: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    let files = args.inputs.options().find(&args.images, Wanted::Images);
    let is_one_file = is_one_file(&args.images);
    let work = |file: &PrintFile| extract(args, &engine, file, is_one_file);
    batch.each("extracting", files, work, |_, text| output::print(text))?;
    Ok(batch.finish())
}

fn extract(
    args: &Args,
    engine: &Engine,
    file: &PrintFile,
    is_one_file: bool,
) -> Result<Noted<String>> {
    let Noted {
        value: fingers,
        mut notes,
    } = (args.inputs.options()).fingers(&file.path, Wanted::Images, engine)?;
    let is_alone = is_one_file && fingers.len() == 1;
    let mut text = String::new();
    for finger in &fingers {
        let list = if args.rescale {
            finger.list().rescaled()
        } else {
            finger.list()
        };
        let (width, height) = list.size.unwrap_or_default();
        let xyt = formats::write_xyt(&list.minutiae, XytForm::Native { height })?;
        let lost = list
            .resolution_note(&file.path)
            .filter(|note| !notes.contains(note));
        notes.extend(lost.filter(|_| args.out.is_some() || !args.batch.json));

        store_template(args, file, finger, is_alone)?;
        let save = |folder: &PathBuf| output::write_in(folder, file, finger.number, "xyt", &xyt);
        let written = args.out.as_ref().map(save).transpose()?;
        let name = finger.name(&file.path.to_string_lossy());
        text += &match written {
            _ if args.batch.json => {
                let fields = json!({
                    "width": width,
                    "height": height,
                    "dpi": list.dpi,
                    "quality": json::number(engine.quality(&finger.template)),
                    "minutiae": json::minutiae(&list.minutiae),
                });
                json::line(json::finger(&file.path, finger, fields))
            }
            Some(path) => output::row([&*name, &path.to_string_lossy()]),
            None if is_alone => xyt,
            None => output::named_rows(&name, &xyt),
        };
    }
    Ok(Noted { value: text, notes })
}

fn store_template(
    args: &Args,
    file: &PrintFile,
    finger: &FileFinger,
    is_alone: bool,
) -> Result<()> {
    let bytes = || finger.template.to_bytes();
    match &args.template {
        Some(path) if is_alone && !path.is_dir() => output::write(path, bytes()),
        Some(folder) => {
            output::write_in(folder, file, finger.number, "template", bytes()).map(drop)
        }
        None => Ok(()),
    }
}
