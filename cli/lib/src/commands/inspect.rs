//! Says where an image's fingers are, and what is wrong with them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use minutia::capture::{Bounds, FoundFinger};

use crate::inputs::{Inputs, OwnModels};
use crate::output::{self, Stdout};
use crate::status::Status;

/// Prints a line for each finger: the file, its position or 0, x, y, width, height, its quality, and
/// what is wrong with it or "ok", separated by tabs.
///
/// An image with no finger to go by gets only the reason, on stderr.
#[derive(clap::Args)]
pub struct Args {
    /// Images of one finger, of a slap, or of a card
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
}

pub fn run(args: &Args) -> Result<Status> {
    let (engine, mut left_out) = (args.models.engine()?, 0);
    for path in &args.files {
        let fingers = |image| engine.fingers(&image).map_err(|error| error.in_file(path));
        match args.inputs.image(path).and_then(fingers) {
            Ok(fingers) => fingers.iter().try_for_each(|finger| report(path, finger))?,
            Err(error) => {
                output::error(&error.into());
                left_out += 1;
            }
        }
    }
    Ok(match left_out {
        0 => Status::Done,
        all if all == args.files.len() => Status::NotDone,
        _ => Status::FilesLeftOut,
    })
}

fn report(path: &Path, finger: &FoundFinger) -> Result<()> {
    let Bounds {
        x,
        y,
        width,
        height,
    } = finger.bounds;
    let faults = Vec::from_iter(finger.faults.iter().map(ToString::to_string)).join(", ");
    let verdict = if faults.is_empty() { "ok" } else { &faults };
    let file = super::identify::field(&path.to_string_lossy());
    writeln!(
        Stdout,
        "{file}\t0\t{x}\t{y}\t{width}\t{height}\t{:.2}\t{verdict}",
        finger.quality
    )
}
