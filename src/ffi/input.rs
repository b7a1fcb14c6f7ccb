//! Arrays, strings and codes from the caller.

use std::ffi::{CStr, c_char};
use std::path::Path;

use ndarray::ArrayView2;

use super::status::{Failure, Outcome};
use crate::{Angle, Error};

/// Refuses a pointer that no array of `count` values can have.
pub(super) fn check_array<T>(name: &str, values: *const T, count: usize) -> Outcome<()> {
    if count > 0 && values.is_null() {
        return Err(Failure::null(name));
    }
    if !values.is_aligned() || std::alloc::Layout::array::<T>(count).is_err() {
        let reason = format!("`{name}` is misaligned, or cannot hold {count} values");
        return Err(Failure::invalid(reason));
    }
    Ok(())
}

/// # Safety
/// `values` is NULL, or points to `count` values that do not change for `'a`.
pub(super) unsafe fn array<'a, T>(name: &str, values: *const T, count: usize) -> Outcome<&'a [T]> {
    check_array(name, values, count)?;
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: it is aligned and not NULL, its size fits, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(values, count) })
}

/// # Safety
/// As for [`array`], with `rows × columns` values.
pub(super) unsafe fn matrix<'a>(
    name: &str,
    values: *const f32,
    rows: usize,
    columns: usize,
) -> Outcome<ArrayView2<'a, f32>> {
    // SAFETY: the caller's promise.
    let values = unsafe { array(name, values, rows.saturating_mul(columns)) }?;
    ArrayView2::from_shape((rows, columns), values).map_err(Failure::invalid)
}

/// # Safety
/// As for [`array`], with each pointer NULL or valid for `'a`.
pub(super) unsafe fn handles<'a, T>(
    name: &str,
    pointers: *const *const T,
    count: usize,
) -> Outcome<Vec<&'a T>> {
    // SAFETY: the caller's promise; an `Option<&T>` is laid out as a pointer that may be NULL.
    let handles = unsafe { array(name, pointers.cast::<Option<&T>>(), count) }?;
    let present = |(index, handle): (usize, &Option<&'a T>)| {
        handle.ok_or_else(|| Failure::null(&format!("{name}[{index}]")))
    };
    handles.iter().enumerate().map(present).collect()
}

/// # Safety
/// `text` is NULL, or ends in a zero and does not change for `'a`.
unsafe fn c_string<'a>(name: &str, text: *const c_char) -> Outcome<&'a CStr> {
    check_array(name, text, 1)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(text) })
}

/// # Safety
/// As for [`c_string`].
pub(super) unsafe fn string<'a>(name: &str, text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise.
    let text = unsafe { c_string(name, text) }?.to_str();
    text.map_err(|_| Failure::invalid(format_args!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`c_string`].
pub(super) unsafe fn file_path<'a>(path: *const c_char) -> Outcome<&'a Path> {
    #[cfg(unix)]
    // SAFETY: the caller's promise.
    let path: &std::ffi::OsStr =
        std::os::unix::ffi::OsStrExt::from_bytes(unsafe { c_string("path", path) }?.to_bytes());
    #[cfg(not(unix))]
    // SAFETY: the caller's promise.
    let path = unsafe { string("path", path) }?;
    Ok(Path::new(path))
}

/// The value that a C constant stands for, from a table of both. Constants come as integers,
/// because a Rust enum with any other value is undefined behaviour.
pub(super) fn choice<T: Copy>(name: &str, code: u32, table: &[(u32, T)]) -> Outcome<T> {
    let found = table.iter().find(|entry| entry.0 == code);
    let unknown = || Failure::invalid(format_args!("{code} is not a known `{name}`"));
    found.map(|entry| entry.1).ok_or_else(unknown)
}

/// The reverse of [`choice`].
pub(super) fn code_of<T: PartialEq>(value: T, table: &[(u32, T)]) -> u32 {
    let found = table.iter().find(|entry| entry.1 == value);
    found.expect("the table holds every value").0
}

pub(super) fn item<'a, T>(what: &str, items: &'a [T], index: usize) -> Outcome<&'a T> {
    let count = items.len();
    let missing = || Failure::invalid(format_args!("there is no {what} {index} among {count}"));
    items.get(index).ok_or_else(missing)
}

/// Refuses a count before anything is read or copied for it.
pub(super) fn at_most(what: &'static str, found: usize, limit: usize) -> Outcome<()> {
    let (found, limit) = (found as u64, limit as u64);
    match found > limit {
        true => Err(Error::LimitExceeded { what, found, limit }.into()),
        false => Ok(()),
    }
}

pub(super) fn angle(degrees: f32) -> Outcome<Angle> {
    match degrees.is_finite() {
        true => Ok(Angle::from_degrees(degrees)),
        false => Err(Failure::invalid(format_args!("the angle is {degrees}"))),
    }
}

/// Stands for a probability or a score that the caller leaves open.
pub(super) const UNSTATED: f32 = -1.0;

pub(super) fn stated(value: f32) -> Option<f32> {
    (value != UNSTATED).then_some(value)
}
