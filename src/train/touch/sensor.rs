//! Made-up small sensors: their size, their faults, and the touches that they cut from a print.

use std::borrow::Cow;

use fastrand::Rng;
use num_complex::Complex32;

use crate::error::Result;
use crate::image::plane::Plane;
use crate::image::taps::Taps;
use crate::image::{Frame, Image};
use crate::train::augment::{any_marks, bell, between, grain, ink_of, log_between, tones_of};

/// `image`, degraded at the rate `share`.
pub(super) fn worn<'a>(image: &'a Image, share: f32, rng: &mut Rng) -> Cow<'a, Image> {
    match rng.f32() < share {
        true => Cow::Owned(image.degraded(between(rng, 0.2, 1.0), rng).0),
        false => Cow::Borrowed(image),
    }
}

/// What a sensor adds to every touch, in units of the touch's own range of greys.
pub(super) struct Faults(pub Plane);

impl Faults {
    pub fn new(size: (usize, usize), rng: &mut Rng) -> Self {
        let mut layer = match rng.u32(..10) {
            0..3 => grain(&Plane::zeros(size.0, size.1), rng),
            3..7 => lines(size, rng),
            _ => any_marks(size, rng),
        };
        let (mean, strength) = (
            layer.values.iter().sum::<f32>() / layer.values.len() as f32,
            log_between(rng, 0.15, 1.8),
        );
        layer
            .values
            .iter_mut()
            .for_each(|ink| *ink = (*ink - mean) * strength);
        Self(layer)
    }

    /// The mark that `touch` left, too faint to be taken for the next finger.
    pub fn residue(touch: &Image, rng: &mut Rng) -> Self {
        let strength = log_between(rng, 0.08, 0.4);
        Self(ink_of(touch).mapped(|ink| strength * ink.clamp(0.0, 1.0)))
    }

    pub fn over(&self, image: &Image) -> Image {
        let (dark, light) = tones_of(image);
        let greys = image
            .pixels()
            .iter()
            .zip(&self.0.values)
            .map(|(&grey, ink)| f32::from(grey) - (light - dark) * ink);
        image.repainted(&Plane {
            values: greys.collect(),
            ..self.0
        })
    }
}

/// Columns or rows that each have an offset of their own: at random, in stripes, or a few far off.
fn lines((width, height): (usize, usize), rng: &mut Rng) -> Plane {
    let (kind, period) = (rng.u32(..4), rng.usize(2..17));
    let offset = |line: usize| match kind {
        0 => 0.2 * bell(rng),
        1 | 2 => 0.5 * f32::from(line % period < period.div_ceil(2)),
        _ => f32::from(rng.usize(..2 * period) == 0) * between(rng, -1.0, 1.0),
    };
    let (offsets, are_columns) = (
        Vec::from_iter((0..width.max(height)).map(offset)),
        rng.f32() < 0.7,
    );
    let values =
        (0..width * height).map(|i| offsets[if are_columns { i % width } else { i / width }]);
    Plane {
        values: values.collect(),
        width,
        height,
    }
}

pub(super) struct Sensor {
    pub size: (usize, usize),
    /// The print's pixels for each of the sensor's; negative if it sees a mirror image.
    scale: f32,
    pub faults: Option<Faults>,
    /// The sigma of a sensor that resolves no pores, in its pixels.
    blur: Option<f32>,
    /// The share of impressions that are degraded.
    pub wear: f32,
}

impl Sensor {
    pub fn new(size: (usize, usize), is_plain: bool, rng: &mut Rng) -> Self {
        let scale = if rng.f32() < 0.2 && !is_plain {
            log_between(rng, 0.75, 1.45)
        } else {
            (0.06 * bell(rng)).exp()
        };
        Self {
            size,
            scale: if rng.bool() { scale } else { -scale },
            faults: (!is_plain && rng.f32() < 0.3).then(|| Faults::new(size, rng)),
            blur: (!is_plain && rng.f32() < 0.2).then(|| between(rng, 0.8, 1.7)),
            wear: if is_plain {
                0.0
            } else {
                [0.0, 0.3, 0.9][rng.usize(..3)]
            },
        }
    }

    /// Where the sensor's pixels lie on a print, for a touch about `centre` that is turned by `turn`
    /// and stretched a little.
    pub fn window(&self, centre: Complex32, turn: Complex32, rng: &mut Rng) -> Frame {
        let drag = if self.wear > 0.0 {
            0.04 * rng.f32()
        } else {
            0.0
        };
        let mut stretch = || Complex32::new(1.0 + drag * bell(rng), 0.5 * drag * bell(rng));
        let along = turn * self.scale * stretch();
        let across = turn * Complex32::I * self.scale.abs() * stretch();
        let origin = centre - (along * self.size.0 as f32 + across * self.size.1 as f32) / 2.0;
        Frame {
            origin: (origin.re, origin.im),
            along: (along.re, along.im),
            across: (across.re, across.im),
        }
    }

    /// What it sees of `print` through `window`, without its faults.
    pub fn touch(&self, print: &Image, window: &Frame) -> Result<Image> {
        let touch = print.along_rows(self.size, |y| window.point(0.0, y), window.along)?;
        let Some(sigma) = self.blur else {
            return Ok(touch);
        };
        let taps = |length| Taps::gaussian(length, length, 1.0, sigma);
        let (width, height) = self.size;
        Ok(touch.repainted(&Plane::filtered_from(
            touch.pixels(),
            width,
            f32::from,
            &taps(width),
            &taps(height),
        )))
    }
}
