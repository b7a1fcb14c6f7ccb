//! NBIS's `mindtct`, on the built-in extractor.

use std::path::PathBuf;

use anyhow::Result;
use minutia::files::{MinutiaList, Noted, OpenOptions};
use minutia::formats::{self, XytForm};
use minutia::{Engine, drop_in};

use crate::output;

/// Writes ROOT.xyt and ROOT.min, as NBIS's mindtct does, with the built-in extractor.
///
/// The maps (.dm, .hcm, .lcm, .lfm, .qm), the binary image (.brw) and the transaction (.mdt) are not
/// written. An image with no usable finger gives no minutiae. The exit status is 0, or 1 for an error.
#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// Accepted: the contrast is always evened out
    #[arg(short = 'b')]
    boost: bool,
    /// With -m1, the xyt file follows ANSI INCITS 378
    #[arg(short = 'm', value_name = "1", value_parser = ["1"], hide_possible_values = true)]
    m1: Option<String>,
    /// The print; of a transaction, its first finger image
    image: PathBuf,
    /// The start of the names of the files to write
    root: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let Noted {
        value: image,
        mut notes,
    } = OpenOptions::default().image(&args.image)?;
    let (dpi, height) = (image.dpi(), image.height());
    let (min, refusal) = drop_in::mindtct(image, Engine::embedded());
    let form = match args.m1 {
        Some(_) => XytForm::M1,
        None => XytForm::Native { height },
    };
    for (extension, text) in [
        (".xyt", formats::write_xyt(&min.minutiae, form)?),
        (".min", min.to_text()?),
    ] {
        let mut path = args.root.clone().into_os_string();
        path.push(extension);
        output::write(path.as_ref(), text)?;
    }
    let list = MinutiaList {
        minutiae: min.minutiae,
        size: None,
        dpi,
    };
    notes.extend(list.resolution_note(&args.image));
    // Without the other commands' hints, whose options this one lacks.
    notes
        .iter()
        .for_each(|note| output::note(&note.path, &note.kind));
    if let Some(refusal) = refusal {
        output::note(
            &args.image,
            format_args!("no minutiae are written: {refusal}"),
        );
    }
    Ok(())
}
