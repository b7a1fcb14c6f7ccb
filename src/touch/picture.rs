//! What is kept of a touch: its living ridges in four bits, and their minutiae.

use std::borrow::Cow;

use num_complex::Complex32;

use super::dead_lines::mended;
use super::ridge_map::RidgeMap;
use crate::capture::finder::CELL;
use crate::capture::scan::Scan;
use crate::capture::survey::{ramp, typical_contrast};
use crate::capture::{Finder, only_capture, why_none};
use crate::error::{Error, Result, check_limit};
use crate::extract::BuiltinExtractor;
use crate::fault::Fault;
use crate::geometry::{Pose, STANDARD_DPI};
use crate::image::plane::Plane;
use crate::image::{COARSE_STEP, Image, WAVE_STEPS, Wave};
use crate::matching::MAX_TEMPLATE_MINUTIAE;
use crate::simd::bytes::round_small;

/// The longest side of a touch, in pixels at 500 dpi, once its finger is cut out.
pub const MAX_TOUCH_SIDE: usize = 1200;
/// The shortest side, in the same pixels.
pub const MIN_TOUCH_SIDE: usize = 40;
/// A stated resolution may be wrong by these factors.
pub(crate) const ZOOMS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
/// The finger is cut out of an image whose shorter side is longer than this.
const WHOLE_PRINT_SIDE: f32 = 224.0;
/// The wave is rounded to so many levels on each side of zero, so far apart.
pub(super) const LEVELS: i32 = 7;
pub(super) const LEVEL: f32 = 16.0 / WAVE_STEPS;
/// Ridges fade in as the finder's probability of life goes through the first range, and their share
/// of the finger's contrast through the second. What is far fainter is likely the last finger's mark.
const LIFE: (f32, f32) = (0.03, 0.2);
const CONTRAST: (f32, f32) = (0.2, 0.38);
/// A touch has this many cells' worth of life, or this share of a smaller image's.
const LEAST_CELLS: f32 = 7.0;
const LEAST_SHARE: f32 = 0.2;

#[derive(Clone)]
pub(crate) struct Picture {
    pub map: RidgeMap,
    /// Where it starts on the sensor, in its own pixels.
    pub origin: Complex32,
    /// Each with its quality.
    pub minutiae: Vec<(Pose, f32)>,
    /// Pixels between its ridges, if the finder is sure of a finger.
    pub period: Option<f32>,
    /// Of its ridges, in grey levels.
    pub contrast: f32,
}

/// An image with one finger on it, not yet read at any resolution.
pub(crate) struct Cutout<'a> {
    image: Cow<'a, Image>,
    origin: Complex32,
}

impl<'a> Cutout<'a> {
    pub fn new(finder: &Finder, image: &'a Image) -> Result<Self> {
        if image.width().min(image.height()) as f32 * STANDARD_DPI / image.dpi() <= WHOLE_PRINT_SIDE
        {
            return Ok(Self {
                image: mended(image)?,
                origin: Complex32::ZERO,
            });
        }
        let bounds = only_capture(finder, image)?.bounds;
        Ok(Self {
            image: Cow::Owned(mended(&bounds.cut_from(image)?)?.into_owned()),
            origin: Complex32::new(bounds.x as f32, bounds.y as f32),
        })
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Its picture, if its pixels are `zoom` times as fine as the image states.
    pub fn read(
        &self,
        finder: &Finder,
        extractor: Option<&BuiltinExtractor>,
        zoom: f32,
    ) -> Result<Picture> {
        let mut scan = Scan::at(finder, &self.image, self.image.dpi() * zoom);
        let (width, height) = scan.ridges.size();
        check_limit(
            "the touch's longer side at 500 dpi",
            width.max(height),
            MAX_TOUCH_SIDE,
        )?;
        if width.min(height) < MIN_TOUCH_SIDE {
            return Err(Error::BadCapture(Fault::TooLittleFinger));
        }
        let life = scan.survey.live.mapped(|live| ramp(LIFE, live));
        let contrast = living_contrast(&scan, &life)?;
        let minutiae = extractor.map_or(Ok(Vec::new()), |extractor| extractor.minutiae(&scan))?;
        let minutiae = minutiae
            .into_iter()
            .take(MAX_TEMPLATE_MINUTIAE)
            .map(|mut minutia| {
                (minutia.x, minutia.y) = scan.ridges.to_wave(minutia.x, minutia.y);
                (Pose::of(&minutia, Complex32::ZERO, 1.0), minutia.quality)
            });
        let minutiae = minutiae.collect();
        let strength = scan
            .ridges
            .contrast
            .mapped(|own| ramp(CONTRAST, own / contrast));
        scan.ridges.wave.fade(&life, CELL);
        scan.ridges.wave.fade(&strength, COARSE_STEP);
        let rounded = scan
            .ridges
            .wave
            .plane()
            .mapped(|value| level_of(value) as f32 * LEVEL);
        Ok(Picture {
            map: RidgeMap::new(Wave::new(&rounded.values, scan.ridges.size())),
            origin: self.origin / scan.ridges.step(),
            minutiae,
            contrast,
            period: scan.period.map(|period| period / scan.ridges.step()),
        })
    }
}

pub(super) fn level_of(value: f32) -> i32 {
    round_small(value / LEVEL).clamp(-LEVELS, LEVELS)
}

/// The contrast of the finger, or why there is too little of one.
fn living_contrast(scan: &Scan, life: &Plane) -> Result<f32> {
    let cells: f32 = scan.survey.live.values.iter().sum();
    let contrasts = life.values.iter().zip(&scan.survey.contrast.values);
    let contrast = typical_contrast(contrasts.map(|(life, contrast)| life * contrast));
    let least = LEAST_CELLS.min(LEAST_SHARE * life.values.len() as f32);
    if cells < least {
        let little = (cells > least / 2.0).then_some(Fault::TooLittleFinger);
        Err(why_none(scan)
            .or(little)
            .map_or(Error::NoFinger, Error::BadCapture))
    } else if contrast < scan.ridges.sensor.min_contrast {
        Err(Error::BadCapture(Fault::TooFaint))
    } else {
        Ok(contrast)
    }
}
