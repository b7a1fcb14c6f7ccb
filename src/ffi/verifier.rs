//! Verifiers, and verifying a list of points.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::image::minutia_image;
use super::input::{UNSTATED, array, choice, stated};
use super::options;
use super::output::{allocated, give_array, give_each, give_handle, offer};
use super::point::{from_points, minutia_point, to_points};
use super::status::{Failure, Outcome, minutia_status};
use crate::evaluate::AdjustmentMap;
use crate::extract::BuiltinExtractor;
use crate::image::Ridges;
use crate::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, Kept, Verifier, VerifyOptions, WedgeVerifier,
    verifier_from_bytes,
};
use crate::{Image, Minutia};

/// A way to verify: a `MINUTIA_METHOD_`. Only the default one also corrects.
pub type minutia_method = u32;
pub const MINUTIA_METHOD_DEFAULT: minutia_method = 0;
pub const MINUTIA_METHOD_WEDGE: minutia_method = 1;
pub const MINUTIA_METHOD_GABOR: minutia_method = 2;
pub const MINUTIA_METHOD_FUSED: minutia_method = 3;

#[derive(Clone, Copy)]
pub(super) enum Method {
    Default,
    Wedge,
    Gabor,
    Fused,
}

pub(super) const METHODS: &[(minutia_method, Method)] = &[
    (MINUTIA_METHOD_DEFAULT, Method::Default),
    (MINUTIA_METHOD_WEDGE, Method::Wedge),
    (MINUTIA_METHOD_GABOR, Method::Gabor),
    (MINUTIA_METHOD_FUSED, Method::Fused),
];

/// Judges the candidates of any extractor. Wherever one is taken, NULL is the embedded default one.
#[derive(Clone)]
pub struct minutia_verifier(Arc<Model>);

struct Model {
    bytes: Vec<u8>,
    verifier: Arc<dyn Verifier>,
    /// The same verifier, if it is of the kind that extracts and can be fine-tuned.
    correcting: Option<Arc<ConvVerifier>>,
}

impl minutia_verifier {
    pub(super) fn load(bytes: &[u8]) -> Outcome<Self> {
        Ok(Self(Arc::new(Model {
            verifier: verifier_from_bytes(bytes)?.into(),
            correcting: ConvVerifier::from_bytes(bytes).ok().map(Arc::new),
            bytes: bytes.to_vec(),
        })))
    }

    pub(super) fn verifier(&self) -> &Arc<dyn Verifier> {
        &self.0.verifier
    }

    pub(super) fn correcting(&self) -> Outcome<&Arc<ConvVerifier>> {
        let other = || Failure::invalid("this needs a verifier of MINUTIA_METHOD_DEFAULT");
        self.0.correcting.as_ref().ok_or_else(other)
    }
}

/// The caller's verifier, or the embedded default one.
#[derive(Clone, Copy)]
pub(super) struct Chosen<'a>(Option<&'a minutia_verifier>);

impl<'a> Chosen<'a> {
    pub(super) fn of(verifier: Option<&'a minutia_verifier>) -> Self {
        Self(verifier)
    }

    pub(super) fn verifier(self) -> &'a dyn Verifier {
        match self.0 {
            Some(model) => &**model.verifier(),
            None => ConvVerifier::embedded(),
        }
    }

    pub(super) fn correcting(self) -> Outcome<&'a ConvVerifier> {
        Ok(match self.0 {
            Some(model) => model.correcting()?,
            None => ConvVerifier::embedded(),
        })
    }

    pub(super) fn extractor(self) -> Outcome<BuiltinExtractor<'a>> {
        Ok(BuiltinExtractor {
            verifier: self.correcting()?,
            ..BuiltinExtractor::default()
        })
    }
}

/// Which candidates stay.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_verify_options {
    pub size: usize,
    pub verifier: *const minutia_verifier,
    /// NULL, or the image's `minutia_audit_map`: minutiae in rewritten regions are distrusted.
    pub adjustment_map: *const minutia_image,
    /// A poor print keeps this many of its best candidates, even below the threshold.
    pub keep_at_least: usize,
    /// The least probability kept; -1 takes the verifier's own, and thins crowds for a matcher.
    pub threshold: f32,
    /// Whether to take the verifier's position, direction and kind, or only to drop.
    pub correct: bool,
    /// Whether candidates that miss the image's own minutiae, as another image's do, are an error.
    pub check_fit: bool,
}

