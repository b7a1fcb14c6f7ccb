//! The functions of `minutia.formats`.

use minutia::Engine;
use minutia::files::{Conversion, MinutiaList, NoteKind, Print, Target};
use minutia::formats::{MinFile, Record, View, XytForm, write_xyt};
use minutia::image::STANDARD_DPI;
use pyo3::prelude::*;

use crate::arguments::{choose, items_of};
use crate::errors::{Result, invalid};
use crate::handles::{Image, Template};
use crate::minutiae::{from_array, to_array};
use crate::notes::{opened, warn};
use crate::options::{CONVENTIONS, Keywords, STANDARDS, open_options};
use crate::results::{self, Object, each, make};
use crate::source::{File, Source};

/// Every print in a file, as it is stored: each image of a container, and each view of a record.
#[pyfunction]
#[pyo3(signature = (file, **options))]
pub fn read<'py>(file: &Object<'py>, options: Option<&Keywords>) -> Result<Vec<Object<'py>>> {
    let (py, file, options) = (file.py(), File::new(file)?, open_options(options)?);
    Ok(each(
        opened(py, || options.prints(file.input()))?,
        |entry| {
            let print = match entry.print {
                Print::Image(image) => Bound::new(py, Image::from(image))?.into_any(),
                Print::Minutiae(list) => minutia_list(py, &list)?,
                other => {
                    let template = other
                        .into_template(Engine::embedded())
                        .map_err(crate::errors::Raised::from)?;
                    Bound::new(py, Template(template))?.into_any()
                }
            };
            make(
                py,
                "Entry",
                (print, entry.label.position, entry.label.impression),
            )
        },
    )?)
}

/// The first list of minutiae in an xyt or `.min` file, a record or a transaction.
///
/// An xyt file's y runs up from the bottom, so state its image's `size` to place the minutiae on it.
#[pyfunction]
#[pyo3(signature = (file, **options))]
pub fn read_minutiae<'py>(file: &Object<'py>, options: Option<&Keywords>) -> Result<Object<'py>> {
    let (py, file, options) = (file.py(), File::new(file)?, open_options(options)?);
    Ok(minutia_list(
        py,
        &opened(py, || options.minutiae(file.input()))?,
    )?)
}

/// Every usable finger of a file or an image, such as a slap or a card, with its template.
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn read_fingers<'py>(
    source: &Object<'py>,
    options: Option<&Keywords>,
) -> Result<Vec<Object<'py>>> {
    let (py, source) = (source.py(), Source::new(source, &open_options(options)?)?);
    Ok(each(opened(py, || source.fingers())?, |finger| {
        let faults = results::faults(py, &finger.faults)?;
        make(
            py,
            "FileFinger",
            (Template(finger.template), finger.label.position, faults),
        )
    })?)
}

/// The minutiae of a file of any kind in another format: one record, or a text for each finger.
///
/// `to` is `"xyt"`, `"m1"`, `"min"`, or a standard as for `to_record`. `position` and `impression`
/// replace the file's. With `rescale`, text is written in pixels of 500 dpi.
#[pyfunction]
#[pyo3(signature = (file, to, *, position=None, impression=None, rescale=false, **options))]
pub fn convert(
    file: &Object,
    to: &str,
    position: Option<u8>,
    impression: Option<u8>,
    rescale: bool,
    options: Option<&Keywords>,
) -> Result<Vec<Vec<u8>>> {
    let (py, file, options) = (file.py(), File::new(file)?, open_options(options)?);
    let texts = CONVENTIONS.map(|(name, convention)| (name, Target::Xyt(convention)));
    let records = STANDARDS.map(|(name, standard)| (name, Target::Record(standard)));
    let mut conversion = Conversion::to(choose(
        "to",
        to,
        &[&texts[..], &[("min", Target::Min)], &records].concat(),
    )?);
    (
        conversion.position,
        conversion.impression,
        conversion.rescale,
    ) = (position, impression, rescale);
    let converted = opened(py, || {
        conversion.run(file.input(), &options, Engine::embedded())
    })?;
    Ok(converted.into_iter().map(|file| file.bytes).collect())
}

/// Minutiae as NBIS's xyt text, which needs their image's `height`; or as that of MINDTCT's `-m1`.
#[pyfunction]
#[pyo3(signature = (minutiae, *, height=None, m1=false))]
pub fn to_xyt(minutiae: &Object, height: Option<usize>, m1: bool) -> Result<String> {
    let form = match height {
        _ if m1 => XytForm::M1,
        Some(height) => XytForm::Native { height },
        None => {
            return Err(invalid(
                "xyt counts y from the bottom, and so needs the image's height",
            ));
        }
    };
    Ok(write_xyt(&from_array(minutiae)?, form)?)
}

/// Minutiae as MINDTCT's `.min` text. `size` is their image's width and height.
#[pyfunction]
#[pyo3(signature = (minutiae, *, size))]
pub fn to_min(minutiae: &Object, size: [usize; 2]) -> Result<String> {
    let ([width, height], minutiae) = (size, from_array(minutiae)?);
    Ok(MinFile {
        width,
        height,
        minutiae,
    }
    .to_text()?)
}

/// Minutiae, or a dict of positions to minutiae, as a record. `size` is their image's width and height.
///
/// `standard` is `"iso"` (19794-2:2005), `"iso2011"`, `"ansi"` (378-2004) or `"ansi2009"`. The
/// resolution is `dpi`, or else 500.
#[pyfunction]
#[pyo3(signature = (minutiae, *, size, dpi=None, standard="iso"))]
pub fn to_record(
    minutiae: &Object,
    size: [usize; 2],
    dpi: Option<f32>,
    standard: &str,
) -> Result<Vec<u8>> {
    let (py, standard) = (minutiae.py(), choose("standard", standard, &STANDARDS)?);
    let mut record = Record::new(Vec::new());
    for (position, minutiae) in items_of(minutiae)?.unwrap_or_else(|| vec![(0, minutiae.clone())]) {
        let mut view = View::new(
            &from_array(&minutiae)?,
            size[0],
            size[1],
            dpi.unwrap_or(STANDARD_DPI),
        )?;
        view.finger = position;
        record.add_view(view);
    }
    let encoded = record.encode(standard)?;
    if encoded.dropped_minutiae > 0 {
        warn(
            py,
            NoteKind::MinutiaeDropped(encoded.dropped_minutiae).to_string(),
        )?;
    }
    if encoded.replaced_codes > 0 {
        warn(
            py,
            NoteKind::CodesReplaced(encoded.replaced_codes, standard).to_string(),
        )?;
    }
    Ok(encoded.bytes)
}

fn minutia_list<'py>(py: Python<'py>, list: &MinutiaList) -> PyResult<Object<'py>> {
    make(
        py,
        "MinutiaList",
        (to_array(py, &list.minutiae), list.size, list.dpi),
    )
}
