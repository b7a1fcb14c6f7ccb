//! The eigenvectors of a small symmetric matrix.

use ndarray::{Array2, s};

/// Jacobi's method converges quadratically, in well under this many sweeps.
const MAX_SWEEPS: usize = 30;
/// An entry this small beside its diagonal entries counts as zero.
const NEGLIGIBLE: f64 = 1e-9;

/// The eigenvectors of a positive definite matrix, as columns, by Jacobi rotations.
pub(super) fn eigenvectors(mut matrix: Array2<f64>) -> Array2<f64> {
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
    use crate::symmetric::whitening;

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
