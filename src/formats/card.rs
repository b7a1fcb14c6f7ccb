//! The two card forms of ISO 19794-2: minutiae in millimetres, with no header.

use super::kind::Limit;
use super::record::{MAX_VIEW_MINUTIAE, kind_of_code};
use crate::error::{Error, Result, check_limit};
use crate::geometry::{Angle, Minutia, STANDARD_DPI};

const FORMAT: &str = "card record";
const PIXELS_PER_MM: f32 = STANDARD_DPI / 25.4;
pub(crate) const LIMIT: Limit = ("the card record's size in bytes", 4096);

/// ISO 7816-11's tags for a biometric data template, and for the minutiae in it.
const TEMPLATE_TAG: [u8; 2] = [0x7f, 0x2e];
const MINUTIAE_TAGS: [u8; 2] = [0x81, 0x90];

/// The form of a card record, which the record itself does not state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardForm {
    /// Three bytes a minutia: x and y in 0.1 mm, then the kind and one of 64 directions.
    Compact,
    /// Five bytes a minutia: the kind and x, y in 0.01 mm, and one of 256 directions.
    Normal,
}

/// Reads a card's minutiae, bare or in their data object, as pixels at 500 dpi.
pub fn read_card(bytes: &[u8], form: CardForm) -> Result<Vec<Minutia>> {
    check_limit(LIMIT.0, bytes.len(), LIMIT.1)?;
    let bytes = in_data_object(bytes).unwrap_or(bytes);
    let each = match form {
        CardForm::Compact => 3,
        CardForm::Normal => 5,
    };
    if !bytes.len().is_multiple_of(each) {
        let reason = format!("{} bytes are not minutiae of {each} each", bytes.len());
        return Err(Error::malformed(FORMAT, reason));
    }
    // A card's buffer has one size, and is filled out with zeros or ones.
    let is_filler = |entry: &&[u8]| {
        [0, 0xff]
            .iter()
            .any(|&fill| entry.iter().all(|&b| b == fill))
    };
    let entries = bytes.chunks(each).filter(|entry| !is_filler(entry));
    check_limit(
        "the number of minutiae",
        entries.clone().count(),
        MAX_VIEW_MINUTIAE,
    )?;
    Ok(entries.map(|entry| minutia(entry, form)).collect())
}

fn minutia(entry: &[u8], form: CardForm) -> Minutia {
    let low_six = |byte: u8| f32::from(byte & 0x3f);
    let (millimetres, turns, kind) = match form {
        CardForm::Compact => (
            [0, 1].map(|at| f32::from(entry[at]) / 10.0),
            low_six(entry[2]) / 64.0,
            entry[2] >> 6,
        ),
        CardForm::Normal => (
            [0, 2].map(|at| (256.0 * low_six(entry[at]) + f32::from(entry[at + 1])) / 100.0),
            f32::from(entry[4]) / 256.0,
            entry[0] >> 6,
        ),
    };
    let [x, y] = millimetres.map(|length| length * PIXELS_PER_MM);
    Minutia {
        kind: kind_of_code(kind.into()),
        ..Minutia::new(x, y, Angle::from_degrees(360.0 * turns))
    }
}

/// The minutiae, if all of `bytes` is their data object or a template that holds it.
fn in_data_object(bytes: &[u8]) -> Option<&[u8]> {
    let whole = |after_tag| value(after_tag).filter(|parts| parts.1.is_empty());
    let Some(template) = bytes.strip_prefix(&TEMPLATE_TAG) else {
        return Some(whole(bytes.strip_prefix(&MINUTIAE_TAGS[..1])?)?.0);
    };
    let mut objects = whole(template)?.0;
    loop {
        let (tag, rest) = objects.split_first()?;
        let (content, rest) = value(rest)?;
        if MINUTIAE_TAGS.contains(tag) {
            return Some(content);
        }
        objects = rest;
    }
}

/// The value that follows a BER length, and the rest.
fn value(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match bytes {
        [0x82, high, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        [0x81, length, rest @ ..] | [length @ ..=0x7f, rest @ ..] => (u16::from(*length), rest),
        _ => return None,
    };
    rest.split_at_checked(length.into())
}
