//! Tells the four layouts apart and reads them.

use super::{MAGIC, NOT_REPORTED, Record, Standard, View, extension, minutiae};
use crate::error::{Error, Result, check_limit};
use crate::formats::cursor::Cursor;
use crate::formats::kind::FileKind;

const FORMAT: &str = "ISO or ANSI record";
const ISO_2005_HEADER_BYTES: u16 = 24;
const ANSI_2004_HEADER_BYTES: u16 = 26;
/// ISO 19794-2:2011 allows 16 views of each of 22 positions.
pub(super) const MAX_ISO_2011_VIEWS: usize = 352;
/// Real records, the standards' own examples among them, misstate their length by a few bytes.
const LENGTH_SLACK: usize = 8;

/// One way to read a record's views.
#[derive(Clone, Copy)]
struct Layout {
    standard: Standard,
    /// Whether each extension area states one byte more than it has, as the standard's own example.
    is_area_one_over: bool,
}

impl Record {
    /// Reads a bare record of any of the four standards.
    pub(in crate::formats) fn read(bytes: &[u8]) -> Result<Self> {
        FileKind::Record.check_size(bytes.len())?;
        let mut cursor = Cursor {
            format: FORMAT,
            rest: bytes,
        };
        if cursor.take(MAGIC.len())? != MAGIC {
            return Err(cursor.malformed("it does not start with FMR"));
        }
        let [likely, other] = match &cursor.array()? {
            // ANSI's length has two bytes, or two of zero and then four; ISO's has four.
            b" 20\0" | b"020\0" => match (cursor.u16()?, cursor.u16()?) {
                (ANSI_2004_HEADER_BYTES.., _) | (0, ..ISO_2005_HEADER_BYTES) => {
                    [Standard::Ansi2004, Standard::Iso2005]
                }
                _ => [Standard::Iso2005, Standard::Ansi2004],
            },
            b"030\0" | b" 30\0" => [Standard::Iso2011, Standard::Ansi2009],
            // The amendment of 2010 adds finger codes, and leaves the layout as it was.
            b"035\0" | b" 35\0" => [Standard::Ansi2009; 2],
            version => {
                return Err(Error::Unsupported(format!(
                    "an ISO or ANSI record of version \"{}\"",
                    version[..3].escape_ascii()
                )));
            }
        };
        // The standard whose contents best fill the length wins. The first editions' length
        // fields decide unless the other fills it exactly; the later ones' headers say nothing.
        let is_open = !likely.is_first_edition();
        let first = match read(bytes, likely) {
            Ok((record, 0)) => return Ok(record),
            first => first,
        };
        match (first, read(bytes, other)) {
            (_, Ok((record, 0))) => Ok(record),
            (Ok((_, misfit)), Ok((record, less))) if is_open && less < misfit => Ok(record),
            (Err(_), Ok((record, _))) if is_open => Ok(record),
            (Err(as_iso), Err(as_ansi)) if likely == Standard::Iso2011 => {
                Err(neither(as_iso, as_ansi))
            }
            (first, _) => Ok(first?.0),
        }
    }
}

fn neither(as_iso: Error, as_ansi: Error) -> Error {
    let [iso, ansi] = [as_iso, as_ansi].map(|error| match error {
        Error::Malformed { reason, .. } => reason,
        other => other.to_string(),
    });
    Error::malformed(FORMAT, format!("as ISO 2011, {iso}; as ANSI 2009, {ansi}"))
}

/// The record, and by how many bytes its contents miss its stated length.
fn read(bytes: &[u8], standard: Standard) -> Result<(Record, usize)> {
    let read = |is_area_one_over| {
        let layout = Layout {
            standard,
            is_area_one_over,
        };
        read_as(bytes, layout)
    };
    read(false).or_else(|error| read(true).ok().filter(|found| found.1 == 0).ok_or(error))
}

fn read_as(bytes: &[u8], layout: Layout) -> Result<(Record, usize)> {
    let standard = layout.standard;
    let cursor = &mut Cursor {
        format: standard.name(),
        rest: &bytes[8..],
    };
    let short_length = if standard == Standard::Ansi2004 {
        cursor.u16()?
    } else {
        0
    };
    let length = if short_length == 0 {
        cursor.u32()?
    } else {
        short_length.into()
    };
    let mut record = Record {
        standard,
        ..Record::new(Vec::new())
    };
    if !standard.is_iso() {
        (record.vendor, record.product) = (cursor.u16()?, cursor.u16()?);
    }
    record.views = match standard {
        Standard::Iso2005 | Standard::Ansi2004 => first_edition(cursor, layout),
        Standard::Ansi2009 => ansi_2009(cursor, layout),
        Standard::Iso2011 => iso_2011(cursor, layout),
    }?;
    let used = bytes.len() - cursor.rest.len();
    // A length may also take in the zeros of a fixed-size buffer.
    let is_zero_filled = bytes
        .get(used..length)
        .is_some_and(|gap| gap.iter().all(|&byte| byte == 0));
    if used.abs_diff(length) > LENGTH_SLACK && !is_zero_filled {
        return Err(cursor.malformed(format!(
            "it states {length} bytes, but its views end at {used}"
        )));
    }
    Ok((record, used.abs_diff(length)))
}

