//! Converts the minutiae of any file to NBIS's files or to ISO and ANSI records.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use minutia::files::{
    Conversion, Converted, NoteKind, Noted, PrintFile, Target, Wanted, XytConvention, numbered_name,
};
use minutia::formats::Standard;
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels, is_one_file};
use crate::status::Status;
use crate::{json, output};

/// Converts minutiae to another format, on stdout. An image's are extracted first.
///
/// A record gets a view for each finger of the file. A text holds one finger.
#[derive(clap::Args)]
pub struct Args {
    /// Files of any kind, or folders
    #[arg(value_name = "INPUT", required = true)]
    inputs_to_convert: Vec<PathBuf>,
    /// The format to write
    #[arg(long)]
    to: Format,
    /// Take only this finger of the file, counting from 1
    #[arg(long, value_name = "N")]
    view: Option<usize>,
    /// The position that a record states: 1 to 5 from the right thumb, 6 to 10 from the left, or 13
    /// to 15 for an image of the right slap, the left slap or both thumbs
    #[arg(long, visible_alias = "position", value_name = "N",
          value_parser = RangedU64ValueParser::<u8>::new().range(..=50))]
    finger: Option<u8>,
    /// The impression that a record states: 0 live plain, 1 live rolled, 2 and 3 the same from paper
    #[arg(long, value_name = "N")]
    impression: Option<u8>,
    /// Write text in pixels of 500 dpi, at which it is read, whatever the input's resolution
    #[arg(long)]
    rescale: bool,
    /// Write the files into this folder, and print their names instead
    #[arg(long, value_name = "DIR", required_if_eq("json", "true"))]
    out: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// NBIS xyt, as BOZORTH3 reads it
    Xyt,
    /// MINDTCT's -m1 xyt
    M1,
    /// MINDTCT's .min
    Min,
    /// ISO 19794-2:2005
    Iso,
    /// ISO 19794-2:2011
    Iso2011,
    /// ANSI 378-2004
    Ansi,
    /// ANSI 378-2009
    Ansi2009,
}

impl Format {
    fn target_and_extension(self) -> (Target, &'static str) {
        match self {
            Self::Xyt => (Target::Xyt(XytConvention::Native), "xyt"),
            Self::M1 => (Target::Xyt(XytConvention::M1), "xyt"),
            Self::Min => (Target::Min, "min"),
            Self::Iso => (Target::Record(Standard::Iso2005), "iso"),
            Self::Iso2011 => (Target::Record(Standard::Iso2011), "iso"),
            Self::Ansi => (Target::Record(Standard::Ansi2004), "ansi"),
            Self::Ansi2009 => (Target::Record(Standard::Ansi2009), "ansi"),
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (target, _) = args.to.target_and_extension();
    if args.out.is_none() {
        ensure!(
            is_one_file(&args.inputs_to_convert),
            "several files need --out DIR"
        );
        ensure!(
            !(matches!(target, Target::Record(_)) && std::io::stdout().is_terminal()),
            "a record is binary: send stdout to a file"
        );
    }
    let mut conversion = Conversion::to(target);
    (conversion.view, conversion.rescale) = (args.view, args.rescale);
    (conversion.position, conversion.impression) = (args.finger, args.impression);

    let (options, engine) = (args.inputs.options(), args.models.engine()?);
    let work = |file: &PrintFile| {
        let Noted {
            value: mut all,
            mut notes,
        } = conversion.run(&file.path, &options, &engine)?;
        let value = match &args.out {
            Some(folder) => save(args, folder, file, &all)?.into_bytes(),
            None => {
                let more = NoteKind::FirstViewOnly(all.len()).about(&file.path);
                notes.extend((all.len() > 1).then_some(more));
                all.swap_remove(0).bytes
            }
        };
        Ok(Noted { value, notes })
    };
    let (files, mut batch) = (
        options.find(&args.inputs_to_convert, Wanted::Any),
        args.batch.start(),
    );
    batch.each("converting", files, work, |_, bytes| output::print(bytes))?;
    Ok(batch.finish())
}

/// Writes what `file` gave, and names each result.
fn save(args: &Args, folder: &Path, file: &PrintFile, all: &[Converted]) -> Result<String> {
    let (source, (_, extension)) = (file.path.to_string_lossy(), args.to.target_and_extension());
    let saved = |Converted { number, bytes }: &Converted| {
        let path = output::write_in(folder, file, *number, extension, bytes)?;
        let path = path.to_string_lossy();
        Ok(match args.batch.json {
            true => json::line(json!({ "file": source, "view": number, "output": path })),
            false => output::row([&*numbered_name(&source, *number), &path]),
        })
    };
    all.iter().map(saved).collect()
}
