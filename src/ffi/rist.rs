//! RIST: the test of rotation invariance.

use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

use super::evaluate::{minutia_print, minutia_run_options, named, run};
use super::image::minutia_image;
use super::input::{array, handles};
use super::output::{give_array, give_handle, give_text};
use super::scores::minutia_estimate;
use super::status::{minutia_status, returned};
use super::system::minutia_system;
use crate::Image;
use crate::evaluate::{CountTest, QUARTER_TURNS, Rist, TurnTest, Turned, Verdict, rist_on_counts};

/// What turning the probes does to a system.
pub struct minutia_rist(pub(super) Rist);

/// What a test says of invariance, at a level of 5% after correction.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum minutia_verdict {
    /// No change was shown, and its interval lies within 2% of the mean.
    MINUTIA_VERDICT_NOT_REJECTED = 0,
    /// No change was shown, but one of over 2% was not ruled out.
    MINUTIA_VERDICT_TOO_FEW_FINGERS = 1,
    /// The turn changes the figure.
    MINUTIA_VERDICT_REJECTED = 2,
}
use minutia_verdict::*;

/// The paired t-test of one figure at one angle. A p-value is given as its logarithm to base 10.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_turn_test {
    /// The figure's mean with the images upright, and turned.
    pub upright: f64,
    pub turned: f64,
    pub percent_change: minutia_estimate,
    /// Cohen's d of the fingers' means.
    pub effect: minutia_estimate,
    /// The published test, on every observation, which rejects too often.
    pub log10_p_each: f64,
    /// The test on each finger's mean, and the same after Holm's correction, which decides.
    pub log10_p_fingers: f64,
    pub log10_p_corrected: f64,
    pub verdict: minutia_verdict,
}

/// How the number of features in an image changes with one turn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_count_test {
    pub degrees: f32,
    pub counts: minutia_turn_test,
    /// The published form, on the size of each image's change.
    pub log10_p_absolute: f64,
    /// The share of images whose count changed.
    pub changed: f64,
}

/// The results at one angle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_turn {
    pub degrees: f32,
    /// On the genuine pairs, with the earlier print turned.
    pub scores: minutia_turn_test,
    /// With the minutiae turned, not extracted again. If only `scores` rejects, the extractor is
    /// the cause; if this does too, the matcher.
    pub control: minutia_turn_test,
    pub counts: minutia_count_test,
    /// The share of minutiae that come back within 12 px and 30 degrees, and within 1 and 2.
    pub returned: f64,
    pub returned_exactly: f64,
    /// The turned prints that failed to extract.
    pub failed_prints: usize,
}

/// Your detector. It sets `*out` to the number of features in `image`, and returns 0.
pub type minutia_count_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        image: *const minutia_image,
        out: *mut usize,
    ) -> c_int,
>;

impl From<&TurnTest> for minutia_turn_test {
    fn from(test: &TurnTest) -> Self {
        Self {
            upright: test.upright,
            turned: test.turned,
            percent_change: test.percent_change().into(),
            effect: test.fingers.effect.into(),
            log10_p_each: test.each.p.log10(),
            log10_p_fingers: test.fingers.p.log10(),
            log10_p_corrected: test.corrected.log10(),
            verdict: match test.verdict() {
                Verdict::NotRejected => MINUTIA_VERDICT_NOT_REJECTED,
                Verdict::TooFewFingers => MINUTIA_VERDICT_TOO_FEW_FINGERS,
                Verdict::Rejected => MINUTIA_VERDICT_REJECTED,
            },
        }
    }
}

impl From<&CountTest> for minutia_count_test {
    fn from(test: &CountTest) -> Self {
        Self {
            degrees: test.degrees,
            counts: (&test.signed).into(),
            log10_p_absolute: test.absolute.p.log10(),
            changed: test.changed,
        }
    }
}

impl From<&Turned> for minutia_turn {
    fn from(turn: &Turned) -> Self {
        Self {
            degrees: turn.degrees,
            scores: (&turn.scores).into(),
            control: turn
                .control
                .as_ref()
                .expect("the control is always run")
                .into(),
            counts: (&turn.counts).into(),
            returned: turn.returned,
            returned_exactly: turn.returned_exactly,
            failed_prints: turn.failures.len(),
        }
    }
}

/// Tests a system at `angles`, in degrees, or if there are none at 90, 180 and 270.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_rist_run(
    system: Option<&minutia_system>,
    prints: *const minutia_print,
    count: usize,
    angles: *const f32,
    angle_count: usize,
    options: *const minutia_run_options,
    out: Option<&mut MaybeUninit<Box<minutia_rist>>>,
) -> minutia_status {
    give_handle(out, || {
        let system = need!(system);
        let control = |image: &Image, minutiae| system.pipeline.features_of(image, minutiae);
        // SAFETY: by the contract, the arrays hold their counts, and `options` was initialised.
        let rist = unsafe {
            let (prints, angles) = (named(prints, count)?, array("angles", angles, angle_count)?);
            let angles = if angles.is_empty() {
                &QUARTER_TURNS
            } else {
                angles
            };
            run(system, options, |system| {
                system.sweep(&prints, angles, Some(&control))
            })
        };
        rist.map(minutia_rist)
    })
}

/// The results at each angle, corrected together with the tests of `others`, such as other sets'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_rist_turns(
    rist: Option<&minutia_rist>,
    others: *const *const minutia_rist,
    other_count: usize,
    out: Option<&mut MaybeUninit<*mut minutia_turn>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `others` holds `other_count` live handles.
        let others = unsafe { handles("others", others, other_count) }?;
        let all = std::iter::once(need!(rist)).chain(others);
        let mut sets = Vec::from_iter(all.map(|rist| rist.0.clone()));
        Rist::correct_together(&mut sets);
        Ok(sets[0].turns.iter().map(Into::into).collect())
    })
}

/// The results as a table.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_rist_to_text(
    rist: Option<&minutia_rist>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || Ok(need!(rist).0.to_string()))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_rist_free(rist: Option<Box<minutia_rist>>) {
    drop(rist);
}

/// Tests any detector, such as SIFT, by the number of features that it finds at each quarter turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_rist_on_counts(
    detector: minutia_count_fn,
    context: *mut c_void,
    prints: *const minutia_print,
    count: usize,
    out: Option<&mut MaybeUninit<*mut minutia_count_test>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let detector = need!(detector);
        let features_in = |image: &Image| {
            let (image, mut found) = (minutia_image::new(image.clone()), 0);
            // SAFETY: by the contract the callback has this type; the pointers outlive the call.
            returned(unsafe { detector(context, &image, &mut found) }).map(|()| found)
        };
        // SAFETY: by the contract, `prints` holds `count`.
        let tests = rist_on_counts(&unsafe { named(prints, count) }?, features_in)?;
        Ok(tests.iter().map(Into::into).collect())
    })
}
