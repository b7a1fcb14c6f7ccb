//! Says where an image's fingers are, and what is wrong with them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use minutia::Engine;
use minutia::capture::Bounds;
use minutia::evaluate::Picture;
use minutia::files::{Located, NoteKind, Noted, PrintFile, Wanted};
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels, is_one_file};
use crate::status::Status;
use crate::{json, output};

/// Prints a line for each finger: the file, its position or 0, x, y, width, height, its quality, and
/// what is wrong with it or "ok", separated by tabs.
///
/// An image with no finger to go by gets only the reason, on stderr.
#[derive(clap::Args)]
pub struct Args {
    /// Images of one finger, of a slap, or of a card; containers of them; or folders
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Draw the fingers that were found and what was left out, as .png or .svg
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    ensure!(
        args.picture.is_none() || is_one_file(&args.files),
        "--picture takes one file"
    );
    let (engine, mut batch) = (args.models.engine()?, args.batch.start());
    let files = args.inputs.options().find(&args.files, Wanted::Images);
    let work = |file: &PrintFile| inspect(args, &engine, &file.path);
    batch.each("inspecting", files, work, |_, text| output::print(text))?;
    Ok(batch.finish())
}

fn inspect(args: &Args, engine: &Engine, path: &Path) -> Result<Noted<String>> {
    let Noted {
        value: images,
        mut notes,
    } = args.inputs.options().inspect(path, engine)?;
    if let Some(file) = &args.picture {
        let mut picture = Picture::new();
        picture.add_inspected(&output::short_name(path), &images, engine);
        picture.save(file)?;
    }
    let (mut text, mut refusals) = (String::new(), Vec::new());
    for (number, image) in (1..).zip(images) {
        match image.fingers {
            Ok(fingers) => text.extend(fingers.iter().map(|f| line(args, path, number, f))),
            Err(refusal) => refusals.push((number, refusal)),
        }
    }
    if text.is_empty() {
        return Err(refusals.swap_remove(0).1.in_file(path).into());
    }
    notes.extend(refusals.into_iter().map(|(number, refusal)| {
        let kind = NoteKind::PrintLeftOut {
            number,
            reason: refusal.to_string(),
            is_unreadable: false,
        };
        kind.about(path)
    }));
    Ok(Noted { value: text, notes })
}

/// Of a finger in the file's image number `image`.
fn line(args: &Args, path: &Path, image: usize, Located { label, found, .. }: &Located) -> String {
    let Bounds {
        x,
        y,
        width,
        height,
    } = found.bounds;
    let (file, position) = (path.to_string_lossy(), label.position);
    let faults = Vec::from_iter(found.faults.iter().map(ToString::to_string));
    if args.batch.json {
        return json::line(json!({
            "file": file,
            "image": image,
            "position": position,
            "x": x,
            "y": y,
            "width": width,
            "height": height,
            "quality": json::number(found.quality),
            "faults": faults,
        }));
    }
    let verdict = if faults.is_empty() {
        "ok".into()
    } else {
        faults.join(", ")
    };
    let (file, quality) = (output::cell(&file), found.quality);
    format!("{file}\t{position}\t{x}\t{y}\t{width}\t{height}\t{quality:.2}\t{verdict}\n")
}
