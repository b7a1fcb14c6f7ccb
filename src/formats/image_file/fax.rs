//! Black-and-white TIFF in the Group 3 fax codes, which the TIFF decoder lacks.

use hayro_ccitt::{DecodeSettings, Decoder, EncodingMode};

use super::decoded::{Admit, Decoded};
use super::tiff::{Directory, PHOTOMETRIC};
use crate::error::Result;
use crate::formats::kind::Codec;

const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const COMPRESSION: u16 = 259;
const FILL_ORDER: u16 = 266;
const STRIP_OFFSETS: u16 = 273;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_LENGTHS: u16 = 279;
const GROUP_3_OPTIONS: u16 = 292;

/// Group 3's codes, with each row in whole bytes and no marks between rows.
const MODIFIED_HUFFMAN: usize = 2;
const GROUP_3: usize = 3;
const LOW_BIT_FIRST: usize = 2;
const TWO_DIMENSIONAL: usize = 1;

struct Rows {
    pixels: Vec<u8>,
    width: usize,
    /// The grey of the first run in each row.
    first: u8,
}

impl Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut grey) = (self.pixels.len(), self.first);
        for end in changes.iter().map(|&x| x as usize).chain([self.width]) {
            let end = (start + end.min(self.width)).max(self.pixels.len());
            self.pixels.resize(end, grey);
            grey = !grey;
        }
    }
}

pub(super) fn is_group_3(directory: &Directory) -> bool {
    matches!(
        directory.number(COMPRESSION, 0),
        Some(MODIFIED_HUFFMAN | GROUP_3)
    )
}

pub(super) fn decode(bytes: &[u8], directory: Directory, admit: Admit) -> Result<Decoded> {
    let tag = |tag| directory.number(tag, 0).unwrap_or(0);
    let (width, height, dpi) = (tag(WIDTH), tag(HEIGHT), directory.dpi());
    admit(width, height, dpi)?;
    let rows_per_strip = directory.number(ROWS_PER_STRIP, 0).unwrap_or(height).max(1);
    let has_marks = tag(COMPRESSION) == GROUP_3;
    let mut rows = Rows {
        pixels: Vec::with_capacity(width * height),
        width,
        first: if tag(PHOTOMETRIC) == 0 { 255 } else { 0 },
    };
    // Strips may overlap, so their lengths are bounded together.
    let mut unread = bytes.len();
    for (index, top) in (0..height).step_by(rows_per_strip).enumerate() {
        let strip = || {
            let length = directory
                .number(STRIP_LENGTHS, index)
                .filter(|&n| n <= unread)?;
            bytes
                .get(directory.number(STRIP_OFFSETS, index)?..)?
                .get(..length)
        };
        let strip = strip().ok_or_else(|| Codec::Tiff.malformed("it is cut short"))?;
        unread -= strip.len();
        let strip = match tag(FILL_ORDER) {
            LOW_BIT_FIRST => &Vec::from_iter(strip.iter().map(|byte| byte.reverse_bits())),
            _ => strip,
        };
        let settings = DecodeSettings {
            columns: width as u32,
            rows: rows_per_strip.min(height - top) as u32,
            end_of_block: false,
            end_of_line: has_marks,
            rows_are_byte_aligned: !has_marks,
            encoding: match tag(GROUP_3_OPTIONS) & TWO_DIMENSIONAL {
                0 => EncodingMode::Group3_1D,
                _ => EncodingMode::Group3_2D,
            },
            strict: true,
            cancel: None,
        };
        hayro_ccitt::decode(strip, &mut rows, &settings).map_err(|e| Codec::Tiff.malformed(e))?;
    }
    if rows.pixels.len() != width * height {
        return Err(Codec::Tiff.malformed("its strips do not hold all its rows"));
    }
    Ok(Decoded {
        pixels: rows.pixels,
        width,
        height,
        dpi,
    })
}
