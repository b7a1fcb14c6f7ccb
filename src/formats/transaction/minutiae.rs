//! The minutiae in the ANSI 378 fields of a Type-9 record.

use super::records::{Logical, parsed};
use crate::error::{Result, check_limit};
use crate::formats::part::stated_dpi;
use crate::formats::record::{Standard, StoredMinutia, View};
use crate::formats::resolution::per_centimetre;
use crate::geometry::MAX_MINUTIAE;

const IMPRESSION: u32 = 3;
const WIDTH: u32 = 128;
const HEIGHT: u32 = 129;
const UNIT: u32 = 130;
const RESOLUTIONS: [u32; 2] = [131, 132];
const VIEW_NUMBER: u32 = 133;
const POSITION: u32 = 134;
const QUALITY: u32 = 135;
const MINUTIAE: u32 = 137;

/// The record as a view, unless its minutiae are in other fields.
pub(super) fn view(record: Logical) -> Result<Option<View>> {
    if record.field(MINUTIAE).is_none() {
        return Ok(None);
    }
    let count = record.subfields(MINUTIAE).count();
    check_limit("the number of minutiae", count, MAX_MINUTIAE)?;
    let stored: Option<Vec<_>> = record.subfields(MINUTIAE).map(minutia).collect();
    let stored = stored.ok_or_else(|| record.bad_field(MINUTIAE))?;

    let mut view = View::blank();
    view.set_minutiae(&stored, Standard::Ansi2004);
    [view.width, view.height] = [WIDTH, HEIGHT].map(|field| record.first(field).unwrap_or(0));
    [view.finger, view.number, view.impression] =
        [POSITION, VIEW_NUMBER, IMPRESSION].map(|field| record.first(field).unwrap_or(0));
    view.quality = record.first(QUALITY).filter(|q| (1..=100).contains(q));
    let number = |field| record.first(field).unwrap_or(0);
    if let Some(dpi) = stated_dpi(number(UNIT), RESOLUTIONS.map(number)) {
        [view.x_resolution, view.y_resolution] = dpi.map(per_centimetre);
    }
    Ok(Some(view))
}

/// From its number, x, y, direction in steps of two degrees, kind and quality.
fn minutia<'a>(mut items: impl Iterator<Item = &'a [u8]>) -> Option<StoredMinutia> {
    let _number = items.next()?;
    Some(StoredMinutia {
        x: parsed(items.next()?)?,
        y: parsed(items.next()?)?,
        steps: parsed(items.next()?).filter(|&steps| steps <= 180)?,
        kind: parsed(items.next()?)?,
        quality: items.next().and_then(parsed).unwrap_or(0),
    })
}
