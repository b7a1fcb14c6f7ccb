//! A processed image against its raw one.

use std::fmt::{self, Write};

use anyhow::Result;
use minutia::evaluate::{
    AdjustmentMap, Audit, Change, ChangedMinutia, Fidelity, MinutiaChanges, Region,
};
use serde_json::{Value, json};

use super::finding::{Finding, describe};
use crate::json;

pub fn finding(
    audit: &Audit,
    as_stored: Option<Fidelity>,
    minutiae: &MinutiaChanges,
    has_picture: bool,
) -> Result<Finding> {
    let mut text = String::new();
    write_pixels(&mut text, audit, as_stored)?;
    write_minutiae(&mut text, minutiae)?;
    Ok(Finding {
        text,
        object: object(audit, minutiae),
        picture: has_picture.then(|| audit.picture(minutiae)),
    })
}

fn write_pixels(text: &mut String, audit: &Audit, as_stored: Option<Fidelity>) -> fmt::Result {
    let (geometry, curve) = (audit.geometry, audit.tone_curve);
    let ((right, down), turn) = (geometry.shift, geometry.rotation.signed_degrees());
    writeln!(
        text,
        "allowed geometry: shift ({right:.1}, {down:.1}) px, turn {turn:.1} degrees, scale {:.3}",
        geometry.scale
    )?;
    writeln!(
        text,
        "allowed tone curve: greys 0, 64, 128, 192, 255 become {:?}",
        [0, 64, 128, 192, 255].map(|grey| curve[grey])
    )?;
    for (when, fidelity) in [
        ("as stored", as_stored),
        ("after what is allowed", Some(audit.fidelity)),
    ] {
        if let Some(Fidelity { psnr, ssim }) = fidelity {
            writeln!(text, "{when}: PSNR {psnr:.1} dB, SSIM {ssim:.3}")?;
        }
    }
    writeln!(
        text,
        "covered by the raw image: {:.1}%",
        100.0 * audit.coverage
    )?;
    writeln!(
        text,
        "rewritten: {:.2}% of the image",
        100.0 * audit.map.rewritten_share()
    )?;
    for region in audit.map.rewritten() {
        let (width, height, left, top) = (region.width, region.height, region.left, region.top);
        writeln!(
            text,
            "  {width}x{height} at ({left}, {top}): {} px, peak {:.2}",
            region.area, region.peak
        )?;
    }
    Ok(())
}

fn write_minutiae(text: &mut String, minutiae: &MinutiaChanges) -> fmt::Result {
    writeln!(
        text,
        "minutiae: {} unchanged, {} not",
        minutiae.unchanged.len(),
        minutiae.changes.len()
    )?;
    for changed in &minutiae.changes {
        let what = name_of(changed.change);
        let note = if changed.adjustment >= AdjustmentMap::REWRITTEN {
            " (rewritten)"
        } else {
            ""
        };
        writeln!(
            text,
            "  {what:<7} {}, adjustment {:.2}{note}",
            describe(&changed.minutia),
            changed.adjustment
        )?;
    }
    Ok(())
}

fn name_of(change: Change) -> &'static str {
    match change {
        Change::Added => "added",
        Change::Removed => "removed",
        Change::Changed { .. } => "changed",
    }
}

fn object(audit: &Audit, minutiae: &MinutiaChanges) -> Value {
    let region = |region: &Region| {
        json!({
            "x": region.left,
            "y": region.top,
            "width": region.width,
            "height": region.height,
            "area": region.area,
            "peak": json::number(region.peak),
        })
    };
    let change = |changed: &ChangedMinutia| {
        json!({
            "change": name_of(changed.change),
            "minutia": json::minutia(&changed.minutia),
            "adjustment": json::number(changed.adjustment),
        })
    };
    let geometry = audit.geometry;
    json!({
        "shift": [json::number(geometry.shift.0), json::number(geometry.shift.1)],
        "rotation": json::number(geometry.rotation.signed_degrees()),
        "scale": json::number(geometry.scale),
        "psnr": audit.fidelity.psnr,
        "ssim": audit.fidelity.ssim,
        "coverage": json::number(audit.coverage),
        "rewritten_share": audit.map.rewritten_share(),
        "rewritten": Vec::from_iter(audit.map.rewritten().iter().map(region)),
        "unchanged_minutiae": minutiae.unchanged.len(),
        "changed_minutiae": Vec::from_iter(minutiae.changes.iter().map(change)),
    })
}
