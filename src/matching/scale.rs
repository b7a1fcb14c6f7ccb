//! A stated resolution is a claim, which the ridges' period checks.
//!
//! A print with unusual ridges is zoomed until they are about the usual ones, so that descriptors
//! agree whatever its resolution really was. A comparison then tries the scale that was stated, or
//! the one that makes the two periods equal, or both.

use crate::capture::scan::likely_dpi;

/// As logarithms of the period over the usual one: no print within the first is zoomed, and from
/// the second on the zoom makes the period the usual one.
const ZOOMED: (f32, f32) = (0.11, 0.29);
/// As logarithms of one print's period over the other's: the periods' scale is tried from the first
/// on, and the stated one up to the second.
const BOTH_TRIED: (f32, f32) = (0.12, 0.35);
/// Descriptors still agree with those of a print that was never zoomed, up to this log zoom.
const BORNE_ZOOM: f32 = 0.18;

/// What a template's image showed of its own scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RidgeScale {
    /// The resolution at which the ridges are the usual ones, over the stated one.
    pub coarseness: f32,
    /// The resolution that the print was described at, over the stated one.
    pub zoom: f32,
    /// Whether the caller knew the resolution.
    pub is_pinned: bool,
}

impl RidgeScale {
    /// Of ridges `period` pixels apart, in an image said to be of `dpi`.
    pub fn new(period: f32, dpi: f32, is_pinned: bool) -> Self {
        let coarseness = likely_dpi(period) / dpi;
        let size = coarseness.ln().abs();
        let zoom = ((size - ZOOMED.0) * ZOOMED.1 / (ZOOMED.1 - ZOOMED.0)).clamp(0.0, size);
        Self {
            coarseness,
            zoom: zoom.copysign(coarseness.ln()).exp(),
            is_pinned,
        }
    }
}

pub(crate) fn zoom_of(scale: Option<RidgeScale>) -> f32 {
    scale.map_or(1.0, |scale| scale.zoom)
}

/// Whether descriptors of these two scales can be compared. One that has none was never zoomed.
pub(crate) fn are_comparable(a: Option<RidgeScale>, b: Option<RidgeScale>) -> bool {
    a.is_some() == b.is_some() || zoom_of(a.or(b)).ln().abs() <= BORNE_ZOOM
}

/// One guess at how the first print's lengths compare with the second's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guess {
    /// Brings the first side's points to the size of the second's.
    pub factor: f32,
    /// The size of the logarithm of how far that departs from the stated resolutions.
    pub departure: f32,
    /// The same of how far the two periods still differ.
    pub period_mismatch: f32,
}

impl Guess {
    /// One guess, and perhaps a second.
    #[inline(always)]
    pub fn all_for(a: Option<RidgeScale>, b: Option<RidgeScale>) -> (Self, Option<Self>) {
        let stated = Self {
            factor: zoom_of(a) / zoom_of(b),
            departure: 0.0,
            period_mismatch: 0.0,
        };
        let Some((a, b)) = a.zip(b) else {
            return (stated, None);
        };
        let ratio = b.coarseness / a.coarseness;
        // Near enough to the logarithm, and the same to the bit everywhere.
        let apart = 2.0 * (ratio - 1.0).abs() / (ratio + 1.0);
        let by_period = Self {
            factor: stated.factor * ratio,
            departure: apart,
            period_mismatch: 0.0,
        };
        let stated = Self {
            period_mismatch: apart,
            ..stated
        };
        if apart < BOTH_TRIED.0 || a.is_pinned && b.is_pinned {
            (stated, None)
        } else if apart < BOTH_TRIED.1 {
            (stated, Some(by_period))
        } else {
            (by_period, None)
        }
    }
}
