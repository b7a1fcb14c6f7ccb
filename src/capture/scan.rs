//! An image's ridges and their survey, at the scale that the ridges themselves ask for.

use std::borrow::Cow;

use super::finder::{Finder, USUAL_PERIOD};
use super::survey::Survey;
use crate::error::{Error, Result};
use crate::features::flow::{BORDER, Flow};
use crate::geometry::STANDARD_DPI;
use crate::image::plane::Plane;
use crate::image::{Image, MAX_PIXELS, Ridges};

/// Ridges whose period is further than this from the usual one, as a logarithm, are resampled to it.
const RESAMPLED_BEYOND: f32 = 0.28;
/// The finder is least sure of the periods furthest out, so a second correction may follow the first.
const CORRECTIONS: usize = 2;
/// At the stated resolution, a finger's period lies between these, in pixels at 500 dpi, even if
/// that resolution is wrong by a factor of two.
const PERIODS: std::ops::RangeInclusive<f32> = 4.0..=26.0;

pub(crate) struct Scan {
    pub ridges: Ridges,
    pub(super) halved: Plane,
    pub survey: Survey,
    /// In pixels of the caller's image; none if there is no finger.
    pub period: Option<f32>,
}

impl Scan {
    /// Takes `image` to be of `dpi` at first.
    pub fn new(finder: &Finder, image: &Image, dpi: f32) -> Self {
        let mut scan = Self::at(finder, image, dpi);
        for _ in 0..CORRECTIONS {
            let Some(period) = scan.period else { break };
            let likely_dpi = likely_dpi(period);
            let pixels = image.pixels().len() as f32 * (STANDARD_DPI / likely_dpi).powi(2);
            if (likely_dpi / scan.ridges.dpi()).ln().abs() <= RESAMPLED_BEYOND
                || pixels > MAX_PIXELS as f32
            {
                break;
            }
            scan = Self::at(finder, image, likely_dpi);
        }
        scan
    }

    /// Takes `image` to be of `dpi`, whatever its ridges say.
    pub fn at(finder: &Finder, image: &Image, dpi: f32) -> Self {
        let ridges = Ridges::at(image, dpi);
        let halved = ridges.wave.halved(BORDER);
        let mut survey = Survey::new(finder, &ridges, (&halved, BORDER));
        survey.doubt_faint_cells();
        let period = survey.period().map(|period| period * ridges.step());
        Self {
            ridges,
            halved,
            survey,
            period,
        }
    }

    pub fn flow(&self) -> Flow<'_> {
        Flow::of(&self.ridges, Cow::Borrowed(&self.halved))
    }

    /// Refuses ridges that no finger has at anything like the resolution of their `image`.
    pub fn check_resolution(&self, image: &Image) -> Result<()> {
        let is_wrong = |period: &f32| !PERIODS.contains(&(period * STANDARD_DPI / image.dpi()));
        match self
            .period
            .filter(is_wrong)
            .filter(|_| !self.ridges.sensor.is_dpi_pinned)
        {
            Some(period) => Err(Error::ResolutionMismatch {
                period,
                stated_dpi: image.dpi(),
                likely_dpi: likely_dpi(period),
            }),
            None => Ok(()),
        }
    }
}

/// The resolution at which ridges of this period in pixels are the usual ones.
pub(crate) fn likely_dpi(period: f32) -> f32 {
    STANDARD_DPI * period / USUAL_PERIOD
}
