//! Enhancement in the Fourier domain, block by block.
//!
//! A block's spectrum `F` becomes `F H |F H|`, where `H` passes the periods that ridges have, in the
//! direction across them. The product favours whatever wave is already strongest, so it closes
//! pores and creases without being told the period.

use std::sync::Arc;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::error::{Error, Result, check_range};
use crate::geometry::Angle;
use crate::simd::{LANES, vectorised};

const SIDE: usize = Enhancer::SIDE;
const SAMPLES: usize = SIDE * SIDE;
/// A real block's spectrum is symmetric, and the band ends before this horizontal frequency.
const KEPT: usize = 12;
const FREQUENCIES: usize = KEPT * SIDE;
/// Rows this far apart are transformed together, as real and imaginary parts.
const HALF: usize = SIDE / 2;
/// The band's edges, in pixels at 500 dpi.
const SHORTEST_PERIOD: f32 = 5.0;
const LONGEST_PERIOD: f32 = 16.0;
const BAND_STEEPNESS: i32 = 8;
/// A wave at an angle `Δ` to the ridges passes as `cos² Δ` to this power: a spread of 23 degrees.
const DIRECTION_POWER: i32 = 3;
/// A block fades out over this many samples at each edge.
const TAPER: f32 = 12.0;

/// The transforms and filters for blocks of 32×32 samples. It can be shared between threads.
#[derive(Clone)]
pub struct Enhancer {
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
    window: Vec<f32>,
    /// For each kept frequency, the band's gain, and the two parts of `e²ⁱᵠ` of the direction `φ` of
    /// its stripes.
    band: Spectrum,
    stripes: [Spectrum; 2],
}

/// A value for each kept frequency: a row for each horizontal one.
type Spectrum = [f32; FREQUENCIES];

impl Enhancer {
    /// Samples along a block's side.
    pub const SIDE: usize = 32;

    /// For samples that lie `spacing` pixels apart at 500 dpi: 0.75 to 1.5.
    pub fn new(spacing: f32) -> Result<Self> {
        check_range("the spacing", spacing, 0.75..=1.5)?;
        let frequencies: [Complex32; FREQUENCIES] = std::array::from_fn(|index| {
            let down = ((index + SIDE / 2) % SIDE) as f32 - (SIDE / 2) as f32;
            Complex32::new((index / SIDE) as f32, -down) / (SIDE as f32 * spacing)
        });
        let edge = |ratio: f32| (1.0 + ratio.powi(BAND_STEEPNESS)).sqrt().recip();
        let band = |f: Complex32| {
            edge(f.norm() * SHORTEST_PERIOD) * edge(1.0 / (f.norm() * LONGEST_PERIOD))
        };
        let stripes = frequencies.map(|f| -(f * f) / f.norm_sqr().max(f32::MIN_POSITIVE));
        let mut planner = FftPlanner::new();
        Ok(Self {
            forward: planner.plan_fft_forward(SIDE),
            inverse: planner.plan_fft_inverse(SIDE),
            window: (0..SAMPLES)
                .map(|i| fade(i % SIDE) * fade(i / SIDE))
                .collect(),
            band: frequencies.map(band),
            stripes: [stripes.map(|turn| turn.re), stripes.map(|turn| turn.im)],
        })
    }

    /// Enhances blocks that lie one after another, each row by row. Each comes back faded
    /// towards its edges, with the power that the fading leaves it.
    ///
    /// `ridges` is the direction that the ridges run in; `None` takes it from each block.
    pub fn enhance(&self, blocks: &mut [f32], ridges: Option<Angle>) -> Result<()> {
        let is_finite =
            |sum: f32| sum.is_finite() && ridges.is_none_or(|angle| angle.radians().is_finite());
        if !blocks.len().is_multiple_of(SAMPLES)
            || !is_finite(vectorised!(simd => dot(simd, blocks, blocks)))
        {
            let message = format!("enhancement needs finite numbers, in blocks of {SIDE}x{SIDE}");
            return Err(Error::InvalidArgument(message));
        }
        let given = ridges.map(|angle| Complex32::cis(2.0 * angle.radians()));
        let mut work = Work::new(self);
        for block in blocks.as_chunks_mut().0 {
            vectorised!(simd => enhance_block(simd, self, block, given, &mut work));
        }
        Ok(())
    }

    /// The mean of `e²ⁱᵠ` over the band, weighted by power.
    #[inline(always)]
    fn flow<S: Simd>(&self, simd: S, powers: &Spectrum) -> Complex32 {
        let mut passed = *powers;
        for (index, passed) in passed.iter_mut().enumerate() {
            *passed *= self.band[index].powi(2) * copies(index);
        }
        let sum = Complex32::new(
            dot(simd, &passed, &self.stripes[0]),
            dot(simd, &passed, &self.stripes[1]),
        );
        sum / (dot(simd, &passed, &[1.0; FREQUENCIES]) + f32::MIN_POSITIVE)
    }

