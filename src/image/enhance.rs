//! Enhancement in the Fourier domain, block by block.
//!
//! A block's spectrum `F` becomes `F H |F H|`, where `H` passes the periods that ridges have, in the
//! direction across them. The product favours whatever wave is already strongest, so it closes
//! pores and creases without being told the period.

use std::sync::Arc;

use num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::error::{Error, Result, check_range};
use crate::geometry::Angle;

const SIDE: usize = Enhancer::SIDE;
const SAMPLES: usize = SIDE * SIDE;
/// A real block's spectrum is symmetric, and the band ends before this horizontal frequency.
const KEPT: usize = 12;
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
    /// For each kept frequency, the band's gain, and `e²ⁱᵠ` of the direction `φ` of its stripes.
    band: Vec<f32>,
    stripes: Vec<Complex32>,
}

impl Enhancer {
    /// Samples along a block's side.
    pub const SIDE: usize = 32;

    /// For samples that lie `spacing` pixels apart at 500 dpi: 0.75 to 1.5.
    pub fn new(spacing: f32) -> Result<Self> {
        check_range("the spacing", spacing, 0.75..=1.5)?;
        let frequencies = (0..KEPT * SIDE).map(|index| {
            let down = ((index + SIDE / 2) % SIDE) as f32 - (SIDE / 2) as f32;
            Complex32::new((index / SIDE) as f32, -down) / (SIDE as f32 * spacing)
        });
        let edge = |ratio: f32| (1.0 + ratio.powi(BAND_STEEPNESS)).sqrt().recip();
        let band = |f: Complex32| {
            edge(f.norm() * SHORTEST_PERIOD) * edge(1.0 / (f.norm() * LONGEST_PERIOD))
        };
        let mut planner = FftPlanner::new();
        Ok(Self {
            forward: planner.plan_fft_forward(SIDE),
            inverse: planner.plan_fft_inverse(SIDE),
            window: (0..SAMPLES)
                .map(|i| fade(i % SIDE) * fade(i / SIDE))
                .collect(),
            band: frequencies.clone().map(band).collect(),
            stripes: frequencies
                .map(|f| -Complex32::cis(2.0 * f.arg()))
                .collect(),
        })
    }

    /// Enhances blocks that lie one after another, each row by row. Each comes back faded
    /// towards its edges, with the power that the fading leaves it.
    ///
    /// `ridges` is the direction that the ridges run in; `None` takes it from each block.
    pub fn enhance(&self, blocks: &mut [f32], ridges: Option<Angle>) -> Result<()> {
        let is_finite =
            |sum: f32| sum.is_finite() && ridges.is_none_or(|angle| angle.radians().is_finite());
        if !blocks.len().is_multiple_of(SAMPLES) || !is_finite(power(blocks)) {
            let message = format!("enhancement needs finite numbers, in blocks of {SIDE}x{SIDE}");
            return Err(Error::InvalidArgument(message));
        }
        let given = ridges.map(|angle| self.filter(Complex32::cis(2.0 * angle.radians())));
        let mut work = Work::new(self);
        for block in blocks.as_chunks_mut().0 {
            self.enhance_block(block, given.as_ref(), &mut work);
        }
        Ok(())
    }

    /// `H` for ridges whose doubled direction is that of `flow`. The shorter `flow` is than 1, the
    /// more the other directions pass.
    fn filter(&self, flow: Complex32) -> [f32; KEPT * SIDE] {
        let coherence = flow.norm();
        let flow = flow.conj() / coherence.max(f32::MIN_POSITIVE);
        std::array::from_fn(|index| {
            let agreement = 0.5 + 0.5 * (self.stripes[index] * flow).re;
            self.band[index] * (1.0 - coherence + coherence * agreement.powi(DIRECTION_POWER))
        })
    }

    /// The mean of `e²ⁱᵠ` over the band, weighted by power.
    fn flow(&self, spectrum: &[Complex32]) -> Complex32 {
        let (mut sum, mut total) = (Complex32::ZERO, f32::MIN_POSITIVE);
        for (index, value) in spectrum.iter().enumerate() {
            let power = value.norm_sqr() * self.band[index].powi(2) * copies(index);
            sum += self.stripes[index] * power;
            total += power;
        }
        sum / total
    }

    fn enhance_block(
        &self,
        block: &mut [f32; SAMPLES],
        given: Option<&[f32; KEPT * SIDE]>,
        work: &mut Work,
    ) {
        let Work {
            rows,
            spectrum,
            scratch,
        } = work;
        for (value, weight) in block.iter_mut().zip(&self.window) {
            *value *= weight;
        }
        let strength = power(block).sqrt();
        if strength < f32::EPSILON {
            return;
        }
        let scale = strength.recip();
        for (out, value) in rows.iter_mut().zip(&*block) {
            *out = (value * scale).into();
        }
        self.forward.process_with_scratch(rows, scratch);
        for (y, row) in rows.as_chunks::<SIDE>().0.iter().enumerate() {
            (0..KEPT).for_each(|x| spectrum[x * SIDE + y] = row[x]);
        }
        self.forward.process_with_scratch(spectrum, scratch);

        let filter = given
            .copied()
            .unwrap_or_else(|| self.filter(self.flow(spectrum)));
        for (index, (value, gain)) in spectrum.iter_mut().zip(filter).enumerate() {
            *value *= gain * gain * value.norm_sqr().sqrt() * copies(index);
        }

        self.inverse.process_with_scratch(spectrum, scratch);
        for (y, row) in rows.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            (0..KEPT).for_each(|x| row[x] = spectrum[x * SIDE + y]);
            row[KEPT..].fill(Complex32::ZERO);
        }
        self.inverse.process_with_scratch(rows, scratch);
        for (out, value) in block.iter_mut().zip(rows) {
            *out = value.re;
        }
        let gain = strength / power(block).sqrt().max(f32::EPSILON);
        block.iter_mut().for_each(|value| *value *= gain);
    }
}

struct Work {
    rows: [Complex32; SAMPLES],
    /// Transposed: a row for each horizontal frequency.
    spectrum: [Complex32; KEPT * SIDE],
    scratch: Vec<Complex32>,
}

impl Work {
    fn new(enhancer: &Enhancer) -> Self {
        Self {
            rows: [Complex32::ZERO; SAMPLES],
            spectrum: [Complex32::ZERO; KEPT * SIDE],
            scratch: vec![Complex32::ZERO; enhancer.forward.get_inplace_scratch_len()],
        }
    }
}

/// A kept frequency also stands for its mirror image, unless that is kept too.
fn copies(index: usize) -> f32 {
    if index < SIDE { 1.0 } else { 2.0 }
}

fn power(values: &[f32]) -> f32 {
    let values = ndarray::aview1(values);
    values.dot(&values)
}

/// The weight of a block's row or column `at`.
pub(super) fn fade(at: usize) -> f32 {
    ((at.min(SIDE - 1 - at) as f32 + 0.5) / TAPER).min(1.0)
}
