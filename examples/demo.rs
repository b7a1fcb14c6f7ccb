//! The library's main jobs on generated prints, with no files.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use minutia::evaluate::{Colour, Mark, Picture, Shape};
use minutia::image::Ridges;
use minutia::synthetic::{Finger, Impression, Print};
use minutia::verify::{ConvVerifier, Verifier, VerifyOptions};
use minutia::{Angle, Minutia, Template};

/// Cleans a careless extractor's minutiae, matches a turned finger, and draws both.
#[derive(Parser)]
struct Args {
    /// Where to draw, as .png or .svg
    #[arg(long, value_name = "FILE", default_value = "minutia-demo.png")]
    picture: PathBuf,
    /// Which generated finger to use
    #[arg(long, value_name = "N", default_value_t = 7)]
    seed: u64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let finger = Finger::new(args.seed);
    let enrolled = finger.print(1);
    let turned = finger.press(&Impression {
        rotation: Angle::from_degrees(35.0),
        creases: 3,
        ..Impression::random(2)
    })?;
    let stranger = Finger::new(args.seed.wrapping_add(1)).print(1);
    let mut picture = Picture::new();

    // Any extractor's candidates: drop the false ones and correct the rest.
    let candidates = careless_candidates(&enrolled);
    let ridges = Ridges::new(&enrolled.image);
    let kept =
        ConvVerifier::embedded().verify_with(&ridges, &candidates, &VerifyOptions::default())?;
    let true_count = enrolled.minutiae.len();
    let kept_true = kept.iter().filter(|kept| kept.index < true_count).count();
    writeln!(
        stdout(),
        "verifier: kept {kept_true} of {true_count} true candidates, and {} of {} false ones",
        kept.len() - kept_true,
        candidates.len() - true_count
    )?;
    picture.add_verified("candidates, verified", &enrolled.image, &candidates, &kept);

    // From two images to a decision.
    let a = Template::from_image(&enrolled.image)?;
    let b = Template::from_image(&turned.image)?;
    let same = a.compare(&b)?;
    let other = a.compare(&Template::from_image(&stranger.image)?)?;
    for (name, comparison) in [("same finger, turned", &same), ("another finger", &other)] {
        let decision = if comparison.is_match(1e-4) {
            "match"
        } else {
            "no match"
        };
        writeln!(
            stdout(),
            "{name}: score {:.0}, {decision} at a false-match rate of 1 in 10,000",
            comparison.score
        )?;
    }

    let title = format!(
        "turned {:.0} degrees: {} pairs",
        same.rotation.signed_degrees(),
        same.pairs.len()
    );
    let (left, right) = (
        picture.add("enrolled", &enrolled.image),
        picture.add(&title, &turned.image),
    );
    let paired = Mark::new(Colour::GREEN, Shape::Diamond);
    for &(i, j) in &same.pairs {
        let (from, to) = (&a.minutiae()[i], &b.minutiae()[j]);
        picture.line(left.at(from.x, from.y), right.at(to.x, to.y), Colour::SKY);
        picture.mark(left, [from], paired);
        picture.mark(right, [to], paired);
    }
    picture.legend(paired, "paired");
    picture.save(&args.picture)?;
    writeln!(
        stdout(),
        "picture: {}",
        std::path::absolute(&args.picture)?.display()
    )?;
    Ok(())
}

/// The true minutiae, a little off, and then half as many false ones on plain ridges nearby.
fn careless_candidates(print: &Print) -> Vec<Minutia> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (width, height) = (print.image.width() as f32, print.image.height() as f32);
    let mut displaced = |minutia: &Minutia, pixels: f32| {
        let mut noise = |size: f32| size * (2.0 * rng.f32() - 1.0);
        let (x, y) = (
            (minutia.x + noise(pixels)).clamp(0.0, width),
            (minutia.y + noise(pixels)).clamp(0.0, height),
        );
        Minutia::new(x, y, minutia.direction + Angle::from_degrees(noise(10.0)))
    };
    let mut candidates: Vec<_> = print
        .minutiae
        .iter()
        .map(|minutia| displaced(minutia, 3.0))
        .collect();
    let is_false = |candidate: &Minutia| {
        print
            .minutiae
            .iter()
            .all(|minutia| minutia.distance_to(candidate) > 15.0)
    };
    let strays = print
        .minutiae
        .iter()
        .map(|minutia| displaced(minutia, 50.0))
        .filter(is_false);
    candidates.extend(strays.take(print.minutiae.len() / 2));
    candidates
}
