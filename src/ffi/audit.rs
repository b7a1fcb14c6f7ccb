//! The audit of what preprocessing did to a print.

use std::mem::MaybeUninit;

use super::image::minutia_image;
use super::input::handles;
use super::output::{give, give_array, give_handle};
use super::point::minutia_point;
use super::status::{Outcome, minutia_status};
use super::system::minutia_system;
use super::template::minutia_template;
use crate::evaluate::{Audit, Change, MinutiaChanges, confirm};
use crate::extract::BuiltinExtractor;

/// A processed image set against the raw one that it was made from.
pub struct minutia_audit(Audit);

/// What was discounted, and what is left.
#[repr(C)]
pub struct minutia_audit_summary {
    /// In decibels, against the raw image after the allowed corrections.
    pub psnr: f64,
    pub ssim: f64,
    /// The share of the processed image that was rewritten.
    pub rewritten: f32,
    /// The share of it that the raw one covers. The rest cannot be audited.
    pub coverage: f32,
    /// The geometric correction at the middle of the print.
    pub shift_x: f32,
    pub shift_y: f32,
    pub rotation: f32,
    pub scale: f32,
    /// The processed grey for each raw one.
    pub tone_curve: [u8; 256],
}

/// A connected region that was rewritten, in pixels of the processed image.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_region {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pub area: usize,
    /// Its highest level in the map, from 0 to 1.
    pub peak: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum minutia_change_kind {
    MINUTIA_CHANGE_ADDED = 0,
    MINUTIA_CHANGE_REMOVED = 1,
    /// It moved, turned or changed its kind.
    MINUTIA_CHANGE_ALTERED = 2,
}
use minutia_change_kind::*;

/// A minutia that differs between the two images, in pixels of the processed one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_change {
    pub kind: minutia_change_kind,
    pub point: minutia_point,
    /// What an altered one was; otherwise the same as `point`.
    pub before: minutia_point,
    /// The map's level there. Near 0, the extractor's own unsteadiness is the likelier cause.
    pub adjustment: f32,
}

/// What other impressions of a finger say of one minutia.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_confirmation {
    pub point: minutia_point,
    /// How many of them match the print and show the skin where it lies.
    pub seen_by: usize,
    /// How many of them have it too.
    pub confirmed_by: usize,
}

fn changes(audit: &Audit, system: Option<&minutia_system>) -> Outcome<MinutiaChanges> {
    Ok(match system {
        Some(system) => audit.minutiae(&system.pipeline),
        None => audit.minutiae(&BuiltinExtractor::default()),
    }?)
}

/// Discounts one tone curve and one smooth geometric correction, and maps what they leave.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_new(
    raw: Option<&minutia_image>,
    processed: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<Box<minutia_audit>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_audit(Audit::new(
            &need!(raw).image,
            &need!(processed).image,
        )?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_free(audit: Option<Box<minutia_audit>>) {
    drop(audit);
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_summarise(
    audit: Option<&minutia_audit>,
    out: Option<&mut MaybeUninit<minutia_audit_summary>>,
) -> minutia_status {
    give(out, || {
        let audit = &need!(audit).0;
        Ok(minutia_audit_summary {
            psnr: audit.fidelity.psnr,
            ssim: audit.fidelity.ssim,
            rewritten: audit.map.rewritten_share(),
            coverage: audit.coverage,
            shift_x: audit.geometry.shift.0,
            shift_y: audit.geometry.shift.1,
            rotation: audit.geometry.rotation.signed_degrees(),
            scale: audit.geometry.scale,
            tone_curve: audit.tone_curve,
        })
    })
}

/// The adjustment map by region: black is as captured, and white is replaced.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_map(
    audit: Option<&minutia_audit>,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        Ok(minutia_image::new(need!(audit).0.map.to_image()))
    })
}

/// Each pixel's own change as a share of the print's contrast, row by row.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_pixels(
    audit: Option<&minutia_audit>,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(need!(audit).0.map.pixels().to_vec()))
}

/// The regions that were rewritten, largest first.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_regions(
    audit: Option<&minutia_audit>,
    out: Option<&mut MaybeUninit<*mut minutia_region>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let regions = need!(audit).0.map.rewritten().into_iter();
        let regions = regions.map(|region| minutia_region {
            left: region.left,
            top: region.top,
            width: region.width,
            height: region.height,
            area: region.area,
            peak: region.peak,
        });
        Ok(regions.collect())
    })
}

/// The minutiae that processing added, removed or altered, for the extractor of `system`, or for the
/// built-in one if that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_changes(
    audit: Option<&minutia_audit>,
    system: Option<&minutia_system>,
    out: Option<&mut MaybeUninit<*mut minutia_change>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let changes = changes(&need!(audit).0, system)?.changes;
        let changes = changes.iter().map(|changed| {
            let (kind, before) = match &changed.change {
                Change::Added => (MINUTIA_CHANGE_ADDED, &changed.minutia),
                Change::Removed => (MINUTIA_CHANGE_REMOVED, &changed.minutia),
                Change::Changed { from } => (MINUTIA_CHANGE_ALTERED, from),
            };
            minutia_change {
                kind,
                point: (&changed.minutia).into(),
                before: before.into(),
                adjustment: changed.adjustment,
            }
        });
        Ok(changes.collect())
    })
}

/// A PNG of both prints with those minutiae, and of the map.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_audit_picture(
    audit: Option<&minutia_audit>,
    system: Option<&minutia_system>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let audit = &need!(audit).0;
        with_feature!(
            "plots",
            Ok(audit.picture(&changes(audit, system)?).to_png()?)
        )
    })
}

/// With no raw image: looks for each minutia of `print` in other impressions of its finger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_confirm(
    print: Option<&minutia_template>,
    others: *const *const minutia_template,
    count: usize,
    out: Option<&mut MaybeUninit<*mut minutia_confirmation>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `others` holds `count` live handles.
        let others = unsafe { handles("others", others, count) }?;
        let others = Vec::from_iter(others.iter().map(|other| other.0.clone()));
        let found = confirm(&need!(print).0, &others)?;
        let found = found.iter().map(|found| minutia_confirmation {
            point: (&found.minutia).into(),
            seen_by: found.seen_by,
            confirmed_by: found.confirmed_by,
        });
        Ok(found.collect())
    })
}
