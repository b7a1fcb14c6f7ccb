//! Comparing two prints with a system: match, twist, match.

use std::mem::MaybeUninit;

use super::image::minutia_image;
use super::output::{give, give_handle};
use super::point::{from_points, minutia_point};
use super::status::minutia_status;
use super::system::minutia_system;
use crate::Angle;
use crate::extract::Extractor;
use crate::pipeline::Features;
use crate::twist::{Outcome, Report};

/// A print as one system sees it. Keep it while its print is compared: each angle is then extracted
/// only once.
pub struct minutia_subject(Features);

/// Why a pair was or was not twisted.
#[repr(C)]
pub enum minutia_twist_outcome {
    MINUTIA_TWIST_DONE = 0,
    /// The first score was a clear non-match, or the system does not twist.
    MINUTIA_TWIST_BELOW_BAND = 1,
    /// The first score was a clear match.
    MINUTIA_TWIST_ABOVE_BAND = 2,
    /// Neither side has an image to turn.
    MINUTIA_TWIST_NO_IMAGE = 3,
    /// No rotation had enough support among the minutiae.
    MINUTIA_TWIST_NO_ALIGNMENT = 4,
    /// The extractor found nothing in the turned images.
    MINUTIA_TWIST_NOTHING_EXTRACTED = 5,
}
use minutia_twist_outcome::*;

/// What a comparison did. Angles are from -180 to 180 degrees; a figure that it lacks is NaN.
#[repr(C)]
pub struct minutia_report {
    /// The first score, or the two combined.
    pub score: f32,
    pub first: f32,
    pub second: f32,
    /// The turn that brings the probe onto the reference: the matcher's, or else an estimate.
    pub rotation: f32,
    /// How strongly the minutiae bear the estimate out. Different fingers seldom reach 0.4.
    pub support: f32,
    /// What each image was turned by.
    pub probe_turn: f32,
    pub reference_turn: f32,
    pub outcome: minutia_twist_outcome,
    /// How many extractions it ran; a reused one does not count.
    pub extractions: usize,
}

impl From<&Report> for minutia_report {
    fn from(report: &Report) -> Self {
        let degrees = |angle: Option<Angle>| angle.map_or(f32::NAN, Angle::signed_degrees);
        Self {
            score: report.score,
            first: report.first,
            second: report.second.unwrap_or(f32::NAN),
            rotation: degrees(report.rotation),
            support: report.support,
            probe_turn: degrees(report.probe_turn),
            reference_turn: degrees(report.reference_turn),
            outcome: match report.outcome {
                Outcome::Twisted => MINUTIA_TWIST_DONE,
                Outcome::BelowBand => MINUTIA_TWIST_BELOW_BAND,
                Outcome::AboveBand => MINUTIA_TWIST_ABOVE_BAND,
                Outcome::NoImage => MINUTIA_TWIST_NO_IMAGE,
                Outcome::NoAlignment => MINUTIA_TWIST_NO_ALIGNMENT,
                Outcome::NothingExtracted => MINUTIA_TWIST_NOTHING_EXTRACTED,
            },
            extractions: report.extractions,
        }
    }
}

/// Runs the system's extractor on `image`, and keeps the image for turning.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_subject_from_image(
    system: Option<&minutia_system>,
    image: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<Box<minutia_subject>>>,
) -> minutia_status {
    give_handle(out, || {
        let features = need!(system).pipeline.extract(&need!(image).image)?;
        Ok(minutia_subject(features))
    })
}

/// A subject of minutiae that you have already, taken as they are. If `image` is NULL, they are in
/// pixels at `dpi`, and only the other side of a comparison can be turned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_subject_from_points(
    system: Option<&minutia_system>,
    points: *const minutia_point,
    count: usize,
    image: Option<&minutia_image>,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_subject>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        let pipeline = &need!(system).pipeline;
        Ok(minutia_subject(match image {
            Some(image) => pipeline.features_of(&image.image, minutiae),
            None => pipeline.features_without_image(minutiae, dpi),
        }?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_subject_free(subject: Option<Box<minutia_subject>>) {
    drop(subject);
}

/// The score of two subjects of this system. `out_reports`, which may be NULL, has room for one
/// report, or for one from each system that was fused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_system_compare(
    system: Option<&minutia_system>,
    probe: Option<&minutia_subject>,
    reference: Option<&minutia_subject>,
    out: Option<&mut MaybeUninit<f32>>,
    out_reports: *mut minutia_report,
) -> minutia_status {
    give(out, || {
        let (system, probe, reference) = (need!(system), need!(probe), need!(reference));
        let fused = system.pipeline.compare(&probe.0, &reference.0)?;
        if !out_reports.is_null() {
            for (index, report) in fused.reports.iter().enumerate() {
                // SAFETY: by the contract, there is room for a report from each member.
                unsafe { out_reports.add(index).write(report.into()) };
            }
        }
        Ok(fused.score)
    })
}
