//! A gallery of templates under the caller's ids.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{RwLock, RwLockReadGuard};

use super::input::file_path;
use super::output::{give_array, give_handle};
use super::status::{Outcome, guard, minutia_status};
use super::template::minutia_template;
use crate::Gallery;

/// A panic during a change may have left the gallery half changed, so later calls fail too.
const POISONED: &str = "an earlier change of this gallery failed";

/// Templates under your ids, kept in memory to be searched. Searches run at once; a change may come
/// from any thread, and waits for them.
pub struct minutia_gallery(pub(super) RwLock<Gallery>);

pub(super) fn read(gallery: Option<&minutia_gallery>) -> Outcome<RwLockReadGuard<'_, Gallery>> {
    Ok(need!(gallery).0.read().expect(POISONED))
}

fn change(
    gallery: Option<&minutia_gallery>,
    change: impl FnOnce(&mut Gallery) -> Outcome<()>,
) -> minutia_status {
    guard(|| change(&mut need!(gallery).0.write().expect(POISONED)))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_new(
    out: Option<&mut MaybeUninit<Box<minutia_gallery>>>,
) -> minutia_status {
    give_handle(out, || Ok(minutia_gallery(Gallery::new().into())))
}

/// Reads what `minutia_gallery_save` wrote. A file that is damaged anywhere is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gallery_open(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<minutia_gallery>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `path` is a C string.
        let path = unsafe { file_path(path) }?;
        Ok(minutia_gallery(Gallery::open(path)?.into()))
    })
}

/// Replaces the file in one step: a failure or a killed process leaves the previous one whole. A
/// file that has changed since this gallery opened or saved it gives `MINUTIA_ERROR_FILE_CHANGED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_gallery_save(
    gallery: Option<&minutia_gallery>,
    path: *const c_char,
) -> minutia_status {
    guard(|| {
        // SAFETY: by the contract, `path` is a C string.
        let path = unsafe { file_path(path) }?;
        Ok(read(gallery)?.save(path)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_free(gallery: Option<Box<minutia_gallery>>) {
    drop(gallery);
}

/// Adds a copy of `print` under an id that is not taken.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_add(
    gallery: Option<&minutia_gallery>,
    id: u64,
    print: Option<&minutia_template>,
) -> minutia_status {
    change(gallery, |gallery| Ok(gallery.add(id, &need!(print).0)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_replace(
    gallery: Option<&minutia_gallery>,
    id: u64,
    print: Option<&minutia_template>,
) -> minutia_status {
    change(gallery, |gallery| Ok(gallery.replace(id, &need!(print).0)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_remove(
    gallery: Option<&minutia_gallery>,
    id: u64,
) -> minutia_status {
    change(gallery, |gallery| Ok(gallery.remove(id)?))
}

/// A copy of the template under `id`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_get(
    gallery: Option<&minutia_gallery>,
    id: u64,
    out: Option<&mut MaybeUninit<Box<minutia_template>>>,
) -> minutia_status {
    give_handle(out, || Ok(minutia_template(read(gallery)?.get(id)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_count(gallery: Option<&minutia_gallery>) -> usize {
    gallery
        .and_then(|gallery| gallery.0.read().ok())
        .map_or(0, |gallery| gallery.len())
}

/// Every id, in no particular order.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_ids(
    gallery: Option<&minutia_gallery>,
    out: Option<&mut MaybeUninit<*mut u64>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || Ok(read(gallery)?.ids().collect()))
}

/// The ids of the templates whose descriptors are from another model than the gallery's. They
/// are found by their minutiae alone.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_gallery_outdated_ids(
    gallery: Option<&minutia_gallery>,
    out: Option<&mut MaybeUninit<*mut u64>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(read(gallery)?.outdated_ids().collect())
    })
}