fn first_edition(cursor: &mut Cursor, layout: Layout) -> Result<Vec<View>> {
    let mut shared = View::blank();
    let equipment = cursor.u16()?;
    (shared.capture.compliance, shared.sensor) =
        ((equipment >> 8) as u8 & 0xf0, equipment & 0x0fff);
    size_and_resolution(cursor, &mut shared)?;
    let [count, _reserved] = cursor.array()?;
    let view = |_| {
        let [finger, number_and_impression, quality] = cursor.array()?;
        let view = View {
            finger,
            number: number_and_impression >> 4,
            impression: number_and_impression & 0x0f,
            quality: (1..=100).contains(&quality).then_some(quality),
            ..shared.clone()
        };
        body(cursor, layout, true, view)
    };
    (0..count).map(view).collect()
}

fn ansi_2009(cursor: &mut Cursor, layout: Layout) -> Result<Vec<View>> {
    let mut shared = View::blank();
    (shared.capture.compliance, shared.sensor) = (cursor.u8()? & 0xf0, cursor.u16()?);
    let [count, _reserved] = cursor.array()?;
    let view = |_| {
        let mut view = shared.clone();
        [view.finger, view.number, view.impression] = cursor.array()?;
        set_quality(&mut view, cursor.array()?);
        size_and_resolution(cursor, &mut view)?;
        body(cursor, layout, true, view)
    };
    (0..count).map(view).collect()
}

fn iso_2011(cursor: &mut Cursor, layout: Layout) -> Result<Vec<View>> {
    let (count, has_certificates) = (cursor.u16()?, cursor.u8()? != 0);
    check_limit("the number of views", count.into(), MAX_ISO_2011_VIEWS)?;
    (0..count)
        .map(|_| iso_2011_view(cursor, layout, has_certificates))
        .collect()
}

fn iso_2011_view(cursor: &mut Cursor, layout: Layout, has_certificates: bool) -> Result<View> {
    let (before, length) = (cursor.rest.len(), cursor.u32()?);
    let mut view = View::blank();
    (view.capture.time_and_sensor, view.sensor) = (cursor.array()?, cursor.u16()?);
    if let [first, further @ ..] = &cursor.list()?[..] {
        set_quality(&mut view, *first);
        view.capture.further_qualities = further.to_vec();
    }
    if has_certificates {
        view.capture.certificates = cursor.list()?;
    }
    [view.finger, view.number] = cursor.array()?;
    (view.x_resolution, view.y_resolution) = (cursor.u16()?, cursor.u16()?);
    (view.impression, view.width, view.height) = (cursor.u8()?, cursor.u16()?, cursor.u16()?);
    let length_and_placement = cursor.u8()?;
    view.capture.ending_placement = length_and_placement & 0x0f;
    let view = match length_and_placement >> 4 {
        bytes @ (5 | 6) => body(cursor, layout, bytes == 6, view)?,
        bytes => return Err(cursor.malformed(format!("a minutia has {bytes} bytes, not 5 or 6"))),
    };
    let used = before - cursor.rest.len();
    if used.abs_diff(length) > LENGTH_SLACK {
        return Err(cursor.malformed(format!("a view states {length} bytes, but has {used}")));
    }
    Ok(view)
}

fn set_quality(view: &mut View, [quality, source @ ..]: [u8; 5]) {
    view.quality = (quality != NOT_REPORTED).then_some(quality);
    view.capture.quality_source = source;
}

fn size_and_resolution(cursor: &mut Cursor, view: &mut View) -> Result<()> {
    (view.width, view.height) = (cursor.u16()?, cursor.u16()?);
    (view.x_resolution, view.y_resolution) = (cursor.u16()?, cursor.u16()?);
    Ok(())
}

/// The minutiae and the extension area, with which a view ends in every standard.
fn body(
    cursor: &mut Cursor,
    layout: Layout,
    has_quality_byte: bool,
    mut view: View,
) -> Result<View> {
    minutiae::read(cursor, layout.standard, has_quality_byte, &mut view)?;
    let area = match usize::from(cursor.u16()?) {
        length @ 1.. if layout.is_area_one_over => {
            let area = cursor.take(length - 1)?;
            extension::shortened(area).unwrap_or_else(|| area.to_vec())
        }
        length => cursor.take(length)?.to_vec(),
    };
    view.extension_area = (area, layout.standard);
    view.capture.read_as = Some(layout.standard);
    Ok(view)
}
