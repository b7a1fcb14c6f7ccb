//! A matrix laid out once for many products with it.

use ndarray::{Array2, ArrayView2, s};

use super::LANES;
use super::gemm::{Left, multiply_add};

/// The right-hand side of a product, its rows padded to whole vectors.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    padded: Array2<f32>,
    width: usize,
}

impl Matrix {
    pub fn new(values: ArrayView2<f32>) -> Self {
        let (depth, width) = values.dim();
        let mut padded = Array2::zeros((depth, width.next_multiple_of(LANES)));
        padded.slice_mut(s![.., ..width]).assign(&values);
        Self { padded, width }
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.padded.slice(s![.., ..self.width])
    }

    /// `left × self`.
    pub fn apply(&self, left: ArrayView2<f32>) -> Array2<f32> {
        let out = self.apply_padded(left);
        match out.ncols() == self.width {
            true => out,
            false => Array2::from_shape_fn((out.nrows(), self.width), |at| out[at]),
        }
    }

    /// The same with its rows padded to whole vectors by zeros.
    pub fn apply_padded(&self, left: ArrayView2<f32>) -> Array2<f32> {
        let (depth, stride) = self.padded.dim();
        assert_eq!(left.ncols(), depth);
        let mut out = Array2::zeros((left.nrows(), stride));
        let rows;
        let left = match left.reversed_axes().to_slice() {
            Some(columns) => Left::transposed(columns, depth),
            None => {
                rows = left.as_standard_layout();
                Left::rows(rows.as_slice().expect("standard layout"), depth)
            }
        };
        let right = self.padded.as_slice().expect("standard layout");
        multiply_add(
            left,
            right,
            stride,
            out.as_slice_mut().expect("standard layout"),
        );
        out
    }
}

#[test]
fn the_product_is_right_in_every_layout() {
    let left = Array2::from_shape_fn((5, 5), |(i, j)| (i * 7 + j * j) as f32);
    let right = Array2::from_shape_fn((5, 19), |(i, j)| i as f32 - j as f32);
    for left in [
        left.view(),
        left.t(),
        left.slice(s![..;2, ..]),
        left.slice(s![..0, ..]),
    ] {
        assert_eq!(Matrix::new(right.view()).apply(left), left.dot(&right));
    }
}
