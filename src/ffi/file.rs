//! A file of any kind as its fingers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::image::{minutia_image, stated_dpi};
use super::input::{array, choice, file_path, item};
use super::options;
use super::output::{give, give_handle, give_text};
use super::record::minutia_record;
use super::status::{Failure, Outcome, minutia_status};
use super::template::minutia_template;
use crate::Engine;
use crate::files::{FileFinger, Input, NoteKind, Noted, OpenOptions, Wanted, XytConvention};
use crate::formats::{CardForm, Record};

/// The form of minutiae whose file does not state it: a `MINUTIA_FORM_`.
pub type minutia_form = u32;
/// Native xyt, but text that looks like `-m1` is refused.
pub const MINUTIA_FORM_DEFAULT: minutia_form = 0;
pub const MINUTIA_FORM_XYT: minutia_form = 1;
pub const MINUTIA_FORM_M1: minutia_form = 2;
/// A file of no known kind is an ISO 19794-2 card record, of three or of five bytes a minutia.
pub const MINUTIA_FORM_COMPACT_CARD: minutia_form = 3;
pub const MINUTIA_FORM_NORMAL_CARD: minutia_form = 4;

type Form = (Option<XytConvention>, Option<CardForm>);

const FORMS: &[(minutia_form, Form)] = &[
    (MINUTIA_FORM_DEFAULT, (None, None)),
    (MINUTIA_FORM_XYT, (Some(XytConvention::Native), None)),
    (MINUTIA_FORM_M1, (Some(XytConvention::M1), None)),
    (MINUTIA_FORM_COMPACT_CARD, (None, Some(CardForm::Compact))),
    (MINUTIA_FORM_NORMAL_CARD, (None, Some(CardForm::Normal))),
];

/// The fingers of one file, each with its template.
pub struct minutia_file(pub(super) Noted<Vec<FileFinger>>);

/// What a file may not say about itself.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct minutia_file_options {
    pub size: usize,
    /// 0, or the size of raw pixels of 8 or 4 bits, or of an xyt file's image.
    pub width: usize,
    pub height: usize,
    /// 0, or the resolution in place of the file's.
    pub dpi: f32,
    pub form: minutia_form,
}

/// What a file says of one of its fingers.
#[repr(C)]
pub struct minutia_file_label {
    /// 0 for unknown, 1 to 5 from the right thumb to the little finger, 6 to 10 for the left.
    pub finger: u8,
    /// 0 for live plain, 1 live rolled, 2 and 3 the same from paper, 4 to 7 latent, 8 swiped.
    pub impression: u8,
    /// Whether it came from an image.
    pub has_image: bool,
}

/// # Safety
/// As for [`options::read`].
unsafe fn open_options(options: *const minutia_file_options) -> Outcome<OpenOptions> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    let (xyt, card) = choice("form", options.form, FORMS)?;
    Ok(OpenOptions {
        dpi: stated_dpi(options.dpi),
        xyt,
        card,
        size: Some((options.width, options.height)).filter(|&size| size != (0, 0)),
        ..OpenOptions::default()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_file_options_init(
    options: *mut minutia_file_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// Opens a file of any kind, and makes a template of every finger in it: an image, a slap, an
/// ANSI/NIST-ITL transaction, an ISO or ANSI record, base64 or XML of those, NBIS's text or a stored
/// template. A print that cannot be used is left out with a note, unless all are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_file_open(
    path: *const c_char,
    options: *const minutia_file_options,
    out: Option<&mut MaybeUninit<Box<minutia_file>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `path` is a C string and `options` was initialised.
        let (path, options) = unsafe { (file_path(path)?, open_options(options)?) };
        Ok(minutia_file(options.fingers(
            path,
            Wanted::Any,
            Engine::embedded(),
        )?))
    })
}

/// The same from a file's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_file_from_bytes(
    bytes: *const u8,
    length: usize,
    options: *const minutia_file_options,
    out: Option<&mut MaybeUninit<Box<minutia_file>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length` and `options` was initialised.
        let (bytes, options) = unsafe { (array("bytes", bytes, length)?, open_options(options)?) };
        Ok(minutia_file(options.fingers(
            Input::Bytes(bytes),
            Wanted::Any,
            Engine::embedded(),
        )?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_free(file: Option<Box<minutia_file>>) {
    drop(file);
}

/// How many fingers it has: at least one.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_count(file: Option<&minutia_file>) -> usize {
    file.map_or(0, |file| file.0.value.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_finger(
    file: Option<&minutia_file>,
    index: usize,
    out: Option<&mut MaybeUninit<minutia_file_label>>,
) -> minutia_status {
    give(out, || {
        let finger = item("finger", &need!(file).0.value, index)?;
        Ok(minutia_file_label {
            finger: finger.label.position,
            impression: finger.label.impression,
            has_image: finger.image.is_some(),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_template(
    file: Option<&minutia_file>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || {
        let finger = item("finger", &need!(file).0.value, index)?;
        Ok(minutia_template(finger.template.clone()))
    })
}

/// The whole image that a finger was found in, which the fingers of a slap share.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_image(
    file: Option<&minutia_file>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        let Noted { value, notes } = &need!(file).0;
        let image = item("finger", value, index)?.image.clone();
        let image = image.ok_or_else(|| Failure::invalid("that finger came from minutiae"))?;
        let is_assumed = notes
            .iter()
            .any(|note| note.kind == NoteKind::ResolutionAssumed);
        Ok(minutia_image::of_file(image, is_assumed))
    })
}

/// A record with a view for each finger, with its position, its quality and its image's size.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_record(
    file: Option<&minutia_file>,
    out: Option<&mut MaybeUninit<Box<minutia_record>>>,
) -> minutia_status {
    give_handle(out, || {
        let mut record = Record::new(Vec::new());
        for finger in &need!(file).0.value {
            record.add_view(finger.view(Engine::embedded())?);
        }
        Ok(minutia_record(record))
    })
}

/// A line for each thing that was assumed or left out, such as a resolution.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_file_notes(
    file: Option<&minutia_file>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        let notes = need!(file).0.notes.iter();
        Ok(notes.map(|note| format!("{}\n", note.kind)).collect())
    })
}
