//! Minutiae from one file format to another.

use std::path::Path;

use super::note::{NoteKind, Noted};
use super::options::{OpenOptions, XytConvention};
use super::print::MinutiaList;
use super::reader::Reader;
use crate::error::{Error, Result};
use crate::formats::{self, FileKind, MinFile, Record, Standard, View, XytForm};
use crate::geometry::Minutia;
use crate::matching::Template;

/// The format that [`convert`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// NBIS xyt.
    Xyt(XytConvention),
    /// MINDTCT's `.min`.
    Min,
    /// An ISO 19794-2 or ANSI 378 record.
    Record(Standard),
}

/// The minutiae of an xyt or `.min` file, a record or a stored template, as a file of `target`.
///
/// `view`, counting from 1, takes only that view of a record. Without it, a record keeps all its
/// views, and a text file gets the first. Errors name the file.
pub fn convert(
    path: impl AsRef<Path>,
    target: Target,
    view: Option<usize>,
    options: &OpenOptions,
) -> Result<Noted<Vec<u8>>> {
    Reader::run(path.as_ref(), *options, |reader| match reader.bytes()? {
        (FileKind::Record, bytes) => {
            let record = chosen_views(&bytes, view, options.dpi)?;
            match target {
                Target::Record(standard) => encode(reader, &record, standard),
                _ => {
                    let list = reader.first_view(&record)?;
                    write(reader, list, target)
                }
            }
        }
        _ if view.is_some_and(|number| number != 1) => Err(Error::InvalidArgument(
            "only a record has several views".into(),
        )),
        (kind, bytes) => convert_one_print(reader, kind, &bytes, target),
    })
}

fn convert_one_print(
    reader: &mut Reader,
    kind: FileKind,
    bytes: &[u8],
    target: Target,
) -> Result<Vec<u8>> {
    let list = match kind {
        FileKind::Stored => minutiae_of(reader, &Template::from_bytes(bytes)?),
        FileKind::Image => {
            return Err(Error::Unsupported(
                "this is an image; extract its minutiae first".into(),
            ));
        }
        _ => reader.minutiae(kind, bytes)?,
    };
    if list.minutiae.is_empty() {
        reader.note(NoteKind::NoMinutiae);
    }
    match list.size {
        // A wrong size would shift every y, and a view refuses minutiae outside it.
        Some((width, height)) => drop(View::new(&list.minutiae, width, height, list.dpi)?),
        // Without the height, y can be turned over only back to where it was.
        None if reader.options.xyt != Some(XytConvention::M1) => {
            if target != Target::Xyt(XytConvention::Native) {
                return Err(Error::ImageSizeNeeded);
            }
            let form = XytForm::Native { height: 0 };
            return Ok(formats::write_xyt(&formats::read_xyt(bytes, form)?, form)?.into());
        }
        None => {}
    }
    write(reader, list, target)
}

fn chosen_views(bytes: &[u8], view: Option<usize>, dpi: Option<f32>) -> Result<Record> {
    let mut record = Record::from_bytes(bytes)?;
    if let Some(number) = view {
        let count = record.views.len();
        if !(1..=count).contains(&number) {
            let reason = format!("there is no view {number}: the record has {count}");
            return Err(Error::InvalidArgument(reason));
        }
        record.views = vec![record.views.swap_remove(number - 1)];
    }
    if let Some(dpi) = dpi {
        record
            .views
            .iter_mut()
            .try_for_each(|view| view.set_dpi(dpi))?;
    }
    Ok(record)
}

/// A template keeps no image size, so unless one is stated it is the least that holds the minutiae.
fn minutiae_of(reader: &mut Reader, template: &Template) -> MinutiaList {
    let minutiae = template.minutiae().to_vec();
    let side =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).fold(0.0, f32::max).round() as usize + 1;
    let size = reader.options.size.or_else(|| {
        let (width, height) = (side(|m| m.x), side(|m| m.y));
        reader.note(NoteKind::SizeAssumed(width, height));
        Some((width, height))
    });
    let dpi = reader.options.dpi.unwrap_or(template.dpi());
    MinutiaList {
        minutiae,
        size,
        dpi,
    }
}

fn write(reader: &mut Reader, list: MinutiaList, target: Target) -> Result<Vec<u8>> {
    let MinutiaList {
        minutiae,
        size,
        dpi,
    } = list;
    let text = match (target, size) {
        (Target::Xyt(XytConvention::M1), _) => formats::write_xyt(&minutiae, XytForm::M1),
        (_, None) => Err(Error::ImageSizeNeeded),
        (Target::Xyt(XytConvention::Native), Some((_, height))) => {
            formats::write_xyt(&minutiae, XytForm::Native { height })
        }
        (Target::Min, Some((width, height))) => MinFile {
            width,
            height,
            minutiae,
        }
        .to_text(),
        (Target::Record(standard), Some((width, height))) => {
            let view = View::new(&minutiae, width, height, dpi)?;
            return encode(reader, &Record::new(vec![view]), standard);
        }
    };
    Ok(text?.into())
}

fn encode(reader: &mut Reader, record: &Record, standard: Standard) -> Result<Vec<u8>> {
    let encoded = record.encode(standard)?;
    if let count @ 1.. = encoded.dropped_minutiae {
        reader.note(NoteKind::MinutiaeDropped(count));
    }
    if let count @ 1.. = encoded.dropped_extensions {
        reader.note(NoteKind::ExtensionsDropped(count));
    }
    Ok(encoded.bytes)
}
