//! What the Gabor coefficients say wherever the ridges happen to lie: strengths and phase differences.
//!
//! A shift of half a ridge negates every coefficient, and extractors misplace minutiae by more. But
//! the phase of the ridge wave winds once around a minutia, and that shows in differences.

use ndarray::{Array2, ArrayView2};
use num_complex::Complex32;

use super::rows::check_rows;
use crate::error::Result;

/// The default expansion's complex coefficients. The first `CENTRES²` follow the ridges.
const COMPLEX: usize = 136;
const CENTRES: usize = 5;
/// A coefficient whose squared size is less than this has a phase that counts for little.
const DAMPING: f32 = 0.3;

/// The number of [`relative_phases`]: 136 strengths, and 40 steps and 25 loops of two parts each.
pub const RELATIVE_PHASES: usize = 266;

/// For each row of the 272 coefficients of an expansion with the default scales and orientations,
/// features that are the same for a patch and its negative.
///
/// They are `√|c|` for each complex coefficient `c`; and, with `z = c / √(|c|² + 0.3)` on the 5×5
/// grid that follows the ridges, the step `z z̄′` between neighbours and the loop `z₁ z̄₂ z₃ z̄₄`
/// around each square of one or two cells.
pub fn relative_phases(coefficients: ArrayView2<f32>) -> Result<Array2<f32>> {
    check_rows(coefficients, 2 * COMPLEX)?;
    let coefficients = coefficients.as_standard_layout();
    let values = coefficients.as_slice().expect("standard layout");
    let mut features = Vec::with_capacity(coefficients.nrows() * RELATIVE_PHASES);
    for row in values.as_chunks::<2>().0.as_chunks::<COMPLEX>().0 {
        features.extend(row.iter().map(|[re, im]| (re * re + im * im).sqrt().sqrt()));
        let phases: [Complex32; CENTRES * CENTRES] = std::array::from_fn(|index| {
            let c = Complex32::new(row[index][0], row[index][1]);
            c / (c.norm_sqr() + DAMPING).sqrt()
        });
        let step = |from: usize, by: usize| phases[from + by] * phases[from].conj();
        let mut push = |z: Complex32| features.extend([z.re, z.im]);
        for at in 0..phases.len() {
            let (right, below) = (CENTRES - 1 - at % CENTRES, CENTRES - 1 - at / CENTRES);
            if right > 0 {
                push(step(at, 1));
            }
            if below > 0 {
                push(step(at, CENTRES));
            }
            for cells in 1..=right.min(below).min(2) {
                push(step(at + cells * CENTRES, cells) * step(at, cells).conj());
            }
        }
    }
    let shape = (coefficients.nrows(), RELATIVE_PHASES);
    Ok(Array2::from_shape_vec(shape, features).expect("each row has every feature"))
}
