//! Drops and corrects an extractor's minutiae, between `mindtct` and `bozorth3`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use minutia::evaluate::Picture;
use minutia::files::{MinutiaList, NoteKind, Noted, PrintFile, Wanted};
use minutia::formats::{self, XytForm};
use minutia::image::Ridges;
use minutia::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, Verifier, VerifyOptions, WedgeVerifier,
    verifier_from_bytes,
};

use serde_json::json;

use crate::batch::BatchArgs;
use crate::inputs::{self, Inputs};
use crate::json;
use crate::output::{self, short_name};
use crate::status::Status;

/// Prints the candidates that stay as NBIS xyt, with their probability as their quality.
///
/// For two folders, each row starts with its image's name, and tabs part the columns.
#[derive(clap::Args)]
pub struct Args {
    /// The print, or a folder of them
    image: PathBuf,
    /// Its minutiae: an xyt or .min file, or an ISO or ANSI record; or a folder of them, named
    /// as the images are
    candidates: PathBuf,
    /// Which embedded verifier to use; only the default one corrects
    #[arg(long, value_enum, default_value_t = Name::Default)]
    verifier: Name,
    /// A verifier that `train` wrote, in place of an embedded one
    #[arg(long, value_name = "FILE", conflicts_with = "verifier")]
    model: Option<PathBuf>,
    /// The least probability kept [default: the verifier's own, with crowds thinned for a matcher]
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    threshold: Option<f32>,
    /// Print each candidate's probability instead, in the order given
    #[arg(long)]
    scores: bool,
    /// Also draw the kept, moved and dropped minutiae, as .png or .svg
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Write an xyt file for each image into this folder, and print their names instead
    #[arg(long, value_name = "DIR", conflicts_with = "scores")]
    out: Option<PathBuf>,
    /// Give positions in pixels of 500 dpi, at which xyt is read, whatever the image's resolution
    #[arg(long)]
    rescale: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Wedge,
    Gabor,
    Fused,
    Default,
}

pub fn run(args: &Args) -> Result<Status> {
    ensure!(
        args.picture.is_none() || !args.image.is_dir(),
        "--picture takes one image"
    );
    let model = args
        .model
        .as_deref()
        .map(|path| inputs::model(path, verifier_from_bytes))
        .transpose()?;
    let verifier: &dyn Verifier = match (&model, args.verifier) {
        (Some(model), _) => &**model,
        (None, Name::Wedge) => WedgeVerifier::embedded(),
        (None, Name::Gabor) => GaborVerifier::embedded(),
        (None, Name::Fused) => FusedVerifier::embedded(),
        (None, Name::Default) => ConvVerifier::embedded(),
    };

    let pairs = (args.inputs.options()).find_pairs(&args.image, &args.candidates, Wanted::Minutiae);
    let (mut batch, work) = (args.batch.start(), |pair: &_| verify(args, verifier, pair));
    batch.each("verifying", pairs, work, |_, text| output::print(text))?;
    Ok(batch.finish())
}

fn verify(
    args: &Args,
    verifier: &dyn Verifier,
    [file, list]: &[PrintFile; 2],
) -> Result<Noted<String>> {
    let (inputs, mut notes) = (args.inputs.options(), Vec::new());
    let image = inputs.image(&file.path)?.noting(&mut notes);
    let candidates = inputs.candidates(&list.path, &image)?.noting(&mut notes);
    let ridges = Ridges::new(&image);
    let options = VerifyOptions {
        threshold: args.threshold,
        ..VerifyOptions::default()
    };
    let in_candidates = || list.path.display().to_string();
    let keep =
        || (verifier.verify_with(&ridges, &candidates, &options)).with_context(in_candidates);
    if let Some(path) = &args.picture {
        let mut picture = Picture::new();
        picture.add_verified(&short_name(&file.path), &image, &candidates, &keep()?);
        picture.save(path)?;
    }

    let (minutiae, text) = if args.scores {
        let assessed = verifier
            .assess(&ridges, &candidates)
            .with_context(in_candidates)?;
        let text = assessed
            .iter()
            .map(|minutia| format!("{}\n", minutia.quality))
            .collect();
        (assessed, text)
    } else {
        let mut kept = MinutiaList {
            minutiae: keep()?.iter().map(|kept| kept.minutia).collect(),
            size: Some((image.width(), image.height())),
            dpi: image.dpi(),
        };
        if args.rescale {
            kept = kept.rescaled();
        }
        if candidates.is_empty() {
            notes.push(NoteKind::NoMinutiae.about(&list.path));
        } else if kept.minutiae.is_empty() {
            notes.push(NoteKind::NoneKept.about(&file.path));
        }
        notes.extend(kept.resolution_note(&file.path));
        let (_, height) = kept.size.unwrap_or_default();
        let text = formats::write_xyt(&kept.minutiae, XytForm::Native { height })?;
        (kept.minutiae, text)
    };

    let save = |folder: &PathBuf| output::write_in(folder, list, None, "xyt", &text);
    let (name, written) = (
        file.path.to_string_lossy(),
        args.out.as_ref().map(save).transpose()?,
    );
    let value = match written {
        _ if args.batch.json => {
            json::line(json!({ "file": name, "minutiae": json::minutiae(&minutiae) }))
        }
        Some(path) => output::row([&*name, &path.to_string_lossy()]),
        None if args.image.is_dir() => output::named_rows(&name, &text),
        None => text,
    };
    Ok(Noted { value, notes })
}

fn parse_probability(text: &str) -> Result<f32, &'static str> {
    let probability = text.parse().ok().filter(|p| (0.0..=1.0).contains(p));
    probability.ok_or("a probability is from 0 to 1")
}
