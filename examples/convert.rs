//! Converts minutiae between NBIS's files and ISO and ANSI records.

mod support;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use minutia::formats::{self, FileKind, MinFile, Record, Standard, View, XytForm};
use minutia::{Minutia, Template};
use support::inputs::{Form, Inputs, Minutiae, note};

/// Converts minutiae to another format, on stdout.
#[derive(Parser)]
struct Args {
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

fn main() -> ExitCode {
    support::exit(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let (kind, bytes) = formats::read_file(&args.input)?;
    let output = convert(args, kind, &bytes).with_context(|| args.input.display().to_string())?;
    ensure!(
        FileKind::of(&output) != Some(FileKind::Record) || !std::io::stdout().is_terminal(),
        "a record is binary: send stdout to a file"
    );
    support::print(output)
}

fn convert(args: &Args, kind: FileKind, bytes: &[u8]) -> Result<Vec<u8>> {
    let Args { input, inputs, .. } = args;
    if kind == FileKind::Record {
        let record = chosen_views(args, bytes)?;
        return match standard(args.to) {
            Some(standard) => encode(input, &record, standard),
            None => text(args.to, inputs.first_view(input, &record)?),
        };
    }
    ensure!(
        args.view.is_none_or(|n| n == 1),
        "only a record has several views"
    );
    let print = match kind {
        FileKind::Stored => stored(args, bytes)?,
        FileKind::Image => bail!("this is an image; the extract example finds its minutiae"),
        _ => inputs.text(kind, bytes)?,
    };
    if print.minutiae.is_empty() {
        note(input, "it holds no minutiae".into());
    }
    if kind == FileKind::Xyt && print.size.is_none() && inputs.from != Some(Form::M1) {
        // Without the height, y can be turned over only back to where it was.
        ensure!(matches!(args.to, Format::Xyt), NEEDS_SIZE);
        let form = XytForm::Native { height: 0 };
        return Ok(formats::write_xyt(&formats::read_xyt(bytes, form)?, form)?.into_bytes());
    }
    // Making the view also shows up a wrong --size, which would shift every y.
    let view = |(width, height)| View::new(&print.minutiae, width, height, print.dpi);
    let view = print.size.map(view).transpose()?;
    match standard(args.to) {
        Some(standard) => encode(
            input,
            &Record::new(vec![view.context(NEEDS_SIZE)?]),
            standard,
        ),
        None => text(args.to, print),
    }
}

const NEEDS_SIZE: &str = "it does not state its image's size: give --size WxH";

fn standard(format: Format) -> Option<Standard> {
    match format {
        Format::Xyt | Format::M1 | Format::Min => None,
        Format::Iso => Some(Standard::Iso2005),
        Format::Iso2011 => Some(Standard::Iso2011),
        Format::Ansi => Some(Standard::Ansi2004),
        Format::Ansi2009 => Some(Standard::Ansi2009),
    }
}

fn chosen_views(args: &Args, bytes: &[u8]) -> Result<Record> {
    let mut record = Record::from_bytes(bytes)?;
    if let Some(n) = args.view {
        let count = record.views.len();
        ensure!(
            (1..=count).contains(&n),
            "there is no view {n}: the record has {count}"
        );
        record.views = vec![record.views.swap_remove(n - 1)];
    }
    if let Some(dpi) = args.inputs.dpi {
        record
            .views
            .iter_mut()
            .try_for_each(|view| view.set_dpi(dpi))?;
    }
    Ok(record)
}

/// A stored template keeps no image size, so without `--size` it is the least that holds it.
fn stored(args: &Args, bytes: &[u8]) -> Result<Minutiae> {
    let template = Template::from_bytes(bytes)?;
    let minutiae = template.minutiae().to_vec();
    let side =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).fold(0.0, f32::max).round() as usize + 1;
    let size = args.inputs.size.or_else(|| {
        let (width, height) = (side(|m| m.x), side(|m| m.y));
        note(
            &args.input,
            format!("no image size, so {width}x{height} is assumed (see --size)"),
        );
        Some((width, height))
    });
    let dpi = args.inputs.dpi.unwrap_or(template.dpi());
    Ok(Minutiae {
        minutiae,
        size,
        dpi,
    })
}

fn encode(input: &Path, record: &Record, standard: Standard) -> Result<Vec<u8>> {
    let encoded = record.encode(standard)?;
    if let count @ 1.. = encoded.dropped_minutiae {
        note(
            input,
            format!("a view holds 255 minutiae, so the {count} of lowest quality were dropped"),
        );
    }
    if let count @ 1.. = encoded.dropped_extensions {
        note(
            input,
            format!("{count} standard extension block(s) could not be carried over"),
        );
    }
    Ok(encoded.bytes)
}

fn text(format: Format, Minutiae { minutiae, size, .. }: Minutiae) -> Result<Vec<u8>> {
    let text = match (format, size) {
        (Format::M1, _) => formats::write_xyt(&minutiae, XytForm::M1),
        (Format::Xyt, Some((_, height))) => {
            formats::write_xyt(&minutiae, XytForm::Native { height })
        }
        (_, Some((width, height))) => MinFile {
            width,
            height,
            minutiae,
        }
        .to_text(),
        (_, None) => bail!(NEEDS_SIZE),
    };
    Ok(text?.into_bytes())
}
