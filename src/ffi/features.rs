//! Patches, and the features that the published verifiers see.

use std::mem::MaybeUninit;

use ndarray::ArrayView2;

use super::image::minutia_image;
use super::input::{at_most, choice};
use super::output::give_array;
use super::point::{from_points, minutia_point};
use super::status::{Failure, minutia_status};
use crate::image::{Grid, MAX_PIXELS, Ridges};
use crate::verify::{GaborFeatures, GaborVerifier, WedgeVerifier};

/// What a verifier makes of a candidate: a `MINUTIA_FEATURES_`.
pub type minutia_features = u32;
/// The roots of 180 wedge energies.
pub const MINUTIA_FEATURES_WEDGE: minutia_features = 0;
/// The 272 Gabor coefficients, of the negative image for a bifurcation.
pub const MINUTIA_FEATURES_GABOR: minutia_features = 1;
/// Their relative phases, which bear a misplaced candidate and need no kind.
pub const MINUTIA_FEATURES_GABOR_PHASES: minutia_features = 2;

pub(super) const GABOR_FEATURES: &[(minutia_features, GaborFeatures)] = &[
    (MINUTIA_FEATURES_GABOR, GaborFeatures::Coefficients),
    (MINUTIA_FEATURES_GABOR_PHASES, GaborFeatures::RelativePhases),
];

pub(super) fn flat(rows: ArrayView2<f32>) -> Vec<f32> {
    rows.iter().copied().collect()
}

/// For each point, `side` x `side` samples of the normalised ridges, row by row, `spacing` pixels
/// (at 500 dpi) apart, with the point facing east. Dark ridges are positive, and the outside is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_patches(
    image: Option<&minutia_image>,
    points: *const minutia_point,
    count: usize,
    side: usize,
    spacing: f32,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        let samples = side.saturating_mul(side).saturating_mul(count.max(1));
        at_most("the number of samples", samples, MAX_PIXELS)?;
        if side == 0 || !(spacing > 0.0 && spacing.is_finite()) {
            return Err(Failure::invalid(
                "a patch's side and spacing must be above 0",
            ));
        }
        let (ridges, grid) = (
            Ridges::new(&need!(image).image),
            Grid::square(side, spacing),
        );
        ridges.check_candidates(&minutiae)?;
        Ok(minutiae
            .iter()
            .flat_map(|minutia| ridges.patch(&grid, minutia))
            .collect())
    })
}

/// A row of `features` for each point, as the wedge or the Gabor verifier sees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_point_features(
    image: Option<&minutia_image>,
    points: *const minutia_point,
    count: usize,
    features: minutia_features,
    out: Option<&mut MaybeUninit<*mut f32>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        let ridges = Ridges::new(&need!(image).image);
        let rows = match features {
            MINUTIA_FEATURES_WEDGE => WedgeVerifier::features(&ridges, &minutiae),
            _ => GaborVerifier::features(
                &ridges,
                &minutiae,
                choice("features", features, GABOR_FEATURES)?,
            ),
        };
        Ok(flat(rows?.view()))
    })
}
