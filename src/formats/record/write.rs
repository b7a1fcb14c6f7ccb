//! Writes the four layouts.

use super::codes::Codes;
use super::read::MAX_ISO_2011_VIEWS;
use super::{Encoded, MAGIC, NOT_REPORTED, Record, Standard, View, extension, minutiae};
use crate::error::{Error, Result, check_limit};
use crate::formats::cursor::push_u16s;

/// The magic and the version.
const PREFIX_BYTES: usize = 8;

impl Record {
    /// The record in `standard`. A view of more than 255 minutiae keeps the best, and the result
    /// says so. Details of capture that the standard has no field for are left out.
    ///
    /// Finger and impression codes are translated. ISO 19794-2:2005 refuses a contactless view.
    pub fn encode(&self, standard: Standard) -> Result<Encoded> {
        let is_iso_2011 = standard == Standard::Iso2011;
        let most_views = if is_iso_2011 {
            MAX_ISO_2011_VIEWS
        } else {
            u8::MAX.into()
        };
        check_limit("the number of views", self.views.len(), most_views)?;
        let mut out = Encoded {
            bytes: Vec::new(),
            dropped_minutiae: 0,
            dropped_extensions: 0,
            replaced_codes: 0,
        };
        if !standard.is_iso() {
            push_u16s(&mut out.bytes, &[self.vendor, self.product]);
        }
        match standard {
            Standard::Iso2005 | Standard::Ansi2004 => {
                first_edition(&mut out, standard, &self.views)
            }
            Standard::Ansi2009 => ansi_2009(&mut out, &self.views),
            Standard::Iso2011 => iso_2011(&mut out, &self.views),
        }?;
        let version = if standard.is_first_edition() {
            b" 20\0"
        } else {
            b"030\0"
        };
        let length = length_field(standard, PREFIX_BYTES + out.bytes.len());
        out.bytes = [MAGIC, version, &length[..], &out.bytes].concat();
        Ok(out)
    }
}

/// The record's length, which counts this field besides the `others`.
fn length_field(standard: Standard, others: usize) -> Vec<u8> {
    let long = |own: usize| ((others + own) as u32).to_be_bytes();
    match (standard, u16::try_from(others + 2)) {
        (Standard::Ansi2004, Ok(short)) => short.to_be_bytes().to_vec(),
        (Standard::Ansi2004, Err(_)) => [&[0, 0], &long(6)[..]].concat(),
        _ => long(4).to_vec(),
    }
}

fn first_edition(out: &mut Encoded, standard: Standard, views: &[View]) -> Result<()> {
    let first = views.first().cloned().unwrap_or_else(View::blank);
    let resolution = |view: &View| [view.x_resolution, view.y_resolution];
    if views
        .iter()
        .any(|view| resolution(view) != resolution(&first))
    {
        return Err(Error::InvalidArgument(format!(
            "the views differ in resolution, and {} states one for all; use the later edition",
            standard.name()
        )));
    }
    let largest = |side: fn(&View) -> u16| views.iter().map(side).max().unwrap_or(0);
    // A sensor code that is too wide for this edition becomes the default.
    let sensor = if first.sensor <= 0x0fff {
        first.sensor
    } else {
        0
    };
    let equipment = u16::from(first.capture.compliance) << 8 | sensor;
    push_u16s(
        &mut out.bytes,
        &[equipment, largest(|v| v.width), largest(|v| v.height)],
    );
    push_u16s(&mut out.bytes, &resolution(&first));
    out.bytes.extend([views.len() as u8, 0]);
    for view in views {
        check_limit("a view's number", view.number.into(), 0x0f)?;
        let (finger, impression) = codes(out, view, standard)?;
        let quality = view.quality.filter(|&quality| quality <= 100).unwrap_or(0);
        out.bytes
            .extend([finger, view.number << 4 | impression, quality]);
        body(out, standard, view)?;
    }
    Ok(())
}

fn ansi_2009(out: &mut Encoded, views: &[View]) -> Result<()> {
    let (compliance, sensor) = views
        .first()
        .map_or((0, 0), |v| (v.capture.compliance, v.sensor));
    out.bytes.push(compliance);
    push_u16s(&mut out.bytes, &[sensor]);
    out.bytes.extend([views.len() as u8, 0]);
    for view in views {
        let (finger, impression) = codes(out, view, Standard::Ansi2009)?;
        out.bytes.extend([finger, view.number, impression]);
        out.bytes.extend(quality_block(view));
        push_u16s(
            &mut out.bytes,
            &[
                view.width,
                view.height,
                view.x_resolution,
                view.y_resolution,
            ],
        );
        body(out, Standard::Ansi2009, view)?;
    }
    Ok(())
}

fn iso_2011(out: &mut Encoded, views: &[View]) -> Result<()> {
    let has_certificates = views
        .iter()
        .any(|view| !view.capture.certificates.is_empty());
    push_u16s(&mut out.bytes, &[views.len() as u16]);
    out.bytes.push(has_certificates.into());
    for view in views {
        let (finger, impression) = codes(out, view, Standard::Iso2011)?;
        let (start, capture, bytes) = (out.bytes.len(), &view.capture, &mut out.bytes);
        bytes.extend([0; 4]);
        bytes.extend(capture.time_and_sensor);
        push_u16s(bytes, &[view.sensor]);
        let has_any = view.quality.is_some() || !capture.further_qualities.is_empty();
        let first = has_any.then(|| quality_block(view));
        push_list(
            bytes,
            &[first.as_slice(), &capture.further_qualities].concat(),
        );
        if has_certificates {
            push_list(bytes, &capture.certificates);
        }
        bytes.extend([finger, view.number]);
        push_u16s(bytes, &[view.x_resolution, view.y_resolution]);
        bytes.push(impression);
        push_u16s(bytes, &[view.width, view.height]);
        let minutia_bytes = 5 + u8::from(minutiae::has_quality_byte(view, Standard::Iso2011));
        bytes.push(minutia_bytes << 4 | capture.ending_placement);
        body(out, Standard::Iso2011, view)?;
        let length = (out.bytes.len() - start) as u32;
        out.bytes[start..][..4].copy_from_slice(&length.to_be_bytes());
    }
    Ok(())
}

/// The view's finger and impression in `standard`.
fn codes(out: &mut Encoded, view: &View, standard: Standard) -> Result<(u8, u8)> {
    let codes = Codes::of(view, standard)?;
    out.replaced_codes += codes.replaced;
    Ok((codes.finger, codes.impression))
}

fn quality_block(view: &View) -> [u8; 5] {
    let [a, b, c, d] = view.capture.quality_source;
    [view.quality.unwrap_or(NOT_REPORTED), a, b, c, d]
}

fn push_list<const N: usize>(bytes: &mut Vec<u8>, entries: &[[u8; N]]) {
    bytes.push(entries.len() as u8);
    bytes.extend(entries.as_flattened());
}

fn body(out: &mut Encoded, standard: Standard, view: &View) -> Result<()> {
    let dropped = minutiae::write(&mut out.bytes, standard, view)?;
    out.dropped_minutiae += dropped;
    out.dropped_extensions += extension::write(&mut out.bytes, standard, view, dropped > 0)?;
    Ok(())
}
