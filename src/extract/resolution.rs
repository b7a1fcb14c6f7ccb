//! Whether a print's ridge period agrees with its stated resolution.

use crate::error::{Error, Result};
use crate::features::{Flow, RidgePeriod};
use crate::image::{Image, MIN_DPI, Ridges, STANDARD_DPI};

/// Periods in pixels at 500 dpi. Adults' lie between 6 and 14.
const USUAL: f32 = 9.3;
const SHORTEST: f32 = 5.5;
const LONGEST: f32 = 15.0;
/// Below this the measure is unsure, since ridges so fine are near the limit of its grid.
const SHORTEST_MEASURED: f32 = 6.5;
/// Only ridges this clear can contradict the caller.
const LEAST_CLARITY: f32 = 0.65;

/// Refuses an image whose ridges, of the `measured` period, no finger has at its resolution.
pub(super) fn check_resolution(image: &Image, measured: Option<RidgePeriod>) -> Result<()> {
    let period = match measured {
        Some(period)
            if period.pixels >= SHORTEST_MEASURED
                && (is_clear(&period) || period.pixels < LONGEST) =>
        {
            measured
        }
        _ => measured_twice_as_large(image),
    };
    match period.filter(is_clear) {
        Some(RidgePeriod { pixels, .. }) if !(SHORTEST..=LONGEST).contains(&pixels) => {
            Err(Error::ResolutionMismatch {
                period: pixels * image.dpi() / STANDARD_DPI,
                stated_dpi: image.dpi(),
                likely_dpi: image.dpi() * pixels / USUAL,
            })
        }
        _ => Ok(()),
    }
}

fn is_clear(period: &RidgePeriod) -> bool {
    period.clarity >= LEAST_CLARITY
}

/// The period of the image's centre, enlarged so that very fine ridges show.
fn measured_twice_as_large(image: &Image) -> Option<RidgePeriod> {
    const CENTRE_INCHES: f32 = 0.4;
    let side = |length: usize| length.min((CENTRE_INCHES * image.dpi()) as usize);
    let (width, height) = (side(image.width()), side(image.height()));
    let centre = image
        .cropped(
            (image.width() - width) / 2,
            (image.height() - height) / 2,
            width,
            height,
        )
        .ok()?;
    // No image may state half of a low resolution, so the pixels are doubled there instead.
    let doubled = match image.dpi() / 2.0 {
        half if half >= MIN_DPI => centre.with_dpi(half),
        _ => (centre.rescaled(2.0 * STANDARD_DPI)).and_then(|fine| fine.with_dpi(STANDARD_DPI)),
    };
    let ridges = Ridges::new(&doubled.ok()?);
    let period = Flow::new(&ridges).period()?;
    Some(RidgePeriod {
        pixels: period.pixels / 2.0,
        ..period
    })
}
