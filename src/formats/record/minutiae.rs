//! A view's list of minutiae: a count, then `kind:2 x:14, reserved:2 y:14, angle:8 [quality:8]`.

use super::{MAX_VIEW_MINUTIAE, NOT_REPORTED, Standard, View};
use crate::error::Result;
use crate::formats::cursor::{Cursor, push_u16s};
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

/// The quality that the later editions write where measuring it failed.
const FAILED: u8 = 255;

/// A minutia's fields as a record has them.
pub(in crate::formats) struct StoredMinutia {
    pub x: u16,
    pub y: u16,
    pub steps: u8,
    pub kind: u16,
    pub quality: u8,
}

pub(in crate::formats) fn kind_of_code(code: u16) -> Kind {
    KINDS.get(usize::from(code)).copied().unwrap_or_default()
}

/// Reads the list into `view`. Only ISO 19794-2:2011 may be without the quality byte.
pub(super) fn read(
    cursor: &mut Cursor,
    standard: Standard,
    has_quality_byte: bool,
    view: &mut View,
) -> Result<()> {
    let count = cursor.u8()?;
    let minutia = |_| {
        let (x, y, steps) = (cursor.u16()?, cursor.u16()?, cursor.u8()?);
        Ok(StoredMinutia {
            x: x & COORDINATE_MASK,
            y: y & COORDINATE_MASK,
            steps,
            kind: x >> COORDINATE_BITS,
            quality: match has_quality_byte {
                true => cursor.u8()?,
                false => NOT_REPORTED,
            },
        })
    };
    let stored = (0..count).map(minutia).collect::<Result<Vec<_>>>()?;
    view.set_minutiae(&stored, standard);
    Ok(())
}

impl View {
    /// Among measured qualities, one that failed is the worst, and one that was not reported is
    /// half their mean.
    pub(in crate::formats) fn set_minutiae(&mut self, stored: &[StoredMinutia], from: Standard) {
        let share = |quality: u8| f32::from(quality.min(100)) / 100.0;
        let measured = (stored.iter().map(|m| m.quality))
            .filter(|&quality| quality < NOT_REPORTED && quality != unreported(from));
        let count = measured.clone().count();
        let mean = measured.map(share).sum::<f32>() / count as f32;
        let minutia = |m: &StoredMinutia| Minutia {
            x: m.x.into(),
            y: m.y.into(),
            direction: from.angle(m.steps),
            kind: kind_of_code(m.kind),
            quality: match m.quality {
                _ if count == 0 => 1.0,
                FAILED => 0.0,
                NOT_REPORTED => mean / 2.0,
                quality => share(quality),
            },
        };
        self.minutiae = stored.iter().map(minutia).collect();
        self.has_minutia_quality = count > 0 || stored.is_empty();
    }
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
