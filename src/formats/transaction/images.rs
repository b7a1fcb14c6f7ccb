//! The finger images of Type-4, Type-13 and Type-14 records.

use super::records::{FORMAT, Logical, parsed};
use crate::error::Result;
use crate::formats::cursor::Cursor;
use crate::formats::label::Label;
use crate::formats::part::{Content, Part, StoredImage, stated_dpi};
use crate::formats::raw::Depth;
use crate::formats::resolution::round_dpi;
use crate::image::{MAX_DPI, MIN_DPI, STANDARD_DPI};

const MM_PER_INCH: f32 = 25.4;

// Fields of the Type-1 record, in pixels a millimetre.
const SCANNED_RESOLUTION: u32 = 11;
const SENT_RESOLUTION: u32 = 12;

// Fields of a Type-13 or Type-14 record.
const IMPRESSION: u32 = 3;
const WIDTH: u32 = 6;
const HEIGHT: u32 = 7;
const UNIT: u32 = 8;
const RESOLUTIONS: [u32; 2] = [9, 10];
const COMPRESSION: u32 = 11;
const BITS: u32 = 12;
const POSITION: u32 = 13;
const MISSING_FINGERS: u32 = 18;

/// The resolutions that a transaction's header states for all its Type-4 records.
#[derive(Clone, Copy)]
pub(super) struct BinaryDpi {
    scanned: Option<f32>,
    sent: Option<f32>,
}

impl BinaryDpi {
    pub fn of(header: Logical) -> Self {
        let [scanned, sent] = [SCANNED_RESOLUTION, SENT_RESOLUTION].map(|field| {
            let dpi = header
                .first(field)
                .map(|per_mm: f32| round_dpi(per_mm * MM_PER_INCH));
            dpi.filter(|dpi| (MIN_DPI..=MAX_DPI).contains(dpi))
        });
        Self { scanned, sent }
    }
}

/// A Type-4 record.
pub(super) fn binary(record: Logical<'_>, stated: BinaryDpi) -> Result<Option<Part<'_>>> {
    let mut cursor = Cursor {
        format: FORMAT,
        rest: record.bytes,
    };
    let _length_and_number = cursor.take(5)?;
    let [impression, position, _other_positions @ .., is_native] = cursor.array::<8>()?;
    let size = (cursor.u16()?.into(), cursor.u16()?.into());
    let is_compressed = cursor.u8()? != 0;
    let native = stated.scanned.filter(|_| is_native != 0);
    let dpi = stated.sent.or(native).unwrap_or(STANDARD_DPI);
    // 255 fills the places of the list of positions that are not in use.
    let position = if position == u8::MAX { 0 } else { position };
    Ok((!cursor.rest.is_empty()).then(|| Part {
        label: Label::new(position, impression),
        content: Content::Image(StoredImage {
            bytes: cursor.rest.into(),
            size,
            depth: (!is_compressed).then_some(Depth::BYTE),
            dpi: Some([dpi; 2]),
        }),
    }))
}

/// A Type-13 or Type-14 record. One for an amputated finger has no image.
pub(super) fn tagged(record: Logical<'_>) -> Option<Part<'_>> {
    let number = |field| record.first(field).unwrap_or(0);
    let code = |field| record.first(field).unwrap_or(0);
    let is_raw = (record.field(COMPRESSION))
        .is_none_or(|name| name.trim_ascii().eq_ignore_ascii_case(b"NONE") || name == b"0");
    let depth = Depth {
        bits: record.first(BITS).unwrap_or(8),
        is_packed: record.first(BITS) == Some(1),
    };
    let missing = record.subfields(MISSING_FINGERS).take(10);
    let mut label = Label::new(code(POSITION), code(IMPRESSION));
    label.missing = Vec::from_iter(missing.filter_map(|mut items| parsed::<u8>(items.next()?)));
    let content = Content::Image(StoredImage {
        bytes: record.data()?.into(),
        size: (number(WIDTH), number(HEIGHT)),
        depth: is_raw.then_some(depth),
        dpi: stated_dpi(number(UNIT), RESOLUTIONS.map(number)),
    });
    Some(Part { label, content })
}
