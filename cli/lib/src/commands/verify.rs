//! Drops and corrects an extractor's minutiae, between `mindtct` and `bozorth3`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use minutia::evaluate::Picture;
use minutia::files::NoteKind;
use minutia::formats::{self, XytForm};
use minutia::image::Ridges;
use minutia::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, Verifier, VerifyOptions, WedgeVerifier,
    verifier_from_bytes,
};

use crate::inputs::{self, Inputs};
use crate::output::{self, note, noted, short_name};

/// Prints the candidates that stay as NBIS xyt, with their probability as their quality.
#[derive(clap::Args)]
pub struct Args {
    /// The print
    image: PathBuf,
    /// Its minutiae: an xyt or .min file, or an ISO or ANSI record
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
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Wedge,
    Gabor,
    Fused,
    Default,
}

pub fn run(args: &Args) -> Result<()> {
    let image = args.inputs.image(&args.image)?;
    let candidates = noted(args.inputs.options().candidates(&args.candidates, &image)?);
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

    let ridges = Ridges::new(&image);
    let options = VerifyOptions {
        threshold: args.threshold,
        ..VerifyOptions::default()
    };
    let in_candidates = || args.candidates.display().to_string();
    let keep = || {
        verifier
            .verify_with(&ridges, &candidates, &options)
            .with_context(in_candidates)
    };
    if let Some(path) = &args.picture {
        let mut picture = Picture::new();
        picture.add_verified(&short_name(&args.image), &image, &candidates, &keep()?);
        picture.save(path)?;
    }
    output::print(if args.scores {
        let assessed = verifier
            .assess(&ridges, &candidates)
            .with_context(in_candidates)?;
        assessed
            .iter()
            .map(|minutia| format!("{}\n", minutia.quality))
            .collect()
    } else {
        let minutiae: Vec<_> = keep()?.iter().map(|kept| kept.minutia).collect();
        if candidates.is_empty() {
            note(&args.candidates, NoteKind::NoMinutiae);
        } else if minutiae.is_empty() {
            note(&args.image, "no finger found, so no minutiae are kept");
        }
        formats::write_xyt(
            &minutiae,
            XytForm::Native {
                height: image.height(),
            },
        )?
    })
}

fn parse_probability(text: &str) -> Result<f32, &'static str> {
    let probability = text.parse().ok().filter(|p| (0.0..=1.0).contains(p));
    probability.ok_or("a probability is from 0 to 1")
}
