//! Results for the caller. Each helper checks where they go first, and writes only on success.

use std::alloc::{Layout, handle_alloc_error};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use super::input::check_array;
use super::status::{Outcome, guard, minutia_status};

pub(super) fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> minutia_status {
    guard(|| {
        need!(out).write(make()?);
        Ok(())
    })
}

/// The bound is the header's promise that threads may share any handle.
pub(super) fn give_handle<T: Send + Sync>(
    out: Option<&mut MaybeUninit<Box<T>>>,
    make: impl FnOnce() -> Outcome<T>,
) -> minutia_status {
    give(out, || make().map(Box::new))
}

pub(super) fn give_array<T: Copy>(
    out: Option<&mut MaybeUninit<*mut T>>,
    out_count: Option<&mut MaybeUninit<usize>>,
    make: impl FnOnce() -> Outcome<Vec<T>>,
) -> minutia_status {
    give(out, || {
        let out_count = need!(out_count);
        let values = make()?;
        out_count.write(values.len());
        Ok(allocated(&values))
    })
}

/// An array of `item`s that point to texts, which follow it in the same block.
pub(super) fn give_named<T: Copy, V, const N: usize>(
    out: Option<&mut MaybeUninit<*mut T>>,
    out_count: Option<&mut MaybeUninit<usize>>,
    make: impl FnOnce() -> Outcome<Vec<([String; N], V)>>,
    item: impl Fn([*const c_char; N], V) -> T,
) -> minutia_status {
    give(out, || {
        let (out_count, rows) = (need!(out_count), make()?);
        let (count, mut bytes) = (rows.len(), vec![0; rows.len() * size_of::<T>()]);
        let mut append = |text: &String| {
            bytes.extend(text.bytes().chain([0]));
            bytes.len() - text.len() - 1
        };
        let starts = Vec::from_iter(rows.iter().map(|row| row.0.each_ref().map(&mut append)));
        let block = allocated(&bytes);
        for (index, ((_, value), starts)) in rows.into_iter().zip(starts).enumerate() {
            let texts = starts.map(|start| block.wrapping_add(start).cast_const().cast());
            // SAFETY: the block starts with room for every item, and `malloc` aligns it for any.
            unsafe { block.cast::<T>().add(index).write(item(texts, value)) };
        }
        out_count.write(count);
        Ok(block.cast())
    })
}

pub(super) fn give_text(
    out: Option<&mut MaybeUninit<*mut c_char>>,
    make: impl FnOnce() -> Outcome<String>,
) -> minutia_status {
    give(out, || Ok(allocated_text(make()?)))
}

/// Fills the caller's buffer, which may be the one that `make` reads.
///
/// # Safety
/// `out` is NULL, or has room for `count` values.
pub(super) unsafe fn give_each<T: Copy>(
    out: *mut T,
    count: usize,
    make: impl FnOnce() -> Outcome<Vec<T>>,
) -> minutia_status {
    guard(|| {
        check_array("out", out, count)?;
        let values = make()?;
        assert_eq!(values.len(), count, "one result for each input");
        // SAFETY: `out` is aligned and has room for them, and `values` is ours alone.
        unsafe { out.copy_from_nonoverlapping(values.as_ptr(), count) };
        Ok(())
    })
}

/// Writes an output that the caller may decline. Nothing may fail after it.
pub(super) fn offer<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> T) {
    if let Some(out) = out {
        out.write(make());
    }
}

/// A copy from `malloc`, which is never NULL.
pub(super) fn allocated<T: Copy>(values: &[T]) -> *mut T {
    let copy = minutia_alloc(size_of_val(values)).cast::<T>();
    if copy.is_null() {
        handle_alloc_error(Layout::for_value(values));
    }
    // SAFETY: the block is new and large enough, and `malloc` aligns it for any C type.
    unsafe { copy.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    copy
}

pub(super) fn allocated_text(text: String) -> *mut c_char {
    allocated((text.replace('\0', "\\0") + "\0").as_bytes()).cast()
}

/// The library's `malloc`, for an array that a callback hands over.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_alloc(bytes: usize) -> *mut c_void {
    // SAFETY: `malloc` takes any size.
    unsafe { libc::malloc(bytes.max(1)) }
}

/// Frees an array or a text that the library returned. Handles have calls of their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_free(memory: *mut c_void) {
    // SAFETY: by the contract it is NULL, or came from `malloc` and is not used again.
    unsafe { libc::free(memory) }
}
