//! A system's scores, and the error rates that follow from them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::input::{choice, file_path, item};
use super::output::{allocated_text, give, give_array, give_handle, give_text, offer};
use super::protocol::{PROTOCOLS, minutia_protocol};
use super::status::{Failure, minutia_status};
use crate::evaluate::{Bootstrap, Estimate, OperatingPoint, Scores};

/// What a system scored on a set of prints.
pub struct minutia_scores(pub(super) Scores);

/// One pair of prints, by their places; see `minutia_scores_name`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_scored_pair {
    pub probe: usize,
    pub reference: usize,
    pub score: f32,
    pub genuine: bool,
    /// Whether the system gave no score.
    pub failed: bool,
}

/// A figure and its 95% interval; all NaN where the pairs cannot resolve it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl From<Estimate> for minutia_estimate {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { value, low, high }
    }
}

const UNRESOLVED: minutia_estimate = minutia_estimate {
    value: f64::NAN,
    low: f64::NAN,
    high: f64::NAN,
};

/// The figures of the FVC protocol. Rates are shares from 0 to 1.
#[repr(C)]
pub struct minutia_summary {
    pub prints: usize,
    pub fingers: usize,
    pub genuine_pairs: u64,
    pub impostor_pairs: u64,
    pub failed_prints: usize,
    pub failed_pairs: usize,
    pub eer: minutia_estimate,
    /// The FNMR at an FMR of 1%, of 0.1%, and of 0.
    pub fmr100: minutia_estimate,
    pub fmr1000: minutia_estimate,
    pub zero_fmr: minutia_estimate,
}

/// The error rates when scores of `threshold` or more match.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct minutia_operating_point {
    pub fmr: f64,
    pub fnmr: f64,
    pub threshold: f32,
}

impl From<OperatingPoint> for minutia_operating_point {
    fn from(
        OperatingPoint {
            threshold,
            fmr,
            fnmr,
        }: OperatingPoint,
    ) -> Self {
        Self {
            fmr,
            fnmr,
            threshold,
        }
    }
}

/// Reads any system's lines of `a b score` or `score a b`, with names `<finger>_<impression>`, and
/// keeps the pairs of `protocol`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_scores_open(
    path: *const c_char,
    protocol: minutia_protocol,
    out: Option<&mut MaybeUninit<Box<minutia_scores>>>,
) -> minutia_status {
    give_handle(out, || {
        let protocol = choice("protocol", protocol, PROTOCOLS)?;
        // SAFETY: by the contract, `path` is a C string.
        let scores = Scores::open(unsafe { file_path(path) }?)?;
        Ok(minutia_scores(scores.restricted_to(protocol)))
    })
}

/// A line for each pair: both names and the score, parted by tabs.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_to_text(
    scores: Option<&minutia_scores>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || Ok(need!(scores).0.to_tsv()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_free(scores: Option<Box<minutia_scores>>) {
    drop(scores);
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_pairs(
    scores: Option<&minutia_scores>,
    out: Option<&mut MaybeUninit<*mut minutia_scored_pair>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        let pairs = need!(scores)
            .0
            .pairs()
            .iter()
            .map(|pair| minutia_scored_pair {
                probe: pair.probe,
                reference: pair.reference,
                score: pair.score,
                genuine: pair.genuine,
                failed: pair.failed,
            });
        Ok(pairs.collect())
    })
}

/// The name of print `index`.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_name(
    scores: Option<&minutia_scores>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        item("print", need!(scores).0.names(), index).cloned()
    })
}

/// The name of failed print `index`, and in `out_reason`, which may be NULL, why it failed.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_failure(
    scores: Option<&minutia_scores>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
    out_reason: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        let failure = item("failure", need!(scores).0.failures(), index)?;
        offer(out_reason, || allocated_text(failure.reason.clone()));
        Ok(failure.name.clone())
    })
}

/// The error rates, with intervals from drawing the fingers again `resamples` times, such as 1,000.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_summary(
    scores: Option<&minutia_scores>,
    resamples: usize,
    seed: u64,
    out: Option<&mut MaybeUninit<minutia_summary>>,
) -> minutia_status {
    give(out, || {
        let summary = need!(scores).0.summary(&Bootstrap { resamples, seed })?;
        Ok(minutia_summary {
            prints: summary.prints,
            fingers: summary.fingers,
            genuine_pairs: summary.genuine,
            impostor_pairs: summary.impostor,
            failed_prints: summary.failed_prints,
            failed_pairs: summary.failed_pairs,
            eer: summary.eer.into(),
            fmr100: summary.fmr100.map_or(UNRESOLVED, Into::into),
            fmr1000: summary.fmr1000.map_or(UNRESOLVED, Into::into),
            zero_fmr: summary.zero_fmr.into(),
        })
    })
}

/// The `count` genuine pairs of lowest score and the `count` impostor pairs of highest, a line each:
/// both names, the score, `genuine` or `impostor`, and why a label is in doubt, parted by tabs.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_worst_pairs(
    scores: Option<&minutia_scores>,
    count: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        let worst = need!(scores).0.worst_pairs(count);
        Ok(worst.iter().map(|pair| format!("{pair}\n")).collect())
    })
}

/// The ROC and DET curve: a point for each distinct score, ascending, and one above them all.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_curve(
    scores: Option<&minutia_scores>,
    out: Option<&mut MaybeUninit<*mut minutia_operating_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(need!(scores)
            .0
            .rates()?
            .curve()
            .iter()
            .map(|&point| point.into())
            .collect())
    })
}

/// The lowest threshold whose FMR is at most `fmr`. Too few impostor pairs for that rate are an error.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_scores_at_fmr(
    scores: Option<&minutia_scores>,
    fmr: f64,
    out: Option<&mut MaybeUninit<minutia_operating_point>>,
) -> minutia_status {
    give(out, || {
        let rates = need!(scores).0.rates()?;
        if !(0.0..=1.0).contains(&fmr) {
            return Err(Failure::invalid(format_args!(
                "an FMR of {fmr} is outside 0 to 1"
            )));
        } else if fmr > 0.0 && !rates.resolves(fmr) {
            let reason = format!(
                "{} impostor pairs cannot resolve an FMR of {fmr}",
                rates.impostor()
            );
            return Err(crate::Error::InsufficientData(reason).into());
        }
        Ok(rates.at_fmr(fmr).into())
    })
}
