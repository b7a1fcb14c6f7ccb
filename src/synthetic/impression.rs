//! How a finger is pressed on a sensor.

use fastrand::Rng;

use super::signed;
use crate::error::{Error, Result};
use crate::geometry::Angle;
use crate::image::{Image, STANDARD_DPI};

const MAX_CREASES: usize = 100;

/// One placing of a finger. Lengths other than the image's size are in pixels at 500 dpi.
///
/// The default is upright, centred, undistorted and clean, on 320x400 pixels at 500 dpi.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impression {
    /// Pixels in a row of the image.
    pub width: usize,
    /// Rows in the image.
    pub height: usize,
    /// The image's resolution.
    pub dpi: f32,
    /// The finger's turn, counter-clockwise.
    pub rotation: Angle,
    /// From the image's centre to the finger's, right and down.
    pub shift: (f32, f32),
    /// About how far stretching moves the skin at the print's edge, from 0 to 20.
    pub distortion: f32,
    /// From -1, dry with thin ridges, to 1, pressed hard with thin valleys.
    pub pressure: f32,
    /// Grain and blotches, from 0 to 1.
    pub noise: f32,
    /// How many white creases cross the ridges, up to 100.
    pub creases: usize,
    /// The half-width and half-height of the oval of skin that touches the sensor.
    pub contact: (f32, f32),
    /// Chooses the distortion, the noise and the creases.
    pub seed: u64,
}

impl Default for Impression {
    fn default() -> Self {
        Self {
            width: 320,
            height: 400,
            dpi: STANDARD_DPI,
            rotation: Angle::ZERO,
            shift: (0.0, 0.0),
            distortion: 0.0,
            pressure: 0.0,
            noise: 0.0,
            creases: 0,
            contact: (145.0, 185.0),
            seed: 0,
        }
    }
}

impl Impression {
    /// An everyday placing: up to 15 degrees and 20 pixels off, with some distortion and noise.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed).fork();
        Self {
            rotation: Angle::from_degrees(15.0 * signed(rng)),
            shift: (20.0 * signed(rng), 20.0 * signed(rng)),
            distortion: 2.0 + 4.0 * rng.f32(),
            pressure: 0.4 * signed(rng),
            noise: 0.15 + 0.25 * rng.f32(),
            creases: rng.usize(..3),
            contact: (140.0 + 10.0 * signed(rng), 180.0 + 12.0 * signed(rng)),
            seed,
            ..Self::default()
        }
    }

    /// The same placing and field of view on a sensor of another resolution.
    pub fn at_dpi(self, dpi: f32) -> Self {
        let scaled = |length: usize| (length as f32 * dpi / self.dpi).round() as usize;
        Self {
            width: scaled(self.width),
            height: scaled(self.height),
            dpi,
            ..self
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        Image::check_shape(self.width, self.height, self.dpi)?;
        let ranges = [
            ("rotation", self.rotation.degrees(), 0.0..=360.0),
            ("shift", self.shift.0.hypot(self.shift.1), 0.0..=1e5),
            ("distortion", self.distortion, 0.0..=20.0),
            ("pressure", self.pressure, -1.0..=1.0),
            ("noise", self.noise, 0.0..=1.0),
            ("creases", self.creases as f32, 0.0..=MAX_CREASES as f32),
            ("contact width", self.contact.0, 1.0..=1e3),
            ("contact height", self.contact.1, 1.0..=1e3),
        ];
        match ranges
            .iter()
            .find(|(_, value, range)| !range.contains(value))
        {
            Some((name, value, range)) => Err(Error::InvalidArgument(format!(
                "the impression's {name} is {value}, outside {} to {}",
                range.start(),
                range.end()
            ))),
            None => Ok(()),
        }
    }
}
