//! Uncompressed pixels of any depth, as 8-bit grey.

use crate::error::{Error, Result};

const RGB_BITS: usize = 24;

/// How uncompressed pixels are stored. Samples are big-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Depth {
    /// 1 to 16 for grey, or 24 for red, green and blue.
    pub bits: usize,
    /// Whether pixels share bytes, the first in the high bits.
    pub is_packed: bool,
}

impl Depth {
    /// A byte for each pixel.
    pub const BYTE: Self = Self::packed(8);
    /// Two pixels a byte, as serial sensor modules send them.
    pub const HALF_BYTE: Self = Self::packed(4);

    pub const fn packed(bits: usize) -> Self {
        Self {
            bits,
            is_packed: true,
        }
    }

    fn stored_bits(self) -> usize {
        match self.is_packed {
            true => self.bits,
            false => self.bits.next_multiple_of(8),
        }
    }

    /// The bytes that an image takes: with its rows run together, and with each in whole bytes.
    pub fn lengths(self, (width, height): (usize, usize)) -> [usize; 2] {
        let row = width.saturating_mul(self.stored_bits());
        [
            row.saturating_mul(height).div_ceil(8),
            row.div_ceil(8).saturating_mul(height),
        ]
    }

    /// The grey of each pixel. The size has been checked, and bytes past the last row are ignored.
    pub fn to_grey(self, bytes: &[u8], (width, height): (usize, usize)) -> Result<Vec<u8>> {
        let (bits, stored) = (self.bits, self.stored_bits());
        if !matches!(bits, 1..=16 | RGB_BITS) {
            return Err(Error::Unsupported(format!("pixels of {bits} bits")));
        }
        let [least, padded] = self.lengths((width, height));
        let Some(whole) = bytes.get(..least) else {
            return Err(Error::InvalidImage(format!(
                "{width}x{height} pixels of {bits} bits take {least} bytes, but there are {}",
                bytes.len()
            )));
        };
        let row_bits = match bytes.len() == padded {
            true => 8 * padded / height,
            false => width * stored,
        };
        let white = (1u32 << bits) - 1;
        let grey = |at: usize| {
            let window = [0, 1, 2, 3].map(|i| bytes.get(at / 8 + i).copied().unwrap_or(0));
            let sample = (u32::from_be_bytes(window) << (at % 8)) >> (32 - stored);
            ((sample.min(white) * 255 + white / 2) / white) as u8
        };
        Ok(match bits {
            8 => whole.to_vec(),
            RGB_BITS => whole.as_chunks().0.iter().copied().map(luma).collect(),
            _ => (0..height)
                .flat_map(|y| (0..width).map(move |x| grey(y * row_bits + x * stored)))
                .collect(),
        })
    }
}

/// ITU-R BT.601 weights that sum to 256, so that equal channels give exactly their value.
pub(super) fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}
