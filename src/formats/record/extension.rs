//! A view's extension blocks, each a type, a length and data.

use super::minutiae::COORDINATE_MASK;
use super::{Standard, View};
use crate::error::{Result, check_limit};
use crate::formats::cursor::{Cursor, push_u16s};

const HEADER_BYTES: usize = 4;
const RIDGE_COUNTS: u16 = 1;
const CORES_AND_DELTAS: u16 = 2;
const ZONAL_QUALITY: u16 = 3;

/// An extension block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extension {
    /// 1 for ridge counts, 2 for cores and deltas, 3 for zonal quality; from 256 on, a vendor's.
    pub kind: u16,
    /// What follows the type and the length.
    pub data: Vec<u8>,
}

impl View {
    /// The extension blocks, or `None` if a vendor filled their area with something else.
    /// Such an area is still written back as it was.
    pub fn extensions(&self) -> Option<Vec<Extension>> {
        // Writers disagree on whether a block's length counts its header. Where both readings fit,
        // the wrong one makes a block of type 0, which is reserved, or an empty one out of data.
        let readings = [HEADER_BYTES, 0].map(|header| split(&self.extension_area.0, header));
        let is_odd = |block: &Extension| block.kind == 0 || block.data.is_empty();
        (readings.into_iter().flatten()).min_by_key(|blocks| blocks.iter().any(is_odd))
    }

    /// Replaces the extension blocks. Standard ones are laid out as `standard` has them.
    pub fn set_extensions(&mut self, blocks: &[Extension], standard: Standard) -> Result<()> {
        self.extension_area = (join(blocks)?, standard);
        Ok(())
    }
}

/// Writes the area's length and the area, and returns how many blocks were left out.
pub(super) fn write(
    out: &mut Vec<u8>,
    standard: Standard,
    view: &View,
    lost_minutiae: bool,
) -> Result<usize> {
    let (stored, from) = &view.extension_area;
    let (area, dropped) = match view.extensions() {
        Some(blocks) if *from != standard || lost_minutiae => {
            let count = blocks.len();
            let convert = |block| converted(block, *from, standard, lost_minutiae);
            let kept: Vec<Extension> = blocks.into_iter().filter_map(convert).collect();
            (&join(&kept)?, count - kept.len())
        }
        _ => (stored, 0),
    };
    push_u16s(out, &[area.len() as u16]);
    out.extend(area);
    Ok(dropped)
}

fn converted(
    mut block: Extension,
    from: Standard,
    to: Standard,
    lost_minutiae: bool,
) -> Option<Extension> {
    match block.kind {
        RIDGE_COUNTS if lost_minutiae => return None,
        RIDGE_COUNTS if (from == Standard::Iso2011) != (to == Standard::Iso2011) => {
            block.data = ridge_counts(&block.data, to == Standard::Iso2011)?;
        }
        ZONAL_QUALITY if from != to => return None,
        CORES_AND_DELTAS if from.is_iso() != to.is_iso() => {
            block.data = cores_and_deltas(&block.data, from, to)?;
        }
        _ => {}
    }
    Some(block)
}

/// A method, then two minutiae and the ridges between them. ISO 19794-2:2011 counts from 1, and has
/// 255 twice for a quadrant or octant with no neighbour, where the others have 0 twice.
fn ridge_counts(data: &[u8], to_2011: bool) -> Option<Vec<u8>> {
    const PLACEHOLDER: u8 = 255;
    let (&method, edges) = data.split_first()?;
    let (edges, []) = edges.as_chunks() else {
        return None;
    };
    let edge = |&[from, to, count]: &[u8; 3]| match (to_2011, to, count) {
        (true, 0, 0) if method != 0 => [from, PLACEHOLDER, PLACEHOLDER],
        (true, ..) => [from, to, count.min(PLACEHOLDER - 2) + 1],
        (false, _, PLACEHOLDER) => [from, 0, 0],
        (false, ..) => [from, to, count.saturating_sub(1)],
    };
    Some(
        [method]
            .into_iter()
            .chain(edges.iter().flat_map(edge))
            .collect(),
    )
}

/// An `area` whose last block claims one byte more than it has, with that length put right.
pub(super) fn shortened(area: &[u8]) -> Option<Vec<u8>> {
    let mut blocks = split(&[area, &[0]].concat(), HEADER_BYTES)?;
    blocks.last_mut()?.data.pop()?;
    join(&blocks).ok()
}

/// Two lists, each a count and then points with no angles or with all: one for a core, three for a
/// delta. ISO flags the angles in each point's x, and ANSI in the count.
fn cores_and_deltas(data: &[u8], from: Standard, to: Standard) -> Option<Vec<u8>> {
    const IN_COUNT: u8 = 0x40;
    const IN_X: u16 = 0x4000;
    let mut cursor = Cursor {
        format: from.name(),
        rest: data,
    };
    let mut out = Vec::new();
    for angle_count in [1, 3] {
        let count = cursor.u8().ok()?;
        let mut points = Vec::new();
        for _ in 0..count & 0x0f {
            let (x, y) = (cursor.u16().ok()?, cursor.u16().ok()?);
            let has_angles = if from.is_iso() {
                x & IN_X != 0
            } else {
                count & IN_COUNT != 0
            };
            let angles = cursor.take(angle_count * usize::from(has_angles)).ok()?;
            points.push((x & COORDINATE_MASK, y & COORDINATE_MASK, angles));
        }
        let with_angles = !points.is_empty() && points.iter().all(|point| !point.2.is_empty());
        out.push(
            points.len() as u8
                | if with_angles && !to.is_iso() {
                    IN_COUNT
                } else {
                    0
                },
        );
        for (x, y, angles) in points {
            push_u16s(
                &mut out,
                &[x | if with_angles && to.is_iso() { IN_X } else { 0 }, y],
            );
            if with_angles {
                out.extend(angles.iter().map(|&steps| to.steps(from.angle(steps))));
            }
        }
    }
    cursor.rest.is_empty().then_some(out)
}

fn split(area: &[u8], counted_header: usize) -> Option<Vec<Extension>> {
    let mut cursor = Cursor {
        format: "extension area",
        rest: area,
    };
    let mut blocks = Vec::new();
    while !cursor.rest.is_empty() {
        let (kind, length) = (cursor.u16().ok()?, cursor.u16().ok()?);
        let data = cursor
            .take(usize::from(length).checked_sub(counted_header)?)
            .ok()?
            .to_vec();
        blocks.push(Extension { kind, data });
    }
    Some(blocks)
}

fn join(blocks: &[Extension]) -> Result<Vec<u8>> {
    let length = |block: &Extension| HEADER_BYTES + block.data.len();
    let total = blocks.iter().map(length).sum();
    check_limit(
        "the extension blocks' size in bytes",
        total,
        u16::MAX.into(),
    )?;
    let mut area = Vec::with_capacity(total);
    for block in blocks {
        push_u16s(&mut area, &[block.kind, length(block) as u16]);
        area.extend(&block.data);
    }
    Ok(area)
}
