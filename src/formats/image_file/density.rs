//! The resolution that a WSQ, PNG, BMP or JPEG header states, in dpi across and down.

use std::io::Cursor;

use super::tiff::Directory;
use crate::error::{Error, Result};
use crate::formats::kind::Codec;
use crate::formats::resolution::CM_PER_INCH;
use crate::image::{MAX_DPI, MIN_DPI};

pub(super) const INCHES_PER_METRE: f32 = 1.0 / 0.0254;

/// Below this a resolution is a screen's or a placeholder, not a scanner's.
pub(super) const LEAST_SCANNER_DPI: f32 = 100.0;

/// The `PPI` line of NIST's comment, among a WSQ stream's `comments`. It is often wrong, so
/// one that is out of range counts as none.
pub(super) fn wsq(comments: &[Vec<u8>]) -> Option<[f32; 2]> {
    /// Many streams of NIST's own 500 dpi samples say this.
    const PLACEHOLDER: f32 = 255.0;
    let comment = comments.iter().find(|text| text.starts_with(b"NIST_COM"))?;
    let comment = String::from_utf8_lossy(comment);
    let ppi = comment.split(['\n', '\0']).find_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|&name| name == "PPI")?;
        words.next()?.parse().ok()
    });
    ppi.filter(|&ppi| ppi != PLACEHOLDER && (MIN_DPI..=MAX_DPI).contains(&ppi))
        .map(|ppi| [ppi; 2])
}

pub(super) fn png(bytes: &[u8]) -> Option<[f32; 2]> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    let stated = decoder.read_info().ok()?.info().pixel_dims?;
    let per_metre = [stated.xppu, stated.yppu];
    (stated.unit == png::Unit::Meter).then(|| per_metre.map(|n| n as f32 / INCHES_PER_METRE))
}

pub(super) fn bmp(bytes: &[u8]) -> Option<[f32; 2]> {
    const HEADER_LENGTH: usize = 14;
    const PER_METRE: [usize; 2] = [38, 42];
    const SHORTEST_WITH_RESOLUTION: i32 = 40;
    let field = |at: usize| Some(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let per_metre = [field(PER_METRE[0])?, field(PER_METRE[1])?];
    (field(HEADER_LENGTH)? >= SHORTEST_WITH_RESOLUTION)
        .then(|| per_metre.map(|n| n as f32 / INCHES_PER_METRE))
}

/// JFIF's resolution, or Exif's where that is none or a screen's.
///
/// Also refuses a file with no end marker, which the decoder would fill out with grey.
pub(super) fn jpeg(bytes: &[u8]) -> Result<Option<[f32; 2]>> {
    const START_OF_SCAN: u8 = 0xda;
    const LOSSLESS_FRAME: u8 = 0xc3;
    const APP0: u8 = 0xe0;
    const APP1: u8 = 0xe1;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let (mut rest, mut in_jfif, mut in_exif) = (&bytes[2..], None, None);
    while let &[0xff, marker, high, low, ..] = rest {
        if marker == 0xff {
            rest = &rest[1..];
            continue;
        }
        let end = 2 + usize::from(u16::from_be_bytes([high, low]));
        match (marker, rest.get(4..end)) {
            (START_OF_SCAN, _) | (_, None) => break,
            (LOSSLESS_FRAME, _) => return Err(Error::Unsupported("lossless JPEG".into())),
            (APP0, Some(segment)) => in_jfif = in_jfif.or_else(|| jfif(segment)),
            (APP1, Some(segment)) => in_exif = in_exif.or_else(|| exif(segment)),
            _ => {}
        }
        rest = &rest[end..];
    }
    if !rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE) {
        return Err(Codec::Jpeg.malformed("it is cut short"));
    }
    Ok(in_jfif.filter(|[x, _]| *x >= LEAST_SCANNER_DPI).or(in_exif))
}

fn jfif(segment: &[u8]) -> Option<[f32; 2]> {
    let &[_, _, unit, x_high, x_low, y_high, y_low] =
        segment.strip_prefix(b"JFIF\0")?.first_chunk()?;
    let to_dpi = match unit {
        1 => 1.0,
        2 => CM_PER_INCH,
        _ => return None,
    };
    Some([[x_high, x_low], [y_high, y_low]].map(|n| f32::from(u16::from_be_bytes(n)) * to_dpi))
}

fn exif(segment: &[u8]) -> Option<[f32; 2]> {
    Directory::first_of(segment.strip_prefix(b"Exif\0\0")?)?.dpi()
}