impl Default for minutia_verify_options {
    fn default() -> Self {
        let defaults = VerifyOptions::default();
        Self {
            size: size_of::<Self>(),
            verifier: std::ptr::null(),
            adjustment_map: std::ptr::null(),
            keep_at_least: defaults.keep_at_least,
            threshold: UNSTATED,
            correct: defaults.correct,
            check_fit: defaults.check_fit,
        }
    }
}

/// # Safety
/// `options` is as [`options::read`] needs, and its handles are NULL or live.
pub(super) unsafe fn kept(
    image: &Image,
    candidates: &[Minutia],
    options: *const minutia_verify_options,
) -> Outcome<Vec<Kept>> {
    // SAFETY: the caller's promise.
    let (options, verifier, map) = unsafe {
        let options = options::read(options)?;
        (
            options,
            options.verifier.as_ref(),
            options.adjustment_map.as_ref(),
        )
    };
    let rule = VerifyOptions {
        threshold: stated(options.threshold),
        keep_at_least: options.keep_at_least,
        correct: options.correct,
        check_fit: options.check_fit,
    };
    let (verifier, ridges) = (Chosen::of(verifier).verifier(), Ridges::new(image));
    Ok(match map.map(|map| AdjustmentMap::from_image(&map.image)) {
        Some(map) => map
            .distrusting(verifier)
            .verify_with(&ridges, candidates, &rule),
        None => verifier.verify_with(&ridges, candidates, &rule),
    }?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verify_options_init(
    options: *mut minutia_verify_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// The candidates that stay, corrected, in their order. An image with no finger keeps none.
/// `out_indices`, which may be NULL, gets each one's place among the candidates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verify(
    image: Option<&minutia_image>,
    points: *const minutia_point,
    count: usize,
    options: *const minutia_verify_options,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
    out_indices: Option<&mut MaybeUninit<*mut usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let image = &need!(image).image;
        // SAFETY: by the contract, `points` holds `count`, and `options` was initialised.
        let kept = unsafe { kept(image, &from_points(points, count)?, options) }?;
        offer(out_indices, || {
            allocated(&Vec::from_iter(kept.iter().map(|kept| kept.index)))
        });
        Ok(kept.iter().map(|kept| (&kept.minutia).into()).collect())
    })
}

/// Writes all `count` candidates to `out`, which may be `points`: each with its probability of
/// being genuine as its quality, and with whatever the verifier corrects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_assess(
    image: Option<&minutia_image>,
    points: *const minutia_point,
    count: usize,
    verifier: Option<&minutia_verifier>,
    out: *mut minutia_point,
) -> minutia_status {
    let assess = || {
        // SAFETY: by the contract, `points` holds `count`.
        let candidates = unsafe { from_points(points, count) }?;
        let ridges = Ridges::new(&need!(image).image);
        Ok(to_points(
            &Chosen::of(verifier)
                .verifier()
                .assess(&ridges, &candidates)?,
        ))
    };
    // SAFETY: by the contract, `out` has room for `count`.
    unsafe { give_each(out, count, assess) }
}

/// The model of `method` that comes with the library.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_verifier_new(
    method: minutia_method,
    out: Option<&mut MaybeUninit<Box<minutia_verifier>>>,
) -> minutia_status {
    give_handle(out, || {
        minutia_verifier::load(&match choice("method", method, METHODS)? {
            Method::Default => ConvVerifier::embedded().to_bytes(),
            Method::Wedge => WedgeVerifier::embedded().to_bytes(),
            Method::Gabor => GaborVerifier::embedded().to_bytes(),
            Method::Fused => FusedVerifier::embedded().to_bytes(),
        })
    })
}

/// Reads a stored verifier of any method.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_verifier_from_bytes(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Box<minutia_verifier>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        minutia_verifier::load(unsafe { array("bytes", bytes, length) }?)
    })
}

/// The model in the library's versioned, checksummed format.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_verifier_to_bytes(
    verifier: Option<&minutia_verifier>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(match verifier {
            Some(verifier) => verifier.0.bytes.clone(),
            None => ConvVerifier::embedded().to_bytes(),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_verifier_free(verifier: Option<Box<minutia_verifier>>) {
    drop(verifier);
}
