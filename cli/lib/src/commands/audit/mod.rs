//! What a sensor's or a program's processing did to a print.

mod finding;
mod processed;
mod unconfirmed;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::evaluate::{Audit, Fidelity, confirm};
use minutia::extract::Extractor;
use minutia::files::{Noted, PrintFile, Wanted};
use minutia::{Image, Template};
use minutia_nbis::NamedPipeline;

use self::finding::Finding;
use crate::batch::{Batch, BatchArgs};
use crate::inputs::Inputs;
use crate::json;
use crate::output::{self, cell, short_name};
use crate::status::Status;

/// Shows the spatial processing between a raw image and its processed copy, and the minutiae that
/// it added, removed or changed. A tone curve and a global geometric correction are allowed.
#[derive(clap::Args)]
pub struct Args {
    /// The image as captured, or a folder of them; with --others, the processed image whose raw one is lacking
    raw: PathBuf,
    /// The same capture after processing, or a folder of them under the same names
    #[arg(required_unless_present = "others", conflicts_with = "others")]
    processed: Option<PathBuf>,
    /// Lists the confident minutiae that these impressions of the finger do not confirm
    #[arg(long, value_name = "IMAGE", num_args = 1..)]
    others: Vec<PathBuf>,
    /// With --others, the least quality of a confident minutia
    #[arg(long, value_name = "Q", default_value_t = 0.5)]
    confident: f32,
    /// The pipeline whose extractor finds the minutiae
    #[arg(long, value_name = "P", default_value = "builtin")]
    pipeline: NamedPipeline,
    /// Draws the result, as a .png or .svg file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Writes the adjustment map as a PNG file, from black (as captured) to white (replaced)
    #[arg(long, value_name = "FILE", conflicts_with = "others")]
    map: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    ensure!(
        !args.raw.is_dir()
            || (args.picture.is_none() && args.map.is_none() && args.others.is_empty()),
        "--picture, --map and --others take one image"
    );
    let mut batch = args.batch.start();
    match &args.processed {
        Some(processed) => {
            let pairs = (args.inputs.options()).find_pairs(&args.raw, processed, Wanted::Images);
            let work = |pair: &_| against_raw(args, pair);
            batch.each("auditing", pairs, work, |[_, file], finding| {
                show(args, &file.path, finding)
            })?;
        }
        None => show(args, &args.raw, against_others(args, &mut batch)?)?,
    }
    Ok(batch.finish())
}

fn show(args: &Args, path: &Path, mut finding: Finding) -> Result<()> {
    let name = path.to_string_lossy();
    finding.object["file"] = (*name).into();
    output::print(match args.raw.is_dir() {
        _ if args.batch.json => json::line(finding.object),
        true => format!("{}\n{}\n", cell(&name), finding.text),
        false => finding.text,
    })?;
    if let Some((picture, path)) = finding.picture.zip(args.picture.as_ref()) {
        picture.save(path)?;
    }
    Ok(())
}

/// One that is too large is refused before the next is read.
fn open(args: &Args, path: &Path) -> minutia::Result<Noted<Image>> {
    let image = args.inputs.options().image(path)?;
    Audit::check_size(&image.value, image.value.dpi()).map_err(|error| error.in_file(path))?;
    Ok(image)
}

fn against_raw(args: &Args, files: &[PrintFile; 2]) -> Result<Noted<Finding>> {
    let mut notes = Vec::new();
    let raw = open(args, &files[0].path)?.noting(&mut notes);
    let processed = open(args, &files[1].path)?.noting(&mut notes);
    let both = || {
        format!(
            "{} and {}",
            files[0].path.display(),
            files[1].path.display()
        )
    };
    let audit = Audit::new(&raw, &processed).with_context(both)?;
    let as_stored = Fidelity::between(&raw, &processed).ok();
    if let Some(path) = &args.map {
        audit.map.to_image().save_png(path)?;
    }
    let minutiae = audit.minutiae(&args.pipeline.build()).with_context(both)?;
    let value = processed::finding(&audit, as_stored, &minutiae, args.picture.is_some())?;
    Ok(Noted { value, notes })
}

fn against_others(args: &Args, batch: &mut Batch) -> Result<Finding> {
    ensure!(
        (0.0..=1.0).contains(&args.confident),
        "--confident must be from 0 to 1"
    );
    let pipeline = args.pipeline.build();
    let template = |path: &Path, image: &Image| -> Result<Template> {
        let features = pipeline.extract(image);
        let template = features
            .and_then(|features| Template::from_minutiae_and_image(features.as_ref(), image));
        Ok(template.map_err(|error| error.in_file(path))?)
    };
    let image = batch.noted(open(args, &args.raw)?);
    let print = template(&args.raw, &image)?;
    let work = |file: &PrintFile| {
        let Noted {
            value: other,
            notes,
        } = open(args, &file.path)?;
        // A pattern such as 101_*.png takes in the print itself, which would confirm everything.
        let value = (other != image)
            .then(|| template(&file.path, &other))
            .transpose()?;
        Ok(Noted { value, notes })
    };
    let (files, mut others) = (
        args.inputs.options().find(&args.others, Wanted::Images),
        Vec::new(),
    );
    batch.each("extracting", files, work, |_, other| {
        others.extend(other);
        Ok(())
    })?;
    let all = confirm(&print, &others).map_err(|error| error.in_file(&args.raw))?;
    unconfirmed::finding(&short_name(&args.raw), &image, all, args.confident)
}
