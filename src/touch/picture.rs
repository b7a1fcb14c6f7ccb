//! What is kept of a touch: its living ridges in four bits, and their minutiae.

use num_complex::Complex32;

use super::dead_lines::mended;
use super::ridge_map::RidgeMap;
use crate::capture::finder::CELL;
use crate::capture::scan::Scan;
use crate::capture::survey::typical_contrast;
use crate::capture::{Finder, only_capture, why_none};
use crate::error::{Error, Result, check_limit};
use crate::extract::BuiltinExtractor;
use crate::fault::Fault;
use crate::geometry::{Pose, STANDARD_DPI};
use crate::image::plane::{Plane, ramp};
use crate::image::{COARSE_STEP, Image, WAVE_STEPS, Wave};
use crate::matching::MAX_TEMPLATE_MINUTIAE;
use crate::simd::bytes::round_small;

/// The longest side of a touch, in pixels at 500 dpi, once its finger is cut out.
pub const MAX_TOUCH_SIDE: usize = 1200;
/// The shortest side, in the same pixels.
pub const MIN_TOUCH_SIDE: usize = 40;
/// A stated resolution may be wrong by these factors.
pub(crate) const ZOOMS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
/// An image of no more pixels than this, at 500 dpi, is a small sensor's.
const MAX_TOUCH_PIXELS: f32 = 192.0 * 192.0;
/// An image with both sides longer than this may show more than a finger, which is then cut out.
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

/// Whether `image` is so small that it is better compared by its ridges than by its minutiae.
pub(crate) fn is_touch(image: &Image) -> bool {
    image.pixels().len() as f32 * (STANDARD_DPI / image.dpi()).powi(2) <= MAX_TOUCH_PIXELS
}

impl Picture {
    /// The same with pixels `step` times as large, if that is still a touch's size.
    #[cfg(feature = "registry")]
    pub fn resampled(&self, step: f32) -> Option<Self> {
        use crate::image::taps::{Taps, position};
        let from = self.map.wave.size;
        let [width, height] = [from.0, from.1].map(|side| (side as f32 / step) as usize);
        if width.min(height) < MIN_TOUCH_SIDE || width.max(height) > MAX_TOUCH_SIDE {
            return None;
        }
        let (across, down) = (
            Taps::linear(from.0, width, step),
            Taps::linear(from.1, height, step),
        );
        let moved = |&(Pose { at, heading }, quality): &(Pose, f32)| {
            let at = Complex32::new(
                position(at.re, from.0, width, 1.0 / step),
                position(at.im, from.1, height, 1.0 / step),
            );
            (Pose { at, heading }, quality)
        };
        Some(Self {
            map: rounded(&self.map.wave.plane().filtered(&across, &down)),
            origin: self.origin / step,
            minutiae: self.minutiae.iter().map(moved).collect(),
            period: self.period.map(|period| period / step),
            contrast: self.contrast,
        })
    }
}

/// An image with one finger on it, not yet read at any resolution.
pub(crate) struct Cutout {
    image: Image,
    origin: Complex32,
}

impl Cutout {
    pub fn new(finder: &Finder, image: &Image) -> Result<Self> {
        if image.width().min(image.height()) as f32 * STANDARD_DPI / image.dpi() <= WHOLE_PRINT_SIDE
        {
            return Ok(Self {
                image: mended(image)?.into_owned(),
                origin: Complex32::ZERO,
            });
        }
        let bounds = only_capture(finder, image)?.bounds;
        Ok(Self {
            image: mended(&bounds.cut_from(image)?)?.into_owned(),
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
        Ok(Picture {
            map: rounded(&scan.ridges.wave.plane()),
            origin: self.origin / scan.ridges.step(),
            minutiae,
            contrast,
            period: scan.period.map(|period| period / scan.ridges.step()),
        })
    }
}

/// The wave as it is stored.
fn rounded(wave: &Plane) -> RidgeMap {
    let levels = wave.mapped(|value| level_of(value) as f32 * LEVEL);
    RidgeMap::new(Wave::new(&levels.values, (wave.width, wave.height)))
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
