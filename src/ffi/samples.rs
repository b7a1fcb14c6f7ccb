//! Labelled feature vectors, and the selection of features.

use std::mem::MaybeUninit;

use super::input::{array, at_most, matrix};
use super::output::{give_array, give_handle};
use super::status::{Outcome, minutia_status};
use crate::features::{Selection, discriminability};
use crate::learn::{LabelledFeatures, MAX_FEATURES};

/// Feature vectors to learn from, of both classes.
pub struct minutia_samples(pub(super) LabelledFeatures);

/// Copies `count` rows of `width` features, and for each a label: 0 if it is false, else genuine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_samples_new(
    features: *const f32,
    count: usize,
    width: usize,
    labels: *const u8,
    out: Option<&mut MaybeUninit<Box<minutia_samples>>>,
) -> minutia_status {
    give_handle(out, || {
        at_most("the number of features", width, MAX_FEATURES)?;
        // SAFETY: by the contract, both hold `count` rows.
        let (features, labels) = unsafe {
            (
                matrix("features", features, count, width)?,
                array("labels", labels, count)?,
            )
        };
        let labels = labels.iter().map(|&label| label != 0).collect();
        Ok(minutia_samples(LabelledFeatures::new(
            features.to_owned(),
            labels,
        )?))
    })
}

/// The same samples with only the features at `indices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_samples_select(
    samples: Option<&minutia_samples>,
    indices: *const usize,
    count: usize,
    out: Option<&mut MaybeUninit<Box<minutia_samples>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `indices` holds `count`.
        let indices = unsafe { array("indices", indices, count) }?;
        Ok(minutia_samples(need!(samples).0.select(indices)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_samples_free(samples: Option<Box<minutia_samples>>) {
    drop(samples);
}

/// Each feature's D: the distance between the classes' means over the sum of their deviations.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_samples_discriminability(
    samples: Option<&minutia_samples>,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        Ok(need!(samples)
            .0
            .spreads()
            .into_iter()
            .map(discriminability)
            .collect())
    })
}

fn chosen(samples: Option<&minutia_samples>, selection: Selection) -> Outcome<Vec<usize>> {
    Ok(selection.choose(&need!(samples).0.spreads())?)
}

/// The indices of the `count` features of highest D, best first.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_samples_best(
    samples: Option<&minutia_samples>,
    count: usize,
    out: Option<&mut MaybeUninit<*mut usize>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || chosen(samples, Selection::Best(count)))
}

/// The indices of the features whose D exceeds `threshold`, best first.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_samples_above(
    samples: Option<&minutia_samples>,
    threshold: f32,
    out: Option<&mut MaybeUninit<*mut usize>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        chosen(samples, Selection::Above(threshold))
    })
}
