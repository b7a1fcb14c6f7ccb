//! JPEG 2000, as a JP2 file or a bare codestream.

use hayro_jpeg2000::{DecodeSettings, DecoderContext};
use image::ColorType;

use super::decoded::{Admit, Decoded, check_sample_bytes};
use super::density::INCHES_PER_METRE;
use super::{grey, jpeg2000_limits};
use crate::error::{Error, Result};
use crate::formats::kind::Codec;

const START_OF_CODESTREAM: [u8; 4] = [0xff, 0x4f, 0xff, 0x51];
const END_OF_CODESTREAM: [u8; 2] = [0xff, 0xd9];

pub(super) fn decode(bytes: &[u8], admit: Admit) -> Result<Decoded> {
    let malformed = |error| Codec::Jpeg2000.malformed(error);
    let start = bytes
        .windows(4)
        .position(|marks| marks == START_OF_CODESTREAM);
    jpeg2000_limits::check(&bytes[start.unwrap_or(bytes.len())..])?;
    let image = hayro_jpeg2000::Image::new(bytes, &DecodeSettings::default()).map_err(malformed)?;
    let (width, height, dpi) = (image.width() as usize, image.height() as usize, dpi(bytes));
    admit(width, height, dpi)?;
    let colour = match (image.color_space().num_channels(), image.has_alpha()) {
        (1, false) => ColorType::L8,
        (1, true) => ColorType::La8,
        (3, false) => ColorType::Rgb8,
        (3, true) => ColorType::Rgba8,
        (channels, _) => {
            let what = format!("a JPEG 2000 image of {channels} colours");
            return Err(Error::Unsupported(what));
        }
    };
    check_sample_bytes(width * height * usize::from(colour.channel_count()) * size_of::<f32>())?;
    // The decoder would give a blurred print for the part that is there.
    if !bytes.windows(2).rev().any(|pair| pair == END_OF_CODESTREAM) {
        return Err(Codec::Jpeg2000.malformed("it is cut short"));
    }
    let mut context = DecoderContext::default();
    let samples = image.decode(&mut context).map_err(malformed)?.data_u8();
    let samples = samples.map_err(|error| Codec::Jpeg2000.malformed(error))?;
    Ok(Decoded {
        pixels: grey::from_samples(samples, colour)?,
        width,
        height,
        dpi,
    })
}

/// The resolution of the capture, or else the one for display.
fn dpi(bytes: &[u8]) -> Option<[f32; 2]> {
    let both = content(content(bytes, b"jp2h")?, b"res ")?;
    let stated: [u8; 10] = *(content(both, b"resc").or(content(both, b"resd"))?).first_chunk()?;
    let short = |at: usize| f32::from(u16::from_be_bytes([stated[at], stated[at + 1]]));
    // Fractions in points a metre, the vertical one first, and then their powers of ten.
    Some([1, 0].map(|axis| {
        let power = 10f32.powi(stated[8 + axis].cast_signed().into());
        short(4 * axis) / short(4 * axis + 2) * power / INCHES_PER_METRE
    }))
}

/// What the box `name` holds, among `boxes`. Each has its length and its name first.
fn content<'a>(mut boxes: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let length = u32::from_be_bytes(*boxes.first_chunk()?) as usize;
        let (own, content) = boxes.split_off(..length)?.get(4..)?.split_first_chunk()?;
        if own == name {
            return Some(content);
        }
    }
}
