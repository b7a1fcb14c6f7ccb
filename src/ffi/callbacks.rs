//! The caller's extractor and matcher behind the library's traits.

use std::ffi::{c_int, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use super::image::minutia_image;
use super::output::minutia_free;
use super::point::{from_points, minutia_point, to_points};
use super::status::{Failure, returned};
use crate::extract::Extractor;
use crate::matching::{Matcher, Similarity};
use crate::{Angle, Image, Minutia, Result};

/// Your extractor. It sets `*out` to an array from `minutia_alloc` or from a call of this library,
/// which the library frees, and returns 0. `image` lasts until it returns.
///
/// Any other value is a failure, and `*out` is then not read. `MINUTIA_ERROR_NO_FINGER` and
/// `MINUTIA_ERROR_TOO_FEW_MINUTIAE` say that the print is unusable, and count as the former.
pub type minutia_extract_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        image: *const minutia_image,
        out: *mut *mut minutia_point,
        out_count: *mut usize,
    ) -> c_int,
>;

/// What your matcher says of two prints.
#[repr(C)]
pub struct minutia_similarity {
    /// Higher for the same finger, on your own scale.
    pub score: f32,
    /// The degrees that turn the probe onto the reference. Leave it NaN if you do not know them.
    pub rotation: f32,
}

/// Your matcher. It fills `*out` and returns 0, or fails as an extractor does.
pub type minutia_match_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        probe: *const minutia_point,
        probe_count: usize,
        reference: *const minutia_point,
        reference_count: usize,
        out: *mut minutia_similarity,
    ) -> c_int,
>;

/// What a system's callbacks share. Made only from options that the contract vouches for.
#[derive(Clone)]
pub(super) struct Context {
    pointer: *mut c_void,
    /// Held while a callback runs, unless they are thread-safe.
    lock: Option<Arc<Mutex<()>>>,
}

// SAFETY: `pointer` is only handed to the callbacks: on the thread of the caller's own call and
// under `lock`, unless the caller said that they are thread-safe.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Context {
    pub(super) fn new(pointer: *mut c_void, is_thread_safe: bool) -> Self {
        let lock = (!is_thread_safe).then(Arc::default);
        Self { pointer, lock }
    }

    fn call(&self, callback: impl FnOnce(*mut c_void) -> c_int) -> Result<()> {
        let lock = self.lock.as_deref();
        let _held = lock.map(|lock| lock.lock().unwrap_or_else(PoisonError::into_inner));
        returned(callback(self.pointer))
    }

    /// `callback` as an extractor, unless it is NULL.
    pub(super) fn extractor(
        &self,
        callback: minutia_extract_fn,
    ) -> Option<impl Extractor<Features = Vec<Minutia>> + use<>> {
        let (context, extract) = (self.clone(), callback?);
        Some(move |image: &Image| {
            let image = minutia_image::new(image.clone());
            let (mut points, mut count) = (std::ptr::null_mut(), 0);
            // SAFETY: the callback has this type, and every pointer outlives the call.
            context.call(|pointer| unsafe { extract(pointer, &image, &mut points, &mut count) })?;
            // SAFETY: a callback that succeeds hands over `count` points from `malloc`.
            unsafe {
                let minutiae = from_points(points, count);
                minutia_free(points.cast());
                minutiae.map_err(Failure::of_callback)
            }
        })
    }

    /// `callback` as a matcher, unless it is NULL.
    pub(super) fn matcher(&self, callback: minutia_match_fn) -> Option<CallbackMatcher> {
        callback.is_some().then(|| CallbackMatcher {
            context: self.clone(),
            callback,
        })
    }
}

/// Not a closure, since that could give no rotation.
pub(super) struct CallbackMatcher {
    context: Context,
    callback: minutia_match_fn,
}

impl Matcher<Vec<Minutia>> for CallbackMatcher {
    fn similarity(&self, probe: &Vec<Minutia>, reference: &Vec<Minutia>) -> Result<Similarity> {
        let compare = self.callback.expect("it is made only for a callback");
        let (a, b) = (to_points(probe), to_points(reference));
        let mut out = minutia_similarity {
            score: f32::NAN,
            rotation: f32::NAN,
        };
        // SAFETY: the callback has this type, and every pointer outlives the call.
        self.context.call(|pointer| unsafe {
            compare(pointer, a.as_ptr(), a.len(), b.as_ptr(), b.len(), &mut out)
        })?;
        Ok(Similarity {
            score: out.score,
            rotation: (!out.rotation.is_nan()).then(|| Angle::from_degrees(out.rotation)),
        })
    }
}
