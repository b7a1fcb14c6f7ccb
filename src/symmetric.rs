//! Factoring symmetric matrices.

use ndarray::{Array2, s};

use crate::error::{Error, Result};

/// Jacobi's method converges quadratically, in well under this many sweeps.
const MAX_SWEEPS: usize = 30;
/// An entry this small beside its diagonal entries counts as zero.
const NEGLIGIBLE: f64 = 1e-9;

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

/// The eigenvectors of a positive definite matrix, as columns, by Jacobi rotations.
pub(crate) fn eigenvectors(mut matrix: Array2<f64>) -> Array2<f64> {
    let size = matrix.nrows();
    let mut vectors = Array2::eye(size);
    for _ in 0..MAX_SWEEPS {
        let mut turned = false;
        for (p, q) in (0..size).flat_map(|q| (0..q).map(move |p| (p, q))) {
            let (pp, qq, pq) = (matrix[(p, p)], matrix[(q, q)], matrix[(p, q)]);
            if pq.abs() <= NEGLIGIBLE * (pp + qq) {
                continue;
            }
            turned = true;
            let turn = (0.5 * (2.0 * pq / (pp - qq)).atan()).sin_cos();
            rotate_rows(matrix.view_mut(), p, q, turn);
            rotate_rows(matrix.view_mut().reversed_axes(), p, q, turn);
            rotate_rows(vectors.view_mut(), p, q, turn);
        }
        if !turned {
            break;
        }
    }
    vectors.reversed_axes()
}

fn rotate_rows(
    mut matrix: ndarray::ArrayViewMut2<f64>,
    p: usize,
    q: usize,
    (sin, cos): (f64, f64),
) {
    let (first, second) = matrix.multi_slice_mut((s![p, ..], s![q, ..]));
    ndarray::azip!((a in first, b in second) (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a));
}

#[test]
fn both_factorings_make_a_matrix_diagonal() {
    let mut rng = fastrand::Rng::with_seed(1);
    let root = Array2::from_shape_fn((9, 12), |_| rng.f64() - 0.5);
    let matrix = root.dot(&root.t());
    let seen_through = |basis: &Array2<f64>| basis.t().dot(&matrix).dot(basis);
    let is_zero = |rest: Array2<f64>| rest.iter().all(|value| value.abs() < 1e-7);
    assert!(is_zero(
        seen_through(&whitening(&matrix, 0.0).unwrap()) - Array2::<f64>::eye(9)
    ));
    let vectors = eigenvectors(matrix.clone());
    let diagonal = seen_through(&vectors);
    assert!(is_zero(&diagonal - Array2::from_diag(&diagonal.diag())));
    assert!(is_zero(vectors.t().dot(&vectors) - Array2::<f64>::eye(9)));
    assert!(whitening(&Array2::ones((2, 2)), 0.0).is_err());
}
