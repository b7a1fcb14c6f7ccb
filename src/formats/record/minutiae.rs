//! A view's list of minutiae: a count, then `kind:2 x:14, reserved:2 y:14, angle:8 [quality:8]`.

use super::cursor::{Cursor, push_u16s};
use super::{MAX_VIEW_MINUTIAE, NOT_REPORTED, Standard, View};
use crate::error::Result;
use crate::formats::writable::check_writable;
use crate::geometry::{Kind, Minutia};

const COORDINATE_BITS: u16 = 14;
pub(super) const COORDINATE_MASK: u16 = (1 << COORDINATE_BITS) - 1;
const KINDS: [Kind; 4] = [
    Kind::Unknown,
    Kind::Ending,
    Kind::Bifurcation,
    Kind::Unknown,
];

/// Reads the list into `view`. Only ISO 19794-2:2011 may be without the quality byte.
pub(super) fn read(
    cursor: &mut Cursor,
    standard: Standard,
    has_quality_byte: bool,
    view: &mut View,
) -> Result<()> {
    let mut is_any_reported = false;
    for _ in 0..cursor.u8()? {
        let (x, y, angle) = (cursor.u16()?, cursor.u16()?, cursor.u8()?);
        let quality = if has_quality_byte {
            cursor.u8()?
        } else {
            NOT_REPORTED
        };
        is_any_reported |= quality < NOT_REPORTED && quality != unreported(standard);
        view.minutiae.push(Minutia {
            x: f32::from(x & COORDINATE_MASK),
            y: f32::from(y & COORDINATE_MASK),
            direction: standard.angle(angle),
            kind: KINDS[usize::from(x >> COORDINATE_BITS)],
            quality: f32::from(quality.min(100)) / 100.0,
        });
    }
    if !is_any_reported && !view.minutiae.is_empty() {
        view.has_minutia_quality = false;
        view.minutiae.iter_mut().for_each(|m| m.quality = 1.0);
    }
    Ok(())
}

/// Whether `view` is written with a quality byte for each minutia.
pub(super) fn has_quality_byte(view: &View, standard: Standard) -> bool {
    view.has_minutia_quality || standard != Standard::Iso2011
}

/// Writes the best 255 in their own order, and returns how many were left out.
pub(super) fn write(out: &mut Vec<u8>, standard: Standard, view: &View) -> Result<usize> {
    let all = &view.minutiae;
    check_writable(all, 0.0..=f32::from(COORDINATE_MASK), |m| [m.x, m.y])?;
    let mut kept: Vec<usize> = (0..all.len()).collect();
    kept.sort_by(|&a, &b| all[b].quality.total_cmp(&all[a].quality));
    kept.truncate(MAX_VIEW_MINUTIAE);
    kept.sort_unstable();
    out.push(kept.len() as u8);
    for m in kept.iter().map(|&index| &all[index]) {
        let kind = KINDS.iter().position(|&kind| kind == m.kind).unwrap_or(0) as u16;
        push_u16s(
            out,
            &[
                kind << COORDINATE_BITS | m.x.round() as u16,
                m.y.round() as u16,
            ],
        );
        out.push(standard.steps(m.direction));
        if view.has_minutia_quality {
            // A small quality must not round to the first editions' "not reported".
            let least = u8::from(m.quality > 0.0 && standard.is_first_edition());
            out.push(((m.quality * 100.0).round() as u8).clamp(least, 100));
        } else if has_quality_byte(view, standard) {
            out.push(unreported(standard));
        }
    }
    Ok(all.len() - kept.len())
}

fn unreported(standard: Standard) -> u8 {
    if standard.is_first_edition() {
        0
    } else {
        NOT_REPORTED
    }
}
