//! What a sensor's or a program's processing did to a print.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minutia::evaluate::{
    AdjustmentMap, Audit, Change, Colour, Fidelity, Mark, Picture, Shape, confirm,
};
use minutia::extract::Extractor;
use minutia::{Image, Minutia, Template};
use minutia_nbis::NamedPipeline;

use crate::inputs::Inputs;
use crate::output::{Stdout, short_name};

/// Shows the spatial processing between a raw image and its processed copy, and the minutiae that
/// it added, removed or changed. A tone curve and a global geometric correction are allowed.
#[derive(clap::Args)]
pub struct Args {
    /// The image as captured; with --others, the processed image whose raw one is lacking
    raw: PathBuf,
    /// The same capture after processing
    #[arg(required_unless_present = "others", conflicts_with = "others")]
    processed: Option<PathBuf>,
    /// Lists the confident minutiae that these impressions of the finger do not confirm
    #[arg(long, value_name = "IMAGE", num_args = 1..)]
    others: Vec<PathBuf>,
    /// With --others, the least quality of a confident minutia
    #[arg(long, value_name = "Q", default_value_t = 0.5)]
    confident: f32,
    /// The pipeline whose extractor finds the minutiae
    #[arg(long, value_name = "P", default_value = "builtin")]
    pipeline: NamedPipeline,
    /// Draws the result, as a .png or .svg file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Writes the adjustment map as a PNG file, from black (as captured) to white (replaced)
    #[arg(long, value_name = "FILE", conflicts_with = "others")]
    map: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args) -> Result<()> {
    let image = args.inputs.image(&args.raw)?;
    let picture = match &args.processed {
        Some(path) => {
            let processed = args.inputs.image(path)?;
            let both = || format!("{} and {}", args.raw.display(), path.display());
            let audit = Audit::new(&image, &processed).with_context(both)?;
            report_pixels(&audit, Fidelity::between(&image, &processed).ok())?;
            if let Some(path) = &args.map {
                audit.map.to_image().save_png(path)?;
            }
            report_minutiae(&audit, args.pipeline).with_context(both)?
        }
        None => report_unconfirmed(args, &image)?,
    };
    Ok(args
        .picture
        .as_ref()
        .map_or(Ok(()), |path| picture.save(path))?)
}

fn report_pixels(audit: &Audit, as_stored: Option<Fidelity>) -> Result<()> {
    let (geometry, curve) = (audit.geometry, audit.tone_curve);
    let ((right, down), turn) = (geometry.shift, geometry.rotation.signed_degrees());
    writeln!(
        Stdout,
        "allowed geometry: shift ({right:.1}, {down:.1}) px, turn {turn:.1} degrees, scale {:.3}",
        geometry.scale
    )?;
    writeln!(
        Stdout,
        "allowed tone curve: greys 0, 64, 128, 192, 255 become {:?}",
        [0, 64, 128, 192, 255].map(|grey| curve[grey])
    )?;
    for (when, fidelity) in [
        ("as stored", as_stored),
        ("after what is allowed", Some(audit.fidelity)),
    ] {
        if let Some(Fidelity { psnr, ssim }) = fidelity {
            writeln!(Stdout, "{when}: PSNR {psnr:.1} dB, SSIM {ssim:.3}")?;
        }
    }
    writeln!(
        Stdout,
        "covered by the raw image: {:.1}%",
        100.0 * audit.coverage
    )?;
    writeln!(
        Stdout,
        "rewritten: {:.2}% of the image",
        100.0 * audit.map.rewritten_share()
    )?;
    for region in audit.map.rewritten() {
        let (width, height, left, top) = (region.width, region.height, region.left, region.top);
        writeln!(
            Stdout,
            "  {width}x{height} at ({left}, {top}): {} px, peak {:.2}",
            region.area, region.peak
        )?;
    }
    Ok(())
}

fn report_minutiae(audit: &Audit, pipeline: NamedPipeline) -> Result<Picture> {
    let minutiae = audit.minutiae(&pipeline.build())?;
    writeln!(
        Stdout,
        "minutiae: {} unchanged, {} not",
        minutiae.unchanged.len(),
        minutiae.changes.len()
    )?;
    for changed in &minutiae.changes {
        let what = match changed.change {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Changed { .. } => "changed",
        };
        let note = if changed.adjustment >= AdjustmentMap::REWRITTEN {
            " (rewritten)"
        } else {
            ""
        };
        writeln!(
            Stdout,
            "  {what:<7} {}, adjustment {:.2}{note}",
            describe(&changed.minutia),
            changed.adjustment
        )?;
    }
    Ok(audit.picture(&minutiae))
}

fn report_unconfirmed(args: &Args, image: &Image) -> Result<Picture> {
    anyhow::ensure!(
        (0.0..=1.0).contains(&args.confident),
        "--confident must be from 0 to 1"
    );
    let pipeline = args.pipeline.build();
    let template = |path: &Path, image: &Image| -> Result<Template> {
        let features = pipeline.extract(image);
        let template = features
            .and_then(|features| Template::from_minutiae_and_image(features.as_ref(), image));
        Ok(template.map_err(|error| error.in_file(path))?)
    };
    let print = template(&args.raw, image)?;
    let mut others = Vec::new();
    for path in &args.others {
        // A pattern such as 101_*.png takes in the print itself, which would confirm everything.
        let other = args.inputs.image(path)?;
        if other != *image {
            others.push(template(path, &other)?);
        }
    }
    let all = confirm(&print, &others).map_err(|error| error.in_file(&args.raw))?;
    let (suspects, rest): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|c| c.is_suspect(args.confident));
    let (confirmed, unknown): (Vec<_>, Vec<_>) = rest.into_iter().partition(|c| c.confirmed_by > 0);

    let mut picture = Picture::new();
    let panel = picture.add(&short_name(&args.raw), image);
    for (label, group, mark) in [
        (
            "confirmed",
            &confirmed,
            Mark::new(Colour::BLUE, Shape::Circle),
        ),
        (
            "unseen or unsure",
            &unknown,
            Mark::new(Colour::BLACK, Shape::Diamond),
        ),
        (
            "confident but unconfirmed",
            &suspects,
            Mark::new(Colour::RED, Shape::Square),
        ),
    ] {
        writeln!(Stdout, "{label}: {}", group.len())?;
        picture.mark(panel, group.iter().map(|c| &c.minutia), mark);
        picture.legend(mark, label);
    }
    for suspect in &suspects {
        writeln!(
            Stdout,
            "  {}, lacking in all {} that show its place",
            describe(&suspect.minutia),
            suspect.seen_by
        )?;
    }
    Ok(picture)
}

fn describe(minutia: &Minutia) -> String {
    let Minutia {
        x,
        y,
        direction,
        quality,
        ..
    } = minutia;
    format!(
        "({x:.0}, {y:.0}), {:.0} degrees, quality {quality:.2}",
        direction.degrees()
    )
}
