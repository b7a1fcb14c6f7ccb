//! A system: an extractor and a matcher, with or without verification and the twist.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use super::callbacks::{Features, Stages, minutia_extract_fn, minutia_match_fn};
use super::input::{choice, code_of, handles};
use super::options;
use super::output::give_handle;
use super::status::{Failure, Outcome, guard, minutia_status};
use super::verifier::{Chosen, minutia_verifier};
use crate::extract::Extractor;
use crate::matching::{Matcher, Similarity};
use crate::twist::{Combine, Fusion, Subject, TwistOptions, Twister};
use crate::{Image, Minutia, Result};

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
    /// How the first and the second score become one.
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
    /// One, unless it was fused. Subjects share it, to say whose they are.
    pub(super) members: Arc<[Member]>,
    pub(super) fusion: Fusion<Stages, Stages>,
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) stages: Stages,
    twist: Option<TwistOptions>,
}

impl Member {
    fn twister(&self) -> Result<Twister<Stages, Stages>> {
        let (extractor, matcher) = (self.stages.clone(), self.stages.clone());
        let twister = match self.stages.compare {
            Some(_) => Twister::new(extractor, matcher),
            None => Twister::unmerged(extractor, matcher),
        };
        let empty_band = TwistOptions {
            low: f32::MAX,
            high: f32::MAX,
            ..TwistOptions::default()
        };
        twister.with_options(self.twist.unwrap_or(empty_band))
    }
}

/// One for each member.
pub struct Subjects(pub(super) Vec<Subject<Features>>);

impl AsRef<[Minutia]> for Subjects {
    fn as_ref(&self) -> &[Minutia] {
        self.0[0].as_ref()
    }
}

impl minutia_system {
    fn new(members: Vec<Member>, combine: Combine) -> Outcome<Self> {
        let twisters = members.iter().map(Member::twister).collect::<Result<_>>()?;
        Ok(Self {
            fusion: Fusion::new(twisters, combine)?,
            members: members.into(),
        })
    }

    pub(super) fn is_thread_safe(&self) -> bool {
        self.members
            .iter()
            .all(|member| member.stages.lock.is_none())
    }

    /// The subjects of minutiae that were found already.
    pub(super) fn subjects_of(
        &self,
        minutiae: &[Minutia],
        image: Option<&Arc<Image>>,
        dpi: f32,
    ) -> Result<Subjects> {
        let subject = |member: &Member| {
            let features =
                member
                    .stages
                    .features(minutiae.to_vec(), image.map(|image| &**image), dpi)?;
            match image {
                Some(image) => Subject::new(features, image.clone()),
                None => Subject::without_image(features, dpi),
            }
        };
        self.members
            .iter()
            .map(subject)
            .collect::<Result<_>>()
            .map(Subjects)
    }
}

impl Extractor for minutia_system {
    type Features = Subjects;

    fn extract(&self, image: &Image) -> Result<Subjects> {
        self.fusion.subjects(image.clone()).map(Subjects)
    }
}

impl Matcher<Subjects> for minutia_system {
    fn similarity(&self, probe: &Subjects, reference: &Subjects) -> Result<Similarity> {
        // A twister would estimate a rotation that nothing here uses.
        if let [
            Member {
                stages,
                twist: None,
            },
        ] = &*self.members
        {
            return stages.similarity(probe.0[0].features(), reference.0[0].features());
        }
        let score = self.fusion.compare(&probe.0, &reference.0)?.score;
        Ok(Similarity {
            score,
            rotation: None,
        })
    }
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
        if options.extractor.is_none() {
            Chosen::of(verifier).correcting()?;
        } else if verifier.is_some() && !options.verify {
            return Err(Failure::invalid(
                "`verifier` is given, but `verify` is not set",
            ));
        }
        let has_callback = options.extractor.is_some() || options.matcher.is_some();
        let stages = Stages {
            context: options.context,
            extract: options.extractor,
            compare: options.matcher,
            verify: options.verify,
            verifier: verifier.cloned(),
            lock: (has_callback && !options.thread_safe).then(Arc::default),
        };
        let twist = options.twist.then_some(TwistOptions {
            low: options.twist_low,
            high: options.twist_high,
            min_support: options.twist_min_support,
            step_degrees: options.twist_step,
            combine: choice("twist_combine", options.twist_combine, COMBINES)?,
        });
        minutia_system::new(vec![Member { stages, twist }], Combine::Max)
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
        let member = |system: &&minutia_system| match &*system.members {
            [member] => Ok(member.clone()),
            _ => Err(Failure::invalid("a fused system cannot be fused again")),
        };
        let members = systems.iter().map(member).collect::<Outcome<_>>()?;
        minutia_system::new(members, choice("combine", combine, COMBINES)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_system_free(system: Option<Box<minutia_system>>) {
    drop(system);
}
