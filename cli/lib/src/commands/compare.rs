//! Compares prints and says whether they are of one finger.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::Engine;
use minutia::evaluate::Picture;
use minutia::files::{BestPair, FileFinger, FileSample, Noted, PrintFile, Wanted};
use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{Inputs, OwnModels, is_one_file};
use crate::status::Status;
use crate::thresholds::{DEFAULT_FMR, parse_rate};
use crate::{json, output};

/// Prints the score, the decision, the rotation in degrees and the number of paired minutiae.
///
/// A score of 40 means that 1 in 10,000 pairs of different fingers does as well. Where a file holds
/// several fingers the best pair counts, and its numbers follow. For several files there is a line
/// for each pair, which starts with both names, and tabs part the columns.
#[derive(clap::Args)]
pub struct Args {
    /// An image, a stored template, an xyt or .min file, a record, a transaction, or a folder
    a: PathBuf,
    /// The prints to compare it with, of any of those kinds
    #[arg(required = true)]
    b: Vec<PathBuf>,
    /// How often different fingers may be taken for a match
    #[arg(long, value_name = "RATE", default_value_t = DEFAULT_FMR, value_parser = parse_rate)]
    fmr: f64,
    /// Leave the ridge texture out
    #[arg(long)]
    minutiae_only: bool,
    /// Give a named line for every pair of fingers, not only for the best of two files
    #[arg(long)]
    each: bool,
    /// Draw both prints aligned, with their overlap and the paired and unpaired minutiae, as .png or
    /// .svg
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    models: OwnModels,
    #[command(flatten)]
    batch: BatchArgs,
}

/// A file, and its fingers.
type Side<'a> = (&'a Path, &'a [FileSample]);

pub fn run(args: &Args) -> Result<Status> {
    let is_one_pair = is_one_file(&[&args.a]) && is_one_file(&args.b);
    ensure!(
        is_one_pair || args.picture.is_none(),
        "--picture takes two files"
    );
    let (options, engine) = (args.inputs.options(), args.models.engine()?);
    let open = |file: &PrintFile| {
        if !args.minutiae_only {
            return Ok(options.samples(&file.path, &engine)?);
        }
        let Noted { value, notes } = options.fingers(&file.path, Wanted::Any, &engine)?;
        let bare = |mut finger: FileFinger| {
            (finger.template, finger.image) = (finger.template.without_texture(), None);
            FileSample::try_from(finger)
        };
        let value = value
            .into_iter()
            .map(bare)
            .collect::<minutia::Result<_>>()?;
        Ok(Noted { value, notes })
    };

    let (mut batch, mut firsts) = (args.batch.start(), Vec::new());
    batch.each(
        "reading",
        options.find(&[&args.a], Wanted::Any),
        open,
        |file, fingers| {
            firsts.push((file.path.clone(), fingers));
            Ok(())
        },
    )?;
    let compare = |file: &PrintFile| {
        let Noted {
            value: fingers,
            notes,
        } = open(file)?;
        let lines = firsts.iter().map(|(path, first)| {
            lines(
                args,
                &engine,
                [(path, first), (&file.path, &fingers)],
                is_one_pair,
            )
        });
        let value = lines.collect::<Result<String>>()?;
        Ok(Noted { value, notes })
    };
    let seconds = options.find(&args.b, Wanted::Any);
    batch.each("comparing", seconds, compare, |_, text| output::print(text))?;
    Ok(batch.finish())
}

fn lines(args: &Args, engine: &Engine, [a, b]: [Side; 2], is_one_pair: bool) -> Result<String> {
    let groups = |fingers: &[FileSample]| if args.each { 1 } else { fingers.len() };
    let mut text = String::new();
    for first in a.1.chunks(groups(a.1)) {
        for second in b.1.chunks(groups(b.1)) {
            let best = BestPair::of(first, second, engine)?;
            if let Some(path) = &args.picture {
                draw(args, engine, path, [a.0, b.0], &best)?;
            }
            text += &line(args, [a.0, b.0], &best, is_one_pair && !args.each);
        }
    }
    Ok(text)
}

fn line(args: &Args, paths: [&Path; 2], best: &BestPair, is_alone: bool) -> String {
    let BestPair {
        fingers,
        comparison,
    } = best;
    let is_match = comparison.is_match(args.fmr);
    let decision = if is_match { "match" } else { "no-match" };
    let (score, pairs) = (comparison.score, comparison.pairs.len());
    let rotation = comparison.rotation.signed_degrees();
    if args.batch.json {
        let [a, b] = [0, 1].map(|side| {
            json::place(
                paths[side],
                fingers[side].number,
                &fingers[side].label,
                json!({}),
            )
        });
        return json::line(json!({
            "a": a,
            "b": b,
            "score": json::number(score),
            "match": is_match,
            "rotation": json::number(rotation),
            "pairs": pairs,
        }));
    }
    if !is_alone {
        let names =
            [0, 1].map(|side| output::cell(&fingers[side].name(&paths[side].to_string_lossy())));
        return format!(
            "{}\t{score:.2}\t{decision}\t{rotation:.1}\t{pairs}\n",
            names.join("\t")
        );
    }
    let views = match fingers.map(|finger| finger.number) {
        [None, None] => String::new(),
        [a, b] => format!(" views {} {}", a.unwrap_or(1), b.unwrap_or(1)),
    };
    format!("{score:.2} {decision} rotation {rotation:.1} pairs {pairs}{views}\n")
}

fn draw(
    args: &Args,
    engine: &Engine,
    path: &Path,
    files: [&Path; 2],
    best: &BestPair,
) -> Result<()> {
    let [a, b] = [0, 1].map(|side| best.fingers[side].name(&output::short_name(files[side])));
    // A sample keeps only its own part of the image.
    let whole = |side: usize| {
        let all = args
            .inputs
            .options()
            .fingers(files[side], Wanted::Any, engine)?
            .value;
        let own = all
            .into_iter()
            .find(|finger| finger.number == best.fingers[side].number);
        own.context("a print has no minutiae to draw")
    };
    let mut picture = Picture::new();
    picture.add_compared([&a, &b], [&whole(0)?, &whole(1)?], &best.comparison)?;
    Ok(picture.save(path)?)
}