    /// Turns `F` into `F H |F H|`, for ridges whose doubled direction is that of `flow`, or else
    /// the block's own. The shorter that is than 1, the more the other directions pass.
    #[inline(always)]
    fn filter<S: Simd>(
        &self,
        simd: S,
        spectrum: &mut [Complex32; FREQUENCIES],
        flow: Option<Complex32>,
    ) {
        let mut powers = [0.0; FREQUENCIES];
        for (power, value) in powers.iter_mut().zip(&*spectrum) {
            *power = value.norm_sqr();
        }
        let flow = match flow {
            Some(given) => given,
            None => self.flow(simd, &powers),
        };
        let coherence = flow.norm();
        let flow = flow / coherence.max(f32::MIN_POSITIVE);
        for (index, value) in spectrum.iter_mut().enumerate() {
            let agreement =
                0.5 + 0.5 * (self.stripes[0][index] * flow.re + self.stripes[1][index] * flow.im);
            let gain =
                self.band[index] * (1.0 - coherence + coherence * agreement.powi(DIRECTION_POWER));
            *value *= gain * gain * powers[index].sqrt() * copies(index);
        }
    }
}

#[simd]
fn enhance_block<S: Simd>(
    simd: S,
    enhancer: &Enhancer,
    block: &mut [f32; SAMPLES],
    flow: Option<Complex32>,
    Work {
        rows,
        spectrum,
        scratch,
    }: &mut Work,
) {
    for (value, weight) in block.iter_mut().zip(&enhancer.window) {
        *value *= weight;
    }
    let strength = dot(simd, block, block).sqrt();
    if strength < f32::EPSILON {
        return;
    }
    let (scale, (upper, lower)) = (strength.recip(), block.split_at_mut(HALF * SIDE));
    for ((out, &upper), &lower) in rows.iter_mut().zip(&*upper).zip(&*lower) {
        *out = Complex32::new(upper, lower) * scale;
    }
    enhancer.forward.process_with_scratch(rows, scratch);
    for (y, row) in rows.as_chunks::<SIDE>().0.iter().enumerate() {
        for x in 0..KEPT {
            let (own, mirrored) = (row[x], row[(SIDE - x) % SIDE].conj());
            spectrum[x * SIDE + y] = own + mirrored;
            spectrum[x * SIDE + y + HALF] = times_i(mirrored - own);
        }
    }
    enhancer.forward.process_with_scratch(spectrum, scratch);
    enhancer.filter(simd, spectrum, flow);
    enhancer.inverse.process_with_scratch(spectrum, scratch);
    for (y, row) in rows.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        row[KEPT..=SIDE - KEPT].fill(Complex32::ZERO);
        row[0] = Complex32::new(spectrum[y].re, spectrum[y + HALF].re) * 2.0;
        for x in 1..KEPT {
            let (upper, lower) = (
                spectrum[x * SIDE + y],
                times_i(spectrum[x * SIDE + y + HALF]),
            );
            (row[x], row[SIDE - x]) = (upper + lower, (upper - lower).conj());
        }
    }
    enhancer.inverse.process_with_scratch(rows, scratch);
    for ((value, upper), lower) in rows.iter().zip(upper).zip(lower) {
        (*upper, *lower) = (value.re, value.im);
    }
    let gain = strength / dot(simd, block, block).sqrt().max(f32::EPSILON);
    block.iter_mut().for_each(|value| *value *= gain);
}

struct Work {
    rows: [Complex32; HALF * SIDE],
    spectrum: [Complex32; FREQUENCIES],
    scratch: Vec<Complex32>,
}

impl Work {
    fn new(enhancer: &Enhancer) -> Self {
        Self {
            rows: [Complex32::ZERO; HALF * SIDE],
            spectrum: [Complex32::ZERO; FREQUENCIES],
            scratch: vec![Complex32::ZERO; enhancer.forward.get_inplace_scratch_len()],
        }
    }
}

#[inline(always)]
fn times_i(value: Complex32) -> Complex32 {
    Complex32::new(-value.im, value.re)
}

/// A kept frequency also stands for its mirror image, unless that is kept too.
#[inline(always)]
fn copies(index: usize) -> f32 {
    if index < SIDE { 1.0 } else { 2.0 }
}

/// Of whole rows.
#[simd]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [f32x16::splat(simd, 0.0); SIDE / LANES];
    for (a, b) in a.as_chunks::<SIDE>().0.iter().zip(b.as_chunks::<SIDE>().0) {
        for (sum, (a, b)) in sums
            .iter_mut()
            .zip(a.as_chunks().0.iter().zip(b.as_chunks().0))
        {
            *sum += f32x16::load_array_ref(simd, a) * f32x16::load_array_ref(simd, b);
        }
    }
    (sums[0] + sums[1]).reduce_sum()
}

/// The weight of a block's row or column `at`.
pub(super) fn fade(at: usize) -> f32 {
    ((at.min(SIDE - 1 - at) as f32 + 0.5) / TAPER).min(1.0)
}
