//! The preprocessing audit: what a sensor or a program did to a print, beyond what is harmless.

mod changes;
mod confirm;
#[cfg(feature = "plots")]
mod drawing;
mod explain;
mod fidelity;
mod map;
mod search;
mod tone;
mod warp;

pub use changes::{Change, ChangedMinutia, MinutiaChanges};
pub use confirm::{Confirmation, confirm};
pub use fidelity::Fidelity;
pub use map::{AdjustmentMap, Distrusting, Region};

use crate::error::{Result, check_limit};
use crate::geometry::Angle;
use crate::image::{Image, Ridges, STANDARD_DPI};
use explain::Explanation;
use warp::Warp;

/// The geometric correction at the middle of the print, from the raw image to the processed one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    /// How far the print moved against the image's centre, right and down, in processed pixels.
    pub shift: (f32, f32),
    /// How far it turned, counter-clockwise.
    pub rotation: Angle,
    /// How much it grew, beyond what the two resolutions say.
    pub scale: f32,
}

/// A processed image set against the raw one that it was made from.
///
/// Two kinds of processing are allowed and discounted: one monotonic tone curve for all pixels, and
/// one smooth geometric correction. What they do not explain is spatial processing.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The spatial processing.
    pub map: AdjustmentMap,
    /// The geometric correction that was discounted.
    pub geometry: Geometry,
    /// The tone curve that was discounted: the processed grey for each raw one.
    pub tone_curve: [u8; 256],
    /// PSNR and SSIM of the processed image against the [`expected`](Self::expected) one.
    pub fidelity: Fidelity,
    /// The share of the processed image that the raw one covers. The rest cannot be audited, and
    /// is 0 in the map.
    pub coverage: f32,
    expected: Image,
    processed: Image,
}

impl Audit {
    /// The most pixels in an image, as in 4,096 × 4,096. An audit takes about 40 bytes for each.
    pub const MAX_PIXELS: usize = 1 << 24;

    /// Refuses an image that has too many pixels: as it is, at 500 dpi or at `dpi`.
    pub fn check_size(image: &Image, dpi: f32) -> Result<()> {
        let finest = dpi.max(STANDARD_DPI).max(image.dpi());
        let pixels = image.pixels().len() as f64 * f64::from(finest / image.dpi()).powi(2);
        check_limit(
            "the number of pixels to audit",
            pixels as usize,
            Self::MAX_PIXELS,
        )
    }

    /// Audits `processed`, which may differ from `raw` in size and resolution, and by about 48 px
    /// (at 500 dpi), 10 degrees and 15% of scale. Unrelated images are an error.
    pub fn new(raw: &Image, processed: &Image) -> Result<Self> {
        Self::check_size(raw, processed.dpi())?;
        Self::check_size(processed, processed.dpi())?;
        let raw = &raw.rescaled(processed.dpi())?;
        let (raw_ridges, ridges) = (Ridges::new(raw), Ridges::new(processed));
        let warp = Warp::between(&raw_ridges, &ridges)?;
        let fitted = |x, y| {
            let (x, y) = ridges.to_wave(x, y);
            let (x, y) = warp.apply(x, y);
            raw_ridges.to_image(x, y)
        };
        // Most processing moves nothing, or only crops: then no interpolation needs allowing for.
        let middle = ridges.to_image(warp.anchor().0, warp.anchor().1);
        let landing = fitted(middle.0, middle.1);
        let shift = (
            (landing.0 - middle.0).round(),
            (landing.1 - middle.1).round(),
        );
        let whole = |x: f32, y: f32| (x + shift.0, y + shift.1);
        let [by_fit, by_whole] =
            [&fitted as &dyn Fn(f32, f32) -> (f32, f32), &whole].map(|to_raw| {
                (
                    Explanation::new(raw, processed, to_raw, warp.negative),
                    to_raw,
                )
            });
        let is_whole = by_whole.0.misfit(processed) <= by_fit.0.misfit(processed);
        let (explanation, to_raw) = if is_whole { by_whole } else { by_fit };

        let expected = Image::new(
            explanation.expected,
            processed.width(),
            processed.height(),
            processed.dpi(),
        )?;
        Ok(Self {
            map: AdjustmentMap::new(&explanation.excess, processed),
            geometry: Geometry::at(middle, to_raw, raw, processed),
            tone_curve: explanation.tone_curve,
            fidelity: Fidelity::between(&expected, processed)?,
            coverage: explanation.covered as f32 / expected.pixels().len() as f32,
            expected,
            processed: processed.clone(),
        })
    }

    /// The raw image after the allowed corrections: the processed one, had nothing else been done.
    pub fn expected(&self) -> &Image {
        &self.expected
    }
}

impl Geometry {
    fn at(
        (x, y): (f32, f32),
        to_raw: impl Fn(f32, f32) -> (f32, f32),
        raw: &Image,
        processed: &Image,
    ) -> Self {
        const STEP: f32 = 16.0;
        let (x, y) = (x.round(), y.round());
        let [here, right, below] =
            [(x, y), (x + STEP, y), (x, y + STEP)].map(|(x, y)| to_raw(x, y));
        // The similarity nearest to the two steps, as one step to the right.
        let (dx, dy) = (
            right.0 - here.0 + below.1 - here.1,
            right.1 - here.1 - (below.0 - here.0),
        );
        let centring = |raw: usize, processed: usize| (raw as f32 - processed as f32) / 2.0;
        Self {
            shift: (
                x - here.0 + centring(raw.width(), processed.width()),
                y - here.1 + centring(raw.height(), processed.height()),
            ),
            rotation: -Angle::of_step(dx, dy),
            scale: 2.0 * STEP / dx.hypot(dy),
        }
    }
}
