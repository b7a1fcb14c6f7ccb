//! Plots, as SVG text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::gabor::{GABOR_PATCH, minutia_gabor};
use super::input::{array, handles, string};
use super::output::give_text;
use super::rist::minutia_rist;
use super::scores::minutia_scores;
use super::status::{Failure, Outcome, minutia_status};
use super::wedge::{MINUTIA_WEDGE_SIDE, minutia_wedge};
#[cfg(feature = "plots")]
use crate::evaluate::plot;

/// A plot of scores: a `MINUTIA_PLOT_`.
pub type minutia_plot = u32;
pub const MINUTIA_PLOT_DET: minutia_plot = 0;
pub const MINUTIA_PLOT_ROC: minutia_plot = 1;
/// The percent improvement in FNMR of each further system over the first.
pub const MINUTIA_PLOT_IMPROVEMENT: minutia_plot = 2;
/// The genuine and the impostor scores of one system.
pub const MINUTIA_PLOT_DISTRIBUTIONS: minutia_plot = 3;

/// # Safety
/// Both are NULL or hold `count`: C strings, and handles that are NULL or live for `'a`.
unsafe fn with_names<'a, T>(
    names: *const *const c_char,
    systems: *const *const T,
    count: usize,
) -> Outcome<Vec<(&'a str, &'a T)>> {
    // SAFETY: the caller's promise.
    unsafe {
        let pairs = array("names", names, count)?
            .iter()
            .zip(handles("systems", systems, count)?);
        pairs
            .map(|(&name, system)| Ok((string("name", name)?, system)))
            .collect()
    }
}

#[cfg(feature = "plots")]
fn plot_scores(kind: minutia_plot, systems: &[(&str, &minutia_scores)]) -> Outcome<String> {
    let rates = systems.iter().map(|(_, scores)| scores.0.rates());
    let rates = rates.collect::<crate::Result<Vec<_>>>()?;
    let named = Vec::from_iter(systems.iter().map(|system| system.0).zip(&rates));
    Ok(match (kind, named.as_slice()) {
        (MINUTIA_PLOT_DET, _) => plot::det(&named),
        (MINUTIA_PLOT_ROC, _) => plot::roc(&named),
        (MINUTIA_PLOT_IMPROVEMENT, [(_, first), further @ ..]) => {
            let compared = further.iter().map(|&(name, rates)| (name, *first, rates));
            plot::improvement(&Vec::from_iter(compared))
        }
        (MINUTIA_PLOT_DISTRIBUTIONS, [(name, _)]) => plot::distributions(name, &systems[0].1.0),
        _ => {
            let reason = format!("there is no plot {kind} of {} systems", systems.len());
            return Err(Failure::invalid(reason));
        }
    }?)
}

/// An SVG plot of the scores of `count` named systems.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_plot_scores(
    kind: minutia_plot,
    names: *const *const c_char,
    systems: *const *const minutia_scores,
    count: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        // SAFETY: by the contract, both hold `count`.
        let systems = unsafe { with_names(names, systems, count) }?;
        with_feature!("plots", plot_scores(kind, &systems))
    })
}

/// An SVG plot of the mean genuine score of `count` named systems against the turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_plot_rist(
    names: *const *const c_char,
    systems: *const *const minutia_rist,
    count: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        // SAFETY: by the contract, both hold `count`.
        let systems = unsafe { with_names(names, systems, count) }?;
        let systems = Vec::from_iter(systems.iter().map(|(name, rist)| (*name, &rist.0)));
        with_feature!("plots", Ok(plot::score_against_angle(&systems)?))
    })
}

/// An SVG plot of one patch's orientation energy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_plot_wedge(
    wedge: Option<&minutia_wedge>,
    name: *const c_char,
    patch: *const f32,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        // SAFETY: by the contract, `name` is a C string, and `patch` holds one patch.
        let named = unsafe {
            (
                string("name", name)?,
                array("patch", patch, MINUTIA_WEDGE_SIDE.pow(2))?,
            )
        };
        with_feature!(
            "plots",
            Ok(plot::wedge_response(&need!(wedge).0, &[named])?)
        )
    })
}

/// An SVG plot of one patch and its reconstruction, or of all the bases if `patch` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_plot_gabor(
    gabor: Option<&minutia_gabor>,
    patch: *const f32,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> minutia_status {
    give_text(out, || {
        let expansion = &need!(gabor).0;
        if patch.is_null() {
            return with_feature!("plots", Ok(plot::gabor_bases(expansion)?));
        }
        // SAFETY: by the contract, `patch` holds one patch.
        let patch = unsafe { array("patch", patch, GABOR_PATCH) }?;
        with_feature!("plots", Ok(plot::gabor_reconstruction(expansion, patch)?))
    })
}
