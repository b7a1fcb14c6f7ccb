//! A patch as a sum of Gabor elementary functions.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::rows::{check_rows, one_row};
use crate::error::{Result, check_range};
use crate::image::Grid;
use crate::simd::matrix::Matrix;
use crate::symmetric::whitening;

const SAMPLES: usize = GaborExpansion::SIDE * GaborExpansion::SIDE;
/// Twice as many as a patch has samples.
const MAX_BASES: usize = 2 * SAMPLES;

/// The functions of one size. Lengths are in samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GaborScale {
    /// They lie on a square grid with this many centres along a side.
    pub centres: usize,
    /// The wavelength.
    pub period: f32,
    /// The deviation of the Gaussian envelope.
    pub sigma: f32,
}

/// The bases of a [`GaborExpansion`]. The default has (5×5 + 3×3) × 4 × 2 = 272.
#[derive(Clone, Debug, PartialEq)]
pub struct GaborOptions {
    /// The sizes.
    pub scales: Vec<GaborScale>,
    /// How many orientations share half a turn. The first has its stripes along the rows.
    pub orientations: usize,
    /// How far the outer centres lie from the middle, along each axis, in samples.
    pub spread: f32,
    /// `λ`: more gives smaller, steadier coefficients and a fainter reconstruction.
    pub ridge: f32,
}

impl Default for GaborOptions {
    fn default() -> Self {
        let scale = |centres, period, sigma| GaborScale {
            centres,
            period,
            sigma,
        };
        Self {
            scales: vec![scale(5, 7.2, 2.8), scale(3, 14.4, 5.6)],
            orientations: 4,
            spread: 12.8,
            ridge: 0.02,
        }
    }
}

impl GaborOptions {
    fn check(&self) -> Result<()> {
        let side = GaborExpansion::SIDE;
        check_range("the number of orientations", self.orientations, 1..=64)?;
        check_range("the spread", self.spread, 0.0..=side as f32 / 2.0)?;
        check_range("the ridge", self.ridge, 1e-6..=1e6)?;
        let mut bases = 0;
        for scale in &self.scales {
            check_range("the number of centres", scale.centres, 1..=side)?;
            check_range("a period", scale.period, 2.5..=1000.0)?;
            check_range("a sigma", scale.sigma, 0.5..=1000.0)?;
            bases += 2 * self.orientations * scale.centres * scale.centres;
        }
        check_range("the number of bases", bases, 1..=MAX_BASES)
    }
}

/// The coefficients `a` that minimise `‖I − Σ aₙ Gₙ‖² + λ‖a‖²` for a patch `I` of 32×32 samples.
///
/// Each `G` is the real or the imaginary part of `exp(−|p − c|² / 2σ²) · exp(2πi k·(p − c))`, scaled
/// to unit length. They are ordered by scale, orientation, the centre's row, its column, and part.
#[derive(Clone, Debug)]
pub struct GaborExpansion {
    /// `G`, a row for each basis.
    bases: Array2<f32>,
    /// `Gᵀ (G Gᵀ + λ)⁻¹`.
    analysis: Matrix,
    ridge: f32,
    /// One over a bound on the eigenvalues of `G Gᵀ + λ`, with which the iteration converges.
    step: f32,
}

impl Default for GaborExpansion {
    fn default() -> Self {
        Self::new(&GaborOptions::default()).expect("the default options are valid")
    }
}

impl GaborExpansion {
    /// Samples along a patch's side.
    pub const SIDE: usize = 32;

