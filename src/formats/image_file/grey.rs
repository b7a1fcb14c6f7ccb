//! Colour, transparency and 16 bits to 8-bit grey.

use image::ColorType;

use crate::error::{Error, Result};
use crate::formats::raw::luma;

pub(super) fn from_samples(samples: Vec<u8>, colour: ColorType) -> Result<Vec<u8>> {
    let channels = colour.channel_count();
    let samples = match colour.bytes_per_pixel() / channels {
        1 => samples,
        2 => narrowed(&samples),
        _ => {
            return Err(Error::Unsupported(
                "an image of floating-point samples".into(),
            ));
        }
    };
    Ok(match channels {
        1 => samples,
        2 => over_white(samples.as_chunks().0, |&[grey, alpha]| (grey, alpha)),
        3 => samples.as_chunks().0.iter().copied().map(luma).collect(),
        _ => over_white(samples.as_chunks().0, |&[r, g, b, a]| (luma([r, g, b]), a)),
    })
}

/// The top eight of the bits in use: sensors store 8, 10, 12 or 14 in a 16-bit sample.
fn narrowed(samples: &[u8]) -> Vec<u8> {
    let values = samples
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u16::from_ne_bytes(bytes));
    let used = values.clone().fold(0, |all, value| all | value);
    let shift = (u16::BITS - used.leading_zeros())
        .next_multiple_of(2)
        .saturating_sub(8);
    values.map(|value| (value >> shift) as u8).collect()
}

/// An alpha that is the same everywhere, even zero, is an unused channel.
fn over_white<P>(pixels: &[P], split: impl Fn(&P) -> (u8, u8) + Clone) -> Vec<u8> {
    let pixels = pixels.iter().map(split);
    let first_alpha = pixels.clone().next().map(|(_, alpha)| alpha);
    if pixels.clone().all(|(_, alpha)| Some(alpha) == first_alpha) {
        return pixels.map(|(grey, _)| grey).collect();
    }
    let ink = |(grey, alpha): (u8, u8)| (u16::from(!grey) * u16::from(alpha) + 127) / 255;
    pixels.map(|pixel| !(ink(pixel) as u8)).collect()
}
