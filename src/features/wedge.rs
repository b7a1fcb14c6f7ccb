//! Steerable wedge filters (Simoncelli and Farid): how much ridge leaves a point in each direction.

use std::f32::consts::{PI, TAU};

use ndarray::{Array2, ArrayView2, s};

use super::rows::{check_rows, one_row};
use crate::error::{Result, check_range};
use crate::geometry::Angle;
use crate::image::Grid;
use crate::simd::matrix::Matrix;

/// The radial window rises to the first radius, is level to the second and falls to the third.
const WINDOW_RADII: [f32; 3] = [2.0, 4.0, 12.0];
/// Higher harmonics would repeat lower ones at the sampled directions.
const MAX_ORDER: usize = WedgeFilters::DIRECTIONS;

/// The basis filters of one order, on a patch of 24×24 samples, row by row.
///
/// With `φ` counter-clockwise from east, the bases are `g(r) wₙ cos nφ` (even) and `g(r) wₙ sin nφ`
/// (odd) for `n` in `1..=N`, where `wₙ = cos(nπ / (2N + 2))`. The pair that points at `α` is
///
/// ```text
/// even = g(r) Σ wₙ cos n(φ − α) = Σ  cos nα · evenₙ + sin nα · oddₙ
/// odd  = g(r) Σ wₙ sin n(φ − α) = Σ −sin nα · evenₙ + cos nα · oddₙ
/// ```
///
/// so a patch is filtered once by the bases, and the responses are steered.
#[derive(Clone, Debug)]
pub struct WedgeFilters {
    /// A column for each basis: the even ones, then the odd.
    bases: Matrix,
    /// From the bases' responses to the even responses in all directions, then the odd.
    steering: Matrix,
}

impl Default for WedgeFilters {
    /// The paper's order, 18.
    fn default() -> Self {
        Self::new(18).expect("the order is in range")
    }
}

impl WedgeFilters {
    /// Samples along a patch's side.
    pub const SIDE: usize = 24;
    /// The directions of an orientation energy: 2 degrees apart, from east.
    pub const DIRECTIONS: usize = 180;

    /// The filters of `order` harmonics, 1 to 180. More make a narrower wedge.
    pub fn new(order: usize) -> Result<Self> {
        check_range("the wedge filters' order", order, 1..=MAX_ORDER)?;
        let points: Vec<_> = Grid::square(Self::SIDE, 1.0).points().collect();
        let bases = Array2::from_shape_fn((points.len(), 2 * order), |(point, basis)| {
            let ((u, v), n) = (points[point], (basis % order + 1) as f32);
            let (sin, cos) = (n * Angle::of_step(u, v).radians()).sin_cos();
            let weight = (n * PI / (2 * order + 2) as f32).cos();
            window(u.hypot(v)) * weight * if basis < order { cos } else { sin }
        });
        let mut steering = Array2::zeros((2 * order, 2 * Self::DIRECTIONS));
        for index in 0..Self::DIRECTIONS {
            let pair = interpolation(order, TAU * index as f32 / Self::DIRECTIONS as f32);
            steering
                .slice_mut(s![.., index..;Self::DIRECTIONS])
                .assign(&pair);
        }
        Ok(Self {
            bases: Matrix::new(bases.view()),
            steering: Matrix::new(steering.view()),
        })
    }

    /// The number of harmonics.
    pub fn order(&self) -> usize {
        self.bases.view().ncols() / 2
    }

    /// The even bases, a row for each harmonic from the first.
    pub fn even_bases(&self) -> ArrayView2<'_, f32> {
        self.bases
            .view()
            .reversed_axes()
            .slice_move(s![..self.order(), ..])
    }

    /// The odd bases, a row for each harmonic from the first.
    pub fn odd_bases(&self) -> ArrayView2<'_, f32> {
        self.bases
            .view()
            .reversed_axes()
            .slice_move(s![self.order().., ..])
    }

    /// The even and the odd filter that point in `direction`.
    pub fn steered(&self, direction: Angle) -> [Vec<f32>; 2] {
        let pair = self
            .bases
            .view()
            .dot(&interpolation(self.order(), direction.radians()));
        [0, 1].map(|parity| pair.column(parity).to_vec())
    }

    /// The orientation energy `even² + odd²` of one patch, in each of the 180 directions.
    pub fn energy(&self, patch: &[f32]) -> Result<Vec<f32>> {
        Ok(self.energies(one_row(patch))?.into_iter().collect())
    }

    /// The [`energy`](Self::energy) of each row of `patches`, which is quicker than one by one.
    pub fn energies(&self, patches: ArrayView2<f32>) -> Result<Array2<f32>> {
        check_rows(patches, Self::SIDE * Self::SIDE)?;
        let responses = self.steering.apply(self.bases.apply(patches).view());
        let (even, odd) = responses
            .view()
            .split_at(ndarray::Axis(1), Self::DIRECTIONS);
        Ok(ndarray::Zip::from(even)
            .and(odd)
            .map_collect(|even, odd| even * even + odd * odd))
    }
}

fn window(radius: f32) -> f32 {
    let [risen, falling, end] = WINDOW_RADII;
    (radius / risen)
        .min((end - radius) / (end - falling))
        .clamp(0.0, 1.0)
}

/// The weights of the bases in the even and in the odd filter at `radians`, as two columns.
fn interpolation(order: usize, radians: f32) -> Array2<f32> {
    let mut weights = Array2::zeros((2 * order, 2));
    for index in 0..order {
        let (sin, cos) = ((index + 1) as f32 * radians).sin_cos();
        weights
            .slice_mut(s![index..;order, ..])
            .assign(&ndarray::aview2(&[[cos, -sin], [sin, cos]]));
    }
    weights
}
