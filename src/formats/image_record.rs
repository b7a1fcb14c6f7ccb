//! Finger image records: ISO 19794-4 of 2005 and 2011, and ANSI 381-2004.

use super::cursor::Cursor;
use super::label::Label;
use super::part::{Content, Part, StoredImage, check_part_count, stated_dpi};
use super::raw::Depth;
use crate::error::{Error, Result};

/// The magic and the version.
const PREFIX_BYTES: usize = 8;
/// ANSI's header is ISO's of 2005 with a vendor and a product after the length.
const PRODUCT_BYTES: usize = 4;
const VIEW_HEADER_BYTES: usize = 14;

/// The fields that say how images are stored: one set for a record of 2005, and for each image in
/// 2011.
#[derive(Clone, Copy)]
struct Coding {
    dpi: Option<[f32; 2]>,
    depth: Option<Depth>,
}

/// The record's images, in its order.
pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part<'_>>> {
    let cursor = |format| Cursor {
        format,
        rest: bytes.get(PREFIX_BYTES..).unwrap_or_default(),
    };
    match bytes.get(4..PREFIX_BYTES - 1).unwrap_or_default() {
        b"010" | b" 10" => first_edition(cursor("ISO 19794-4:2005"), 0).or_else(|as_iso| {
            first_edition(cursor("ANSI 381-2004"), PRODUCT_BYTES).map_err(|_| as_iso)
        }),
        b"020" | b" 20" => iso_2011(cursor("ISO 19794-4:2011")),
        version => Err(Error::Unsupported(format!(
            "a finger image record of version \"{}\"",
            version.escape_ascii()
        ))),
    }
}

fn first_edition(mut cursor: Cursor<'_>, product_bytes: usize) -> Result<Vec<Part<'_>>> {
    let whole = PREFIX_BYTES + cursor.rest.len();
    let (_length_high, length) = (cursor.u16()?, cursor.u32()?);
    let _product_sensor_and_level = cursor.take(product_bytes + 4)?;
    let fingers = usize::from(cursor.u8()?);
    let coding = coding(&mut cursor)?;
    let _reserved = cursor.u16()?;
    // The count is of fingers, each of which may have several views, so the length ends the list.
    let padding = whole.saturating_sub(length);
    let is_more = |rest: &[u8]| rest.len() > padding + VIEW_HEADER_BYTES && rest[..4] != [0; 4];
    let mut parts = Vec::new();
    while parts.len() < fingers.max(1) || is_more(cursor.rest) {
        check_part_count(parts.len() + 1)?;
        let length = cursor.u32()?;
        let [position, _views, _number, _quality, impression] = cursor.array()?;
        let size = size(&mut cursor)?;
        let _reserved = cursor.u8()?;
        // Some writers leave the view's header out of its length.
        let length = match length == cursor.rest.len() {
            true => Some(length),
            false => length.checked_sub(VIEW_HEADER_BYTES),
        };
        let length = length.ok_or_else(|| cursor.malformed("a view is shorter than its header"))?;
        let label = Label::new(position, impression);
        parts.push(coding.part(label, size, cursor.take(length)?));
    }
    Ok(parts)
}

fn iso_2011(mut cursor: Cursor<'_>) -> Result<Vec<Part<'_>>> {
    let (_length, count) = (cursor.u32()?, cursor.u16()?);
    let [has_certificates, _fingers] = cursor.array()?;
    check_part_count(count.into())?;
    let representation = |_| {
        let (start, length) = (cursor.rest, cursor.u32()?);
        let _time_and_sensor = cursor.take(14)?;
        let _qualities = cursor.list::<5>()?;
        if has_certificates != 0 {
            cursor.list::<3>()?;
        }
        let [position, _number] = cursor.array()?;
        let coding = coding(&mut cursor)?;
        let label = Label::new(position, cursor.u8()?);
        let (size, image_length) = (size(&mut cursor)?, cursor.u32()?);
        let part = coding.part(label, size, cursor.take(image_length)?);
        // Extension blocks may follow the image.
        let used = start.len() - cursor.rest.len();
        cursor.rest = start.get(length.max(used)..).unwrap_or_default();
        Ok(part)
    };
    (0..count).map(representation).collect()
}

fn size(cursor: &mut Cursor) -> Result<(usize, usize)> {
    Ok((cursor.u16()?.into(), cursor.u16()?.into()))
}

fn coding(cursor: &mut Cursor) -> Result<Coding> {
    let unit = cursor.u8()?;
    let (_scanned, (across, down)) = (size(cursor)?, size(cursor)?);
    let [bits, compression] = cursor.array()?;
    // These two tell ISO's header from ANSI's, in which other fields lie here.
    if unit > 2 || compression > 6 {
        let reason = format!("the unit {unit} or the compression {compression} is not defined");
        return Err(cursor.malformed(reason));
    }
    let depth = Depth {
        bits: bits.into(),
        is_packed: compression == 1,
    };
    Ok(Coding {
        dpi: stated_dpi(unit.into(), [across, down]),
        depth: (compression <= 1).then_some(depth),
    })
}

impl Coding {
    fn part(self, label: Label, size: (usize, usize), bytes: &[u8]) -> Part<'_> {
        let content = Content::Image(StoredImage {
            bytes: bytes.into(),
            size,
            depth: self.depth,
            dpi: self.dpi,
        });
        Part { label, content }
    }
}
