//! Enrolling people in a registry.

use std::ffi::c_char;

use super::impressions::minutia_impressions;
use super::input::{array, handles, string};
use super::options;
use super::output::give_each;
use super::registry::minutia_registry;
use super::search::{minutia_search_options, search_options};
use super::status::{Outcome, guard, minutia_status, status_of};
use crate::registry::EnrolOptions;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_enrol_options {
    pub size: usize,
    /// NULL, or the options of the search for duplicates.
    pub search: *const minutia_search_options,
    /// The least quality of an impression. The default is 0.1.
    pub min_quality: f32,
    /// Takes a finger that is enrolled already, and so needs no search.
    pub allow_duplicates: bool,
}

impl Default for minutia_enrol_options {
    fn default() -> Self {
        let defaults = EnrolOptions::default();
        Self {
            size: size_of::<Self>(),
            search: std::ptr::null(),
            min_quality: defaults.min_quality,
            allow_duplicates: defaults.allow_duplicates,
        }
    }
}

/// # Safety
/// As for [`options::read`], and so for the options that they point to.
unsafe fn enrol_options(options: *const minutia_enrol_options) -> Outcome<EnrolOptions> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    Ok(EnrolOptions {
        allow_duplicates: options.allow_duplicates,
        min_quality: options.min_quality,
        // SAFETY: the caller's promise.
        search: unsafe { search_options(options.search) }?,
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_enrol_options_init(
    options: *mut minutia_enrol_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// Enrols `person`, or adds to their fingers. Impressions that were added alone and with no position
/// are of one finger. Nothing is stored with `MINUTIA_ERROR_BAD_CAPTURE`, `_NOT_ONE_FINGER`,
/// `_REPEATED_FINGER` or `_DUPLICATE_FINGER`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_enrol(
    registry: Option<&minutia_registry>,
    person: *const c_char,
    impressions: Option<&minutia_impressions>,
    options: *const minutia_enrol_options,
) -> minutia_status {
    guard(|| {
        // SAFETY: by the contract, `person` is a C string and `options` was initialised.
        let (person, options) = unsafe { (string("person", person)?, enrol_options(options)?) };
        Ok(need!(registry)
            .0
            .enrol_with(person, &need!(impressions).0, &options)?)
    })
}

/// Enrols `count` people in one transaction. `out` gets `count` results: `MINUTIA_OK`, or why that
/// person was refused. If the call itself fails, nobody is enrolled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_registry_import(
    registry: Option<&minutia_registry>,
    people: *const *const c_char,
    impressions: *const *const minutia_impressions,
    count: usize,
    options: *const minutia_enrol_options,
    out: *mut minutia_status,
) -> minutia_status {
    let import = || {
        // SAFETY: by the contract, both hold `count` and `options` was initialised.
        let (people, impressions, options) = unsafe {
            (
                array("people", people, count)?,
                handles("impressions", impressions, count)?,
                enrol_options(options)?,
            )
        };
        let (mut import, mut results) = (need!(registry).0.import(&options)?, Vec::new());
        for (&person, impressions) in people.iter().zip(impressions) {
            // SAFETY: by the contract, each person is a C string.
            let refusal = import
                .enrol(unsafe { string("person", person) }?, &impressions.0)?
                .err();
            results.push(refusal.as_ref().map(status_of).unwrap_or_default());
        }
        import.commit()?;
        Ok(results)
    };
    // SAFETY: by the contract, `out` has room for `count`.
    unsafe { give_each(out, count, import) }
}
