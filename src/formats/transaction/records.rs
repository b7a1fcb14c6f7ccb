//! A transaction's logical records, and the fields of the tagged ones.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::formats::part::check_part_count;

pub(super) const FORMAT: &str = "ANSI/NIST-ITL transaction";

/// These end a record, a field, a subfield and an item.
const END_OF_RECORD: u8 = 0x1c;
const END_OF_FIELD: u8 = 0x1d;
const END_OF_SUBFIELD: u8 = 0x1e;
const END_OF_ITEM: u8 = 0x1f;

const CONTENTS: u32 = 3;
/// The last field, whose bytes may be anything.
const DATA: u32 = 999;
/// Room for a tag of the longest form, or for a length.
const MAX_TAG_BYTES: usize = 16;

/// One logical record, whole.
#[derive(Clone, Copy)]
pub(super) struct Logical<'a> {
    pub kind: u32,
    pub bytes: &'a [u8],
}

/// The Type-1 record, and the others in the order in which it lists them.
pub(super) fn split(mut rest: &[u8]) -> Result<(Logical<'_>, Vec<Logical<'_>>)> {
    let header = take(&mut rest, 1)?;
    let mut records = Vec::new();
    for mut entry in header.subfields(CONTENTS).skip(1) {
        check_part_count(records.len() + 1)?;
        let kind = entry.next().and_then(parsed);
        let kind = kind.ok_or_else(|| header.bad_field(CONTENTS))?;
        records.push(take(&mut rest, kind)?);
    }
    // The list is sometimes short of what was added later.
    while let Some((kind, 1, _)) = tag(rest) {
        check_part_count(records.len() + 1)?;
        records.push(take(&mut rest, kind)?);
    }
    Ok((header, records))
}

/// A tagged record says its own type. Only the list of contents says a binary one's.
fn take<'a>(rest: &mut &'a [u8], listed: u32) -> Result<Logical<'a>> {
    let (kind, length) = match tag(rest) {
        Some((kind, 1, value)) => {
            let end = value
                .iter()
                .take(MAX_TAG_BYTES)
                .position(u8::is_ascii_control);
            (kind, end.and_then(|end| parsed(&value[..end])))
        }
        _ if (3..=8).contains(&listed) => {
            let length = rest.first_chunk().map(|&bytes| u32::from_be_bytes(bytes));
            (listed, length.map(|length| length as usize))
        }
        _ => (listed, None),
    };
    let reason = match length {
        Some(length @ 4..) => match rest.split_off(..length) {
            Some(bytes) => return Ok(Logical { kind, bytes }),
            None => format!("it is cut short in a Type-{kind} record"),
        },
        _ if rest.is_empty() => format!("it is cut short before a Type-{kind} record"),
        _ => format!("a Type-{kind} record does not start with its length"),
    };
    Err(Error::malformed(FORMAT, reason))
}

/// The record's type and the field's number from a `type.number:`, and what follows it.
fn tag(bytes: &[u8]) -> Option<(u32, u32, &[u8])> {
    let colon = bytes.iter().take(MAX_TAG_BYTES).position(|&b| b == b':')?;
    let (kind, number) = str::from_utf8(&bytes[..colon]).ok()?.split_once('.')?;
    Some((
        kind.parse().ok()?,
        number.parse().ok()?,
        &bytes[colon + 1..],
    ))
}

pub(super) fn parsed<T: FromStr>(item: &[u8]) -> Option<T> {
    str::from_utf8(item).ok()?.trim().parse().ok()
}

impl<'a> Logical<'a> {
    /// The value of the field `number`.
    pub fn field(self, number: u32) -> Option<&'a [u8]> {
        let mut rest = self
            .bytes
            .strip_suffix(&[END_OF_RECORD])
            .unwrap_or(self.bytes);
        loop {
            let tagged = tag(rest);
            if let Some((_, DATA, data)) = tagged {
                return (number == DATA).then_some(data);
            }
            let mut fields = tagged
                .map_or(rest, |t| t.2)
                .splitn(2, |&b| b == END_OF_FIELD);
            let value = fields.next()?;
            if tagged.is_some_and(|t| t.1 == number) {
                return Some(value);
            }
            rest = fields.next()?;
        }
    }

    /// The image, if the record has one.
    pub fn data(self) -> Option<&'a [u8]> {
        self.field(DATA).filter(|data| !data.is_empty())
    }

    /// Each subfield of the field `number`, as its items. A missing field has none.
    pub fn subfields(self, number: u32) -> impl Iterator<Item = impl Iterator<Item = &'a [u8]>> {
        let field = self.field(number).unwrap_or_default();
        let subfields = field.split(|&byte| byte == END_OF_SUBFIELD);
        (subfields.filter(|subfield| !subfield.is_empty()))
            .map(|subfield| subfield.split(|&byte| byte == END_OF_ITEM))
    }

    /// The first item of the field `number`, if it is a `T`.
    pub fn first<T: FromStr>(self, number: u32) -> Option<T> {
        parsed(self.subfields(number).next()?.next()?)
    }

    pub fn bad_field(self, number: u32) -> Error {
        let reason = format!("field {}.{number:03} is missing or wrong", self.kind);
        Error::malformed(FORMAT, reason)
    }
}
