//! Drops and corrects an extractor's minutiae, between `mindtct` and `bozorth3`.

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use minutia::evaluate::Picture;
use minutia::formats::{self, XytForm};
use minutia::image::Ridges;
use minutia::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, Verifier, VerifyOptions, WedgeVerifier,
    verifier_from_bytes,
};
use support::inputs::{Inputs, note};

/// Prints the candidates that stay as NBIS xyt, with their probability as their quality.
#[derive(Parser)]
struct Args {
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
    /// The least probability kept [default: the verifier's own]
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

fn main() -> ExitCode {
    support::exit(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let image = args.inputs.image(&args.image)?;
    let candidates = args.inputs.candidates(&args.candidates, &image)?;
    let model = args
        .model
        .as_deref()
        .map(|path| support::load(path, verifier_from_bytes))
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
        let (mut picture, title) = (
            Picture::new(),
            args.image.file_name().unwrap_or_default().to_string_lossy(),
        );
        support::drawing::add_verified(&mut picture, &title, &image, &candidates, &keep()?);
        picture.save(path)?;
    }
    support::print(if args.scores {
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
            note(&args.candidates, "it holds no minutiae".into());
        } else if minutiae.is_empty() {
            note(
                &args.image,
                "no finger found, so no minutiae are kept".into(),
            );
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
