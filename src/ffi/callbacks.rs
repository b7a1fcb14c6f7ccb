//! The caller's extractor and matcher, or the built-in ones, behind the library's traits.

use std::ffi::{c_int, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use super::image::minutia_image;
use super::output::minutia_free;
use super::point::{from_points, minutia_point, to_points};
use super::status::{Failure, returned};
use super::template::template_of;
use super::verifier::{Chosen, minutia_verifier};
use crate::extract::{BuiltinExtractor, Extractor, Verified};
use crate::matching::{BuiltinMatcher, Matcher, Similarity};
use crate::{Angle, Image, Minutia, Result, Template};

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

/// A list for the caller's matcher, or a template for the built-in one.
pub(super) enum Features {
    List(Vec<Minutia>),
    Template(Box<Template>),
}

impl From<Vec<Minutia>> for Features {
    fn from(minutiae: Vec<Minutia>) -> Self {
        Self::List(minutiae)
    }
}

impl AsRef<[Minutia]> for Features {
    fn as_ref(&self) -> &[Minutia] {
        match self {
            Self::List(minutiae) => minutiae,
            Self::Template(template) => template.minutiae(),
        }
    }
}

/// Made only from options that the contract vouches for.
#[derive(Clone)]
pub(super) struct Stages {
    pub(super) context: *mut c_void,
    pub(super) extract: minutia_extract_fn,
    pub(super) compare: minutia_match_fn,
    pub(super) verify: bool,
    pub(super) verifier: Option<minutia_verifier>,
    /// Held while a callback runs, unless they are thread-safe.
    pub(super) lock: Option<Arc<Mutex<()>>>,
}

// SAFETY: `context` is only handed to the callbacks: on the thread of the caller's own call and
// under `lock`, unless the caller said that they are thread-safe.
unsafe impl Send for Stages {}
// SAFETY: as for `Send`.
unsafe impl Sync for Stages {}

impl Stages {
    fn call(&self, callback: impl FnOnce() -> c_int) -> Result<()> {
        let lock = self.lock.as_deref();
        let _held = lock.map(|lock| lock.lock().unwrap_or_else(PoisonError::into_inner));
        returned(callback())
    }

    fn verifier(&self) -> Chosen<'_> {
        Chosen::of(self.verifier.as_ref())
    }

    fn builtin(&self) -> Result<BuiltinExtractor<'_>> {
        self.verifier().extractor().map_err(Failure::of_callback)
    }

    fn minutiae(&self, image: &Image) -> Result<Vec<Minutia>> {
        let Some(extract) = self.extract else {
            return self.builtin()?.extract(image);
        };
        let candidates = |image: &Image| {
            let image = minutia_image::new(image.clone());
            let (mut points, mut count) = (std::ptr::null_mut(), 0);
            // SAFETY: the callback has this type, and every pointer outlives the call.
            self.call(|| unsafe { extract(self.context, &image, &mut points, &mut count) })?;
            // SAFETY: a callback that succeeds hands over `count` points from `malloc`.
            unsafe {
                let minutiae = from_points(points, count);
                minutia_free(points.cast());
                minutiae.map_err(Failure::of_callback)
            }
        };
        match self.verify {
            true => Verified::new(candidates, self.verifier().verifier()).extract(image),
            false => candidates(image),
        }
    }

    /// What the matcher takes, of minutiae that were found already.
    pub(super) fn features(
        &self,
        minutiae: Vec<Minutia>,
        image: Option<&Image>,
        dpi: f32,
    ) -> Result<Features> {
        Ok(match self.compare {
            Some(_) => Features::List(minutiae),
            None => Features::Template(template_of(&minutiae, image, dpi)?.into()),
        })
    }
}

impl Extractor for Stages {
    type Features = Features;

    fn extract(&self, image: &Image) -> Result<Features> {
        if self.extract.is_none() && self.compare.is_none() {
            return Ok(Features::Template(self.builtin()?.template(image)?.into()));
        }
        self.features(self.minutiae(image)?, Some(image), image.dpi())
    }
}

impl Matcher<Features> for Stages {
    fn similarity(&self, probe: &Features, reference: &Features) -> Result<Similarity> {
        if let (Features::Template(probe), Features::Template(reference)) = (probe, reference) {
            return BuiltinMatcher.similarity(probe, reference);
        }
        let compare = self.compare.expect("lists are made only for a callback");
        let (a, b) = (to_points(probe.as_ref()), to_points(reference.as_ref()));
        let mut out = minutia_similarity {
            score: f32::NAN,
            rotation: f32::NAN,
        };
        // SAFETY: the callback has this type, and every pointer outlives the call.
        self.call(|| unsafe {
            compare(
                self.context,
                a.as_ptr(),
                a.len(),
                b.as_ptr(),
                b.len(),
                &mut out,
            )
        })?;
        Ok(Similarity {
            score: out.score,
            rotation: (!out.rotation.is_nan()).then(|| Angle::from_degrees(out.rotation)),
        })
    }
}
