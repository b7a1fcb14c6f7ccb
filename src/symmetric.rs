//! Factoring symmetric matrices.

use ndarray::{Array2, s};

use crate::error::{Error, Result};

/// The `W` for which `Wᵀ (A + ridge·I) W = I`, so that `(A + ridge·I)⁻¹ = W Wᵀ`.
///
/// It is `L⁻ᵀ`, where `L` is the Cholesky factor.
pub(crate) fn whitening(matrix: &Array2<f64>, ridge: f64) -> Result<Array2<f64>> {
    let size = matrix.nrows();
    let mut lower = Array2::<f64>::zeros((size, size));
    let mut inverse = Array2::<f64>::eye(size);
    for i in 0..size {
        for j in 0..=i {
            let rest = matrix[(i, j)] - lower.slice(s![i, ..j]).dot(&lower.slice(s![j, ..j]));
            lower[(i, j)] = match i == j {
                true => (rest + ridge).sqrt(),
                false => rest / lower[(j, j)],
            };
        }
        let pivot = lower[(i, i)];
        if !pivot.is_normal() {
            let message = "the features or bases depend on one another; they need a larger ridge";
            return Err(Error::InvalidArgument(message.into()));
        }
        for j in 0..i {
            let (mut row, earlier) = inverse.multi_slice_mut((s![i, ..=j], s![j, ..=j]));
            row.scaled_add(-lower[(i, j)], &earlier);
        }
        inverse.row_mut(i).mapv_inplace(|value| value / pivot);
    }
    Ok(inverse.reversed_axes())
}
