//! One impression of one finger in a record.

use super::{Standard, UNKNOWN_VENDOR};
use crate::error::{Error, Result};
use crate::formats::resolution::{CM_PER_INCH, per_centimetre, round_dpi};
use crate::geometry::{Minutia, check_minutiae};
use crate::image::{Image, MAX_DPI, MIN_DPI};

/// One impression of one finger.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// In pixels of the view's image, which are not square if the resolutions differ.
    pub minutiae: Vec<Minutia>,
    /// Whether the minutiae's qualities were measured. If not, each reads as 1.
    pub has_minutia_quality: bool,
    /// The image's width.
    pub width: u16,
    /// The image's height.
    pub height: u16,
    /// Pixels per centimetre across: 197 for 500 dpi.
    pub x_resolution: u16,
    /// Pixels per centimetre down.
    pub y_resolution: u16,
    /// 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left.
    pub finger: u8,
    /// Which view of that finger this is, from 0 to 15.
    pub number: u8,
    /// 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 8 swiped.
    pub impression: u8,
    /// The print's quality from 0 to 100, or 255 where measuring it failed.
    pub quality: Option<u8>,
    /// The vendor's code for the sensor, or 0.
    pub sensor: u16,
    pub(super) capture: Capture,
    /// The extension blocks as they were stored, and the standard that they are laid out for.
    pub(super) extension_area: (Vec<u8>, Standard),
}

/// Fields that are only carried from reading to writing.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Capture {
    /// The standard whose finger and impression codes the view has, if it came from a record.
    pub read_as: Option<Standard>,
    /// The sensor's compliance flags, in the top four bits.
    pub compliance: u8,
    /// The vendor and algorithm of the view's quality.
    pub quality_source: [u8; 4],
    // The rest is in ISO 19794-2:2011 alone.
    pub time_and_sensor: [u8; 12],
    pub further_qualities: Vec<[u8; 5]>,
    pub certificates: Vec<[u8; 3]>,
    pub ending_placement: u8,
}

impl View {
    /// A live plain view of an unknown finger. The minutiae must lie in the image.
    pub fn new(minutiae: &[Minutia], width: usize, height: usize, dpi: f32) -> Result<Self> {
        Image::check_shape(width, height, dpi)?;
        check_minutiae(minutiae)?;
        // NBIS's flipped y reaches one pixel past the edge, and a refined position may too.
        let inside = |value: f32, side: usize| {
            (-1.0..=side as f32)
                .contains(&value)
                .then(|| value.clamp(0.0, (side - 1) as f32))
        };
        let placed =
            |(index, m): (usize, &Minutia)| match inside(m.x, width).zip(inside(m.y, height)) {
                Some((x, y)) => Ok(Minutia { x, y, ..*m }),
                None => Err(Error::InvalidMinutia {
                    index,
                    reason: format!("({}, {}) is outside the {width}x{height} image", m.x, m.y),
                }),
            };
        Ok(Self {
            minutiae: minutiae
                .iter()
                .enumerate()
                .map(placed)
                .collect::<Result<_>>()?,
            width: width as u16,
            height: height as u16,
            x_resolution: per_centimetre(dpi),
            y_resolution: per_centimetre(dpi),
            ..Self::blank()
        })
    }

    pub(in crate::formats) fn blank() -> Self {
        let [high, low] = UNKNOWN_VENDOR.to_be_bytes();
        let mut time_and_sensor = [0; 12];
        time_and_sensor[..9].fill(0xff); // An unknown date and time.
        Self {
            minutiae: Vec::new(),
            has_minutia_quality: true,
            width: 0,
            height: 0,
            x_resolution: 0,
            y_resolution: 0,
            finger: 0,
            number: 0,
            impression: 0,
            quality: None,
            sensor: 0,
            capture: Capture {
                read_as: None,
                compliance: 0,
                quality_source: [high, low, 0, 1],
                time_and_sensor,
                further_qualities: Vec::new(),
                certificates: Vec::new(),
                ending_placement: 0,
            },
            extension_area: (Vec::new(), Standard::Iso2005),
        }
    }

    /// The resolution, if the pixels are square and it is within 250 to 1,200 dpi.
    pub fn dpi(&self) -> Option<f32> {
        dpi_of(self.x_resolution).filter(|_| self.x_resolution == self.y_resolution)
    }

    /// The view stretched to the finer of its two resolutions, which is how to match it.
    ///
    /// Directions stay as they are. If anything moves, extension blocks are left behind.
    pub fn with_square_pixels(&self) -> Self {
        let (across, down) = (self.x_resolution, self.y_resolution);
        if across == down || dpi_of(across).and(dpi_of(down)).is_none() {
            return self.clone();
        }
        let finer = across.max(down);
        let [x_scale, y_scale] = [across, down].map(|own| f32::from(finer) / f32::from(own));
        let stretch = |at: f32, scale: f32| (at + 0.5) * scale - 0.5;
        let stretched = |m: &Minutia| Minutia {
            x: stretch(m.x, x_scale),
            y: stretch(m.y, y_scale),
            ..*m
        };
        Self {
            minutiae: self.minutiae.iter().map(stretched).collect(),
            width: (f32::from(self.width) * x_scale).round() as u16,
            height: (f32::from(self.height) * y_scale).round() as u16,
            x_resolution: finer,
            y_resolution: finer,
            extension_area: Self::blank().extension_area,
            ..self.clone()
        }
    }

    /// States one resolution for both axes. Nothing moves.
    pub fn set_dpi(&mut self, dpi: f32) -> Result<()> {
        Image::check_shape(1, 1, dpi)?;
        [self.x_resolution, self.y_resolution] = [per_centimetre(dpi); 2];
        Ok(())
    }
}

fn dpi_of(resolution: u16) -> Option<f32> {
    let dpi = round_dpi(f32::from(resolution) * CM_PER_INCH);
    (MIN_DPI..=MAX_DPI).contains(&dpi).then_some(dpi)
}