    /// Builds the bases and solves for their closed form. Keep the result for many patches.
    pub fn new(options: &GaborOptions) -> Result<Self> {
        options.check()?;
        let mut values = Vec::new();
        for scale in &options.scales {
            let spacing = 2.0 * options.spread / (scale.centres - 1).max(1) as f32;
            for orientation in 0..options.orientations {
                let normal = FRAC_PI_2 + PI * orientation as f32 / options.orientations as f32;
                for centre in Grid::square(scale.centres, spacing).points() {
                    values.extend(elementary_pair(scale, normal, centre).into_iter().flatten());
                }
            }
        }
        let bases = Array2::from_shape_vec((values.len() / SAMPLES, SAMPLES), values)
            .expect("whole patches");
        let precise = bases.mapv(f64::from);
        let gram = precise.dot(&precise.t());
        let root = whitening(&gram, options.ridge.into())?;
        let analysis = precise.t().dot(&root.dot(&root.t()));
        let row_sums = gram
            .outer_iter()
            .map(|row| row.fold(0.0, |sum, x| sum + x.abs()));
        Ok(Self {
            bases,
            analysis: Matrix::new(analysis.mapv(|x| x as f32).view()),
            ridge: options.ridge,
            step: 1.0 / (row_sums.fold(0.0, f64::max) as f32 + options.ridge),
        })
    }

    /// The bases, a row each.
    pub fn bases(&self) -> ArrayView2<'_, f32> {
        self.bases.view()
    }

    /// The coefficients of one patch, in closed form: `a = (G Gᵀ + λ)⁻¹ G I`.
    pub fn coefficients(&self, patch: &[f32]) -> Result<Vec<f32>> {
        Ok(self.expand(one_row(patch))?.into_iter().collect())
    }

    /// The [`coefficients`](Self::coefficients) of each row of `patches`, which is quicker than one by one.
    pub fn expand(&self, patches: ArrayView2<f32>) -> Result<Array2<f32>> {
        check_rows(patches, SAMPLES)?;
        Ok(self.analysis.apply(patches))
    }

    /// The coefficients after `rounds` of Daugman's iteration from zero.
    ///
    /// Each round correlates the bases with the residual: `Δa ∝ G (I − Gᵀa) − λa`. Its fixed point
    /// is the closed form.
    pub fn iterate(&self, patch: &[f32], rounds: usize) -> Result<Vec<f32>> {
        check_rows(one_row(patch), SAMPLES)?;
        let mut coefficients = Array1::zeros(self.bases.nrows());
        for _ in 0..rounds {
            let residual = &ArrayView1::from(patch) - self.sum(coefficients.view());
            let change = self.bases.dot(&residual) - &coefficients * self.ridge;
            coefficients.scaled_add(self.step, &change);
        }
        Ok(coefficients.to_vec())
    }

    /// The patch `Σ aₙ Gₙ`.
    pub fn reconstruct(&self, coefficients: &[f32]) -> Result<Vec<f32>> {
        check_rows(one_row(coefficients), self.bases.nrows())?;
        Ok(self.sum(coefficients.into()).to_vec())
    }

    fn sum(&self, coefficients: ArrayView1<f32>) -> Array1<f32> {
        let mut patch = Array1::zeros(SAMPLES);
        for (basis, &coefficient) in self.bases.outer_iter().zip(coefficients) {
            patch.scaled_add(coefficient, &basis);
        }
        patch
    }
}

/// The real and the imaginary part, as a product of one factor along `u` and one along `v`.
fn elementary_pair(scale: &GaborScale, normal: f32, centre: (f32, f32)) -> [Array1<f32>; 2] {
    let factor = |centre: f32, frequency: f32| -> [_; GaborExpansion::SIDE] {
        std::array::from_fn(|index| {
            let offset = index as f32 - (GaborExpansion::SIDE - 1) as f32 / 2.0 - centre;
            // The floor keeps products of the tails out of the slow subnormal range.
            let envelope = (-0.5 * (offset / scale.sigma).powi(2)).max(-20.0).exp();
            num_complex::Complex32::from_polar(envelope, TAU * frequency * offset)
        })
    };
    let along = factor(centre.0, normal.cos() / scale.period);
    let across = factor(centre.1, normal.sin() / scale.period);
    let wave: Array1<_> = across.iter().flat_map(|v| along.map(|u| u * v)).collect();
    [wave.mapv(|z| z.re), wave.mapv(|z| z.im)].map(|part| &part / part.dot(&part).sqrt())
}
