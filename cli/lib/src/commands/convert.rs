//! Converts minutiae between NBIS's files and ISO and ANSI records.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use minutia::files::{self, Target, XytConvention};
use minutia::formats::Standard;

use crate::inputs::Inputs;
use crate::output::{self, noted};

/// Converts minutiae to another format, on stdout.
#[derive(clap::Args)]
pub struct Args {
    /// An xyt or .min file, an ISO or ANSI record, or a stored template
    input: PathBuf,
    /// The format to write
    #[arg(long)]
    to: Format,
    /// Take only this view of a record, counting from 1
    #[arg(long, value_name = "N")]
    view: Option<usize>,
    #[command(flatten)]
    inputs: Inputs,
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

pub fn run(args: &Args) -> Result<()> {
    let target = match args.to {
        Format::Xyt => Target::Xyt(XytConvention::Native),
        Format::M1 => Target::Xyt(XytConvention::M1),
        Format::Min => Target::Min,
        Format::Iso => Target::Record(Standard::Iso2005),
        Format::Iso2011 => Target::Record(Standard::Iso2011),
        Format::Ansi => Target::Record(Standard::Ansi2004),
        Format::Ansi2009 => Target::Record(Standard::Ansi2009),
    };
    let options = args.inputs.options();
    let converted = noted(files::convert(&args.input, target, args.view, &options)?);
    ensure!(
        !(matches!(target, Target::Record(_)) && std::io::stdout().is_terminal()),
        "a record is binary: send stdout to a file"
    );
    output::print(converted)
}
