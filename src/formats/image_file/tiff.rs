//! The tags of a TIFF or Exif directory that the decoder does not hand out.

use crate::formats::raw::luma;
use crate::formats::resolution::CM_PER_INCH;

const BITS_PER_SAMPLE: u16 = 258;
pub(super) const PHOTOMETRIC: u16 = 262;
const X_RESOLUTION: u16 = 282;
const Y_RESOLUTION: u16 = 283;
const RESOLUTION_UNIT: u16 = 296;
const COLOUR_MAP: u16 = 320;

const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;

const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u16 = 3;

/// A count, then entries of tag, type, count, and a value or its offset.
#[derive(Clone, Copy)]
pub(super) struct Directory<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
    start: usize,
}

impl<'a> Directory<'a> {
    pub fn first_of(bytes: &'a [u8]) -> Option<Self> {
        let is_big_endian = bytes.starts_with(b"MM");
        let header = Self {
            bytes,
            is_big_endian,
            start: 0,
        };
        let start = header.long(4).filter(|&start| start < bytes.len())?;
        Some(Self { start, ..header })
    }

    pub fn dpi(self) -> Option<[f32; 2]> {
        let to_dpi = match self
            .value_of(RESOLUTION_UNIT, SHORT)
            .and_then(|at| self.short(at))
        {
            Some(2) | None => 1.0,
            Some(3) => CM_PER_INCH,
            Some(_) => return None,
        };
        let dpi = |tag| {
            let at = self.long(self.value_of(tag, RATIONAL)?)?;
            Some(self.long(at)? as f32 / self.long(at + 4)? as f32 * to_dpi)
        };
        let across = dpi(X_RESOLUTION)?;
        Some([across, dpi(Y_RESOLUTION).unwrap_or(across)])
    }

    /// For an 8-bit palette image: the file relabelled so that it decodes to its indices, and the
    /// grey of each index.
    pub fn split_palette(self) -> Option<(Vec<u8>, [u8; 256])> {
        let photometric = self.value_of(PHOTOMETRIC, SHORT)?;
        let bits = self.value_of(BITS_PER_SAMPLE, SHORT)?;
        if self.short(photometric)? != PALETTE || self.short(bits)? != 8 {
            return None;
        }
        // All the reds, then the greens, then the blues, in 16 bits; some writers use only 8.
        let at = self.long(self.value_of(COLOUR_MAP, SHORT)?)?;
        let map: Vec<u16> = (0..3 * 256)
            .map(|i| self.short(at + 2 * i))
            .collect::<Option<_>>()?;
        let shift = if map.iter().all(|&value| value < 256) {
            0
        } else {
            8
        };
        let grey =
            |index: usize| luma([0, 256, 512].map(|plane| (map[plane + index] >> shift) as u8));
        let mut indices = self.bytes.to_vec();
        indices[photometric + usize::from(self.is_big_endian)] = BLACK_IS_ZERO;
        Some((indices, std::array::from_fn(grey)))
    }

    /// The whole number at `index` among the values of `tag`.
    pub fn number(self, tag: u16, index: usize) -> Option<usize> {
        let as_short = self.value_of(tag, SHORT).map(|field| (field, 2));
        let (field, each) = as_short.or_else(|| Some((self.value_of(tag, LONG)?, 4)))?;
        let count = self.long(field - 4).filter(|&count| index < count)?;
        let start = if count <= 4 / each {
            field
        } else {
            self.long(field)?
        };
        match each {
            2 => self.short(start + 2 * index).map(usize::from),
            _ => self.long(start + 4 * index),
        }
    }

    /// Where the value field of `tag` is, if the tag has that type.
    fn value_of(self, tag: u16, kind: u16) -> Option<usize> {
        let mut entries =
            (0..usize::from(self.short(self.start)?)).map(|i| self.start + 2 + 12 * i);
        let entry = entries.find(|&at| self.short(at) == Some(tag))?;
        (self.short(entry + 2)? == kind).then_some(entry + 8)
    }

    fn short(self, at: usize) -> Option<u16> {
        self.big_endian(at).map(u16::from_be_bytes)
    }

    fn long(self, at: usize) -> Option<usize> {
        Some(u32::from_be_bytes(self.big_endian(at)?) as usize)
    }

    fn big_endian<const N: usize>(self, at: usize) -> Option<[u8; N]> {
        let mut bytes: [u8; N] = *self.bytes.get(at..)?.first_chunk()?;
        if !self.is_big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }
}
