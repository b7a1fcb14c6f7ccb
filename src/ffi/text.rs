//! NBIS's text files: xyt in both forms, and `.min`.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::input::{array, choice, file_path};
use super::nbis::check_height;
use super::output::{give_array, give_text, offer};
use super::point::{from_points, minutia_point, to_points};
use super::status::{Failure, Outcome, minutia_status};
use crate::formats::{MinFile, XytForm, looks_like_m1, read_file, read_xyt, write_xyt};

/// The convention of an xyt file, which the file does not state: a `MINUTIA_XYT_`.
pub type minutia_xyt_form = u32;
/// The native form, but text that looks like `-m1` is refused.
pub const MINUTIA_XYT_DEFAULT: minutia_xyt_form = 0;
pub const MINUTIA_XYT_NATIVE: minutia_xyt_form = 1;
pub const MINUTIA_XYT_M1: minutia_xyt_form = 2;

fn xyt_form(form: minutia_xyt_form, height: usize) -> Outcome<XytForm> {
    check_height(height)?;
    let native = XytForm::Native { height };
    let forms = [
        (MINUTIA_XYT_DEFAULT, native),
        (MINUTIA_XYT_NATIVE, native),
        (MINUTIA_XYT_M1, XytForm::M1),
    ];
    choice("form", form, &forms)
}

/// The bytes of an image, a text, a record, a template or a model, if it is within its limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_read_file(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `path` is a C string.
        Ok(read_file(unsafe { file_path(path) }?)?.1)
    })
}

/// Reads xyt text of three or four columns. The native form needs its image's `height`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_read_xyt(
    bytes: *const u8,
    length: usize,
    form: minutia_xyt_form,
    height: usize,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        let minutiae = read_xyt(bytes, xyt_form(form, height)?)?;
        if form == MINUTIA_XYT_DEFAULT && looks_like_m1(&minutiae) {
            let reason = "no theta reaches 180; state MINUTIA_XYT_M1 or MINUTIA_XYT_NATIVE";
            return Err(Failure::invalid(reason));
        }
        Ok(to_points(&minutiae))
    })
}

/// Writes four columns, in the order given, as `bozorth3` reads them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_write_xyt(
    points: *const minutia_point,
    count: usize,
    form: minutia_xyt_form,
    height: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        Ok(write_xyt(&minutiae, xyt_form(form, height)?)?)
    })
}

/// Reads a `.min` file. `out_width` and `out_height`, which may be NULL, get its image's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_read_min(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
    out_width: Option<&mut MaybeUninit<usize>>,
    out_height: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let file = MinFile::from_bytes(unsafe { array("bytes", bytes, length) }?)?;
        offer(out_width, || file.width);
        offer(out_height, || file.height);
        Ok(to_points(&file.minutiae))
    })
}

/// Writes a `.min` file with no neighbours. Directions go to the nearest of 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_write_min(
    points: *const minutia_point,
    count: usize,
    width: usize,
    height: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        Ok(MinFile {
            width,
            height,
            minutiae,
        }
        .to_text()?)
    })
}
