//! A system: an extractor and a matcher, with or without verification and the twist.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::callbacks::{Context, minutia_extract_fn, minutia_match_fn};
use super::input::{choice, code_of, handles};
use super::options;
use super::output::give_handle;
use super::status::{Failure, guard, minutia_status};
use super::verifier::minutia_verifier;
use crate::Engine;
use crate::pipeline::{Pipeline, Verification};
use crate::twist::{Combine, TwistOptions};

/// How several scores become one: a `MINUTIA_COMBINE_`.
pub type minutia_combine = u32;
pub const MINUTIA_COMBINE_MAX: minutia_combine = 0;
pub const MINUTIA_COMBINE_MEAN: minutia_combine = 1;
pub const MINUTIA_COMBINE_LAST: minutia_combine = 2;

const COMBINES: &[(minutia_combine, Combine)] = &[
    (MINUTIA_COMBINE_MAX, Combine::Max),
    (MINUTIA_COMBINE_MEAN, Combine::Mean),
    (MINUTIA_COMBINE_LAST, Combine::Last),
];

/// What a system is made of. The default is the built-in extractor and matcher, with no twist.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_system_options {
    pub size: usize,
    /// Handed to both callbacks. It must outlast the system.
    pub context: *mut c_void,
    /// NULL for the built-in extractor.
    pub extractor: minutia_extract_fn,
    /// NULL for the built-in matcher.
    pub matcher: minutia_match_fn,
    /// Serves `verify` and the built-in extractor.
    pub verifier: *const minutia_verifier,
    /// Whether your extractor's minutiae are verified and corrected.
    pub verify: bool,
    /// Whether to match, turn the image, extract and match again, where the score is close.
    pub twist: bool,
    /// Whether your callbacks may run on several threads at once. If not, the system runs one at a
    /// time, on the thread that called it, and they must not call the system themselves.
    pub thread_safe: bool,
    /// Only a first score from `twist_low` up to `twist_high` is twisted. The defaults suit
    /// BOZORTH3; for another scale see `minutia_twist_band`.
    pub twist_low: f32,
    pub twist_high: f32,
    /// The least support among the minutiae for a rotation that is worth a twist; 0 takes any.
    pub twist_min_support: f32,
    /// Rotations within one step of this many degrees share an extraction.
    pub twist_step: f32,
    /// How the first and the second score become one. Only the default, `MINUTIA_COMBINE_MEAN`,
    /// keeps the matcher's false-match rate: it weighs the higher score by the support.
    pub twist_combine: minutia_combine,
}

impl Default for minutia_system_options {
    fn default() -> Self {
        let twist = TwistOptions::default();
        Self {
            size: size_of::<Self>(),
            context: std::ptr::null_mut(),
            extractor: None,
            matcher: None,
            verifier: std::ptr::null(),
            verify: false,
            twist: false,
            thread_safe: false,
            twist_low: twist.low,
            twist_high: twist.high,
            twist_min_support: twist.min_support,
            twist_step: twist.step_degrees,
            twist_combine: code_of(twist.combine, COMBINES),
        }
    }
}

/// An extractor and a matcher, to compare prints with or to measure.
pub struct minutia_system {
    pub(super) pipeline: Pipeline,
    pub(super) is_thread_safe: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_system_options_init(
    options: *mut minutia_system_options,
    size: usize,
) -> minutia_status {
    // SAFETY: by the contract, `options` has room for `size` bytes.
    unsafe { options::init(options, size) }
}

/// The band to twist for a matcher whose scores start at 0 and that accepts a pair at `threshold`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_twist_band(
    threshold: f32,
    out_low: Option<&mut MaybeUninit<f32>>,
    out_high: Option<&mut MaybeUninit<f32>>,
) -> minutia_status {
    guard(|| {
        let (out_low, out_high) = (need!(out_low), need!(out_high));
        let band = TwistOptions::for_threshold(threshold);
        band.check()?;
        out_low.write(band.low);
        out_high.write(band.high);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_system_new(
    options: *const minutia_system_options,
    out: Option<&mut MaybeUninit<Box<minutia_system>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `options` was initialised, and its verifier is NULL or live.
        let (options, verifier) = unsafe {
            let options = options::read(options)?;
            (options, options.verifier.as_ref())
        };
        let context = Context::new(options.context, options.thread_safe);
        let mut stages = Pipeline::builder();
        if let Some(extractor) = context.extractor(options.extractor) {
            stages = stages.extractor(extractor);
        }
        if let Some(matcher) = context.matcher(options.matcher) {
            stages = stages.matcher(matcher);
        }
        if options.verify {
            stages = stages.verification(Verification::DropAndCorrect);
        }
        stages = match verifier {
            None => stages,
            Some(model) if options.extractor.is_none() => {
                stages.engine(Engine::default().with_verifier((**model.correcting()?).clone()))
            }
            Some(model) if options.verify => stages.verifier(model.verifier().clone()),
            Some(_) => {
                return Err(Failure::invalid(
                    "`verifier` is given, but `verify` is not set",
                ));
            }
        };
        let combine = choice("twist_combine", options.twist_combine, COMBINES)?;
        if options.twist {
            stages = stages.twist(TwistOptions {
                low: options.twist_low,
                high: options.twist_high,
                min_support: options.twist_min_support,
                step_degrees: options.twist_step,
                combine,
            });
        }
        let has_callback = options.extractor.is_some() || options.matcher.is_some();
        Ok(minutia_system {
            pipeline: stages.build()?,
            is_thread_safe: options.thread_safe || !has_callback,
        })
    })
}

/// One system that runs all of `systems`, whose scores are on one scale, and combines the scores.
/// They may be freed afterwards, and must not be fused themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_system_fuse(
    systems: *const *const minutia_system,
    count: usize,
    combine: minutia_combine,
    out: Option<&mut MaybeUninit<Box<minutia_system>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `systems` holds `count` live handles.
        let systems = unsafe { handles("systems", systems, count) }?;
        let pipelines = systems.iter().map(|system| &system.pipeline);
        Ok(minutia_system {
            pipeline: Pipeline::fuse(pipelines, choice("combine", combine, COMBINES)?)?,
            is_thread_safe: systems.iter().all(|system| system.is_thread_safe),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_system_free(system: Option<Box<minutia_system>>) {
    drop(system);
}
