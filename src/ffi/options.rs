//! Option structs that can grow: each starts with its size as the caller's header has it.
//!
//! A new field goes at the end, and past the old `sizeof`: never into its trailing padding.

use super::input::{array, at_most, check_array};
use super::status::{Failure, Outcome, guard, minutia_status};

/// Far above any real struct, and below most of what an unset size holds.
const MAX_BYTES: usize = 4096;

fn check_size(size: usize) -> Outcome<()> {
    if size == 0 || !size.is_multiple_of(align_of::<usize>()) {
        let reason = format!("{size} is not the size of an options struct; call its `_init` first");
        return Err(Failure::invalid(reason));
    }
    at_most("the size of the options struct", size, MAX_BYTES)
}

/// Writes as much of the defaults as the caller's struct has, and zeros where it has more.
///
/// # Safety
/// `T` is `repr(C)` and starts with its size. `options` is NULL, or has room for `size` bytes.
pub(super) unsafe fn init<T: Default>(options: *mut T, size: usize) -> minutia_status {
    guard(|| {
        check_array("options", options, 1)?;
        check_size(size)?;
        let (defaults, bytes) = (T::default(), options.cast::<u8>());
        // SAFETY: no write passes `size` bytes, which is at least the aligned size field.
        unsafe {
            bytes.write_bytes(0, size);
            bytes.copy_from_nonoverlapping((&raw const defaults).cast(), size.min(size_of::<T>()));
            options.cast::<usize>().write(size);
        }
        Ok(())
    })
}

/// The caller's options, with defaults for NULL and for the fields that its header lacks.
///
/// # Safety
/// `T` is as for [`init`]. `options` is NULL, or holds as many bytes of valid fields as it says.
pub(super) unsafe fn read<T: Default + Copy>(options: *const T) -> Outcome<T> {
    let mut merged = T::default();
    if options.is_null() {
        return Ok(merged);
    }
    check_array("options", options, 1)?;
    // SAFETY: every version starts with its size, and the pointer is aligned.
    let size = unsafe { options.cast::<usize>().read() };
    check_size(size)?;
    let (bytes, known) = (options.cast::<u8>(), size.min(size_of::<T>()));
    // SAFETY: both structs hold `known` bytes of the same fields, and the caller's holds `size`.
    let unknown = unsafe {
        bytes.copy_to_nonoverlapping((&raw mut merged).cast(), known);
        array("options", bytes.add(known), size - known)
    }?;
    if unknown.iter().any(|&byte| byte != 0) {
        let reason = "an option is set that is newer than this library";
        return Err(crate::Error::Unsupported(reason.into()).into());
    }
    Ok(merged)
}
