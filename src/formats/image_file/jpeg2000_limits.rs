//! Bounds what a JPEG 2000 header can make its decoder allocate.
//!
//! The decoder keeps a structure for each code block and layer before it reads any data, so a few
//! bytes that ask for tiny tiles or precincts would take gigabytes.

use crate::error::{Result, check_limit};

/// As many as the format can number.
const MAX_TILES: usize = 65_535;
const MAX_COMPONENTS: usize = 4;
/// Counted once for each layer and [`BLOCK_WEIGHT`] times more. The largest image in blocks of
/// 32 × 32 may have 80 layers.
const MAX_BLOCKS: usize = 1 << 23;
const BLOCK_WEIGHT: usize = 8;

const SIZE: u8 = 0x51;
const CODING: u8 = 0x52;
const COMPONENT_CODING: u8 = 0x53;
const START_OF_TILE: u8 = 0x90;
const START_OF_DATA: u8 = 0x93;

/// Checks the main header and each tile's. What cannot be read is left for the decoder to refuse.
pub(super) fn check(codestream: &[u8]) -> Result<()> {
    let (mut pixels, mut tiles, mut components) = (0, 1, 1);
    let (mut blocks, mut layers) = (0, 1);
    let (mut at, mut tile_end) = (2, 0);
    while let Some(&[0xff, marker, high, low]) = codestream.get(at..).and_then(<[u8]>::first_chunk)
    {
        let segment = &codestream[at + 4..];
        let number = |at: usize, length: usize| {
            let bytes = segment.iter().skip(at).take(length);
            bytes.fold(0, |number, &byte| number << 8 | usize::from(byte))
        };
        match marker {
            SIZE => {
                // The image's far corner and its origin, then a tile's size and the first one's origin.
                let span = |axis: usize, origin| {
                    number(2 + axis, 4).saturating_sub(number(origin + axis, 4))
                };
                let tiles_along =
                    |axis: usize| span(axis, 26).div_ceil(number(18 + axis, 4).max(1));
                pixels = span(0, 10).saturating_mul(span(4, 10));
                (tiles, components) =
                    (tiles_along(0).saturating_mul(tiles_along(4)), number(34, 2));
                check_limit("the number of JPEG 2000 tiles", tiles, MAX_TILES)?;
                check_limit(
                    "the number of JPEG 2000 components",
                    components,
                    MAX_COMPONENTS,
                )?;
            }
            CODING => {
                layers = layers.max(number(2, 2));
                blocks = blocks.max(code_blocks(pixels, tiles, number(0, 1), |i| {
                    number(5 + i, 1)
                }));
            }
            COMPONENT_CODING => {
                blocks = blocks.max(code_blocks(pixels, tiles, number(1, 1), |i| {
                    number(2 + i, 1)
                }));
            }
            START_OF_TILE => tile_end = at.saturating_add(number(2, 4)),
            START_OF_DATA if tile_end > at => {
                at = tile_end;
                continue;
            }
            START_OF_DATA => break,
            _ => {}
        }
        at += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    let weighted = blocks.saturating_mul(components * (layers + BLOCK_WEIGHT));
    check_limit(
        "the weighted number of JPEG 2000 code blocks",
        weighted,
        MAX_BLOCKS,
    )
}

/// About how many one component has. Its `parameter`s are the number of levels, a block's width and
/// height as powers of two less two, two others, and then each resolution's precinct if `style` says so.
fn code_blocks(
    pixels: usize,
    tiles: usize,
    style: usize,
    parameter: impl Fn(usize) -> usize,
) -> usize {
    let levels = parameter(0);
    let in_resolution = |resolution: usize| {
        let precinct = if style & 1 == 1 {
            parameter(5 + resolution)
        } else {
            0xff
        };
        // A precinct is half as wide and high in each of its bands.
        let side = |block: usize, precinct: usize| (block + 2).min(precinct.saturating_sub(1));
        let area = side(parameter(1), precinct & 0x0f) + side(parameter(2), precinct >> 4);
        let shift = (2 * (levels - resolution) + area) as u32;
        pixels.checked_shr(shift).unwrap_or(0).saturating_add(tiles)
    };
    (0..=levels)
        .map(in_resolution)
        .fold(0, usize::saturating_add)
}
