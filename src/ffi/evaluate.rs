//! Running a system over a set of prints.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use super::image::minutia_image;
use super::input::{array, choice, string};
use super::options;
use super::output::give_handle;
use super::protocol::{PROTOCOLS, minutia_protocol};
use super::scores::minutia_scores;
use super::status::{Failure, Outcome, minutia_status};
use super::system::minutia_system;
use super::training::minutia_progress_fn;
use crate::Image;
use crate::evaluate::{NamedPrint, Progress, System};
use crate::pipeline::Pipeline;

/// A print to measure a system on.
#[repr(C)]
pub struct minutia_print {
    pub image: *const minutia_image,
    /// No two prints may share a name.
    pub name: *const c_char,
    /// The same for all impressions of one finger; NULL takes the name up to its last underscore.
    pub finger: *const c_char,
}

/// How a measurement runs. Its result does not depend on them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_run_options {
    pub size: usize,
    /// 1, the default, starts no thread; 0 takes all cores. Others need a thread-safe system.
    pub threads: usize,
    /// NULL, or called with `context`.
    pub progress: minutia_progress_fn,
    pub context: *mut c_void,
}

impl Default for minutia_run_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            threads: 1,
            progress: None,
            context: std::ptr::null_mut(),
        }
    }
}

/// # Safety
/// `prints` is NULL or holds `count`, each with NULL or live pointers.
pub(super) unsafe fn named(prints: *const minutia_print, count: usize) -> Outcome<Vec<NamedPrint>> {
    // SAFETY: the caller's promise covers every pointer that is followed here.
    unsafe {
        let named = |print: &minutia_print| {
            let image = print.image.as_ref();
            let image = Image::clone(&need!(image).image);
            let mut named = NamedPrint::new(string("name", print.name)?, image);
            if !print.finger.is_null() {
                named.finger = string("finger", print.finger)?.into();
            }
            Ok(named)
        };
        array("prints", prints, count)?.iter().map(named).collect()
    }
}

/// # Safety
/// `options` is as [`options::read`] needs, with a callback of its type.
pub(super) unsafe fn run<T>(
    system: &minutia_system,
    options: *const minutia_run_options,
    measure: impl FnOnce(&System<Pipeline, Pipeline>) -> crate::Result<T>,
) -> Outcome<T> {
    // SAFETY: the caller's promise.
    let options = unsafe { options::read(options) }?;
    if options.threads != 1 && !system.is_thread_safe {
        return Err(Failure::invalid(
            "`threads` must be 1 unless the system is `thread_safe`",
        ));
    }
    let report = |at: Progress| {
        if let (Some(progress), Ok(stage)) = (options.progress, CString::new(at.step)) {
            // SAFETY: the caller's promise; `stage` outlives the call.
            unsafe { progress(options.context, stage.as_ptr(), at.done, at.total) }
        }
    };
    let system = System::new(&system.pipeline, &system.pipeline).with_threads(options.threads)?;
    Ok(measure(&system.with_progress(&report))?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_run_options_init(
    options: *mut minutia_run_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// Extracts every print and scores the pairs of `protocol`. A print that fails to extract is
/// counted, and its pairs stay in as non-matches; a failure of the matcher ends the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_evaluate(
    system: Option<&minutia_system>,
    prints: *const minutia_print,
    count: usize,
    protocol: minutia_protocol,
    options: *const minutia_run_options,
    out: Option<&mut MaybeUninit<Box<minutia_scores>>>,
) -> minutia_status {
    give_handle(out, || {
        let (system, protocol) = (need!(system), choice("protocol", protocol, PROTOCOLS)?);
        // SAFETY: by the contract, `prints` holds `count`, and `options` was initialised.
        let scores = unsafe {
            let prints = named(prints, count)?;
            run(system, options, |system| system.scores(&prints, protocol))
        };
        scores.map(minutia_scores)
    })
}
