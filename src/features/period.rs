//! The distance between ridges, and whether there are ridges at all.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::flow::{FOREGROUND, Flow};
use crate::image::{Frame, Grid};
use crate::minutia::Angle;
use crate::simd::vectorised;

/// About this many places are measured, spread over the foreground.
const PLACES: usize = 48;
/// A place is two strips across the ridges, `STRIPS_APART` pixels apart and `LENGTH` long.
const LENGTH: usize = 64;
const STRIPS_APART: f32 = 12.0;
/// The longest period looked for, in pixels.
const LAGS: usize = 32;
/// A place is ridged if the strips correlate this well half a period (negatively) and one period
/// apart. Correlating two strips, not one with itself, leaves noise out.
const RIDGED: f32 = 0.3;
/// A finger has at least this many ridged places, and they are this share of those measured.
const LEAST_RIDGED: usize = 5;
const LEAST_SHARE: f32 = 0.15;

impl Flow<'_> {
    /// The median ridge period in pixels of the wave, or `None` if the image shows no finger.
    pub fn period(&self) -> Option<f32> {
        let strip = |v: f32| (0..LENGTH).map(move |u| (u as f32 - (LENGTH - 1) as f32 / 2.0, v));
        let grid = Grid::new(strip(-STRIPS_APART / 2.0).chain(strip(STRIPS_APART / 2.0)));
        let coherence = &self.coherence;
        let foreground: Vec<usize> = (0..coherence.values.len())
            .filter(|&i| coherence.values[i] > 1.5 * FOREGROUND)
            .collect();
        let places = foreground
            .iter()
            .step_by(foreground.len().div_ceil(PLACES).max(1));
        let measured = places.len();
        let mut strips = [0.0; 2 * LENGTH];
        let mut periods: Vec<f32> = places
            .filter_map(|&index| {
                let origin = self.coarse_to_wave(index % coherence.width, index / coherence.width);
                let [cosine, sine] = self.doubled.each_ref().map(|field| field.values[index]);
                let normal = Angle::from_radians(-sine.atan2(cosine) / 2.0);
                self.ridges
                    .sample(&grid, &Frame::new(origin, normal), &mut strips);
                first_peak(&vectorised!(simd => correlations(simd, &strips)))
            })
            .collect();
        periods.sort_by(f32::total_cmp);
        let is_finger =
            periods.len() >= LEAST_RIDGED && periods.len() as f32 >= LEAST_SHARE * measured as f32;
        is_finger.then(|| periods[periods.len() / 2])
    }
}

/// The correlation of the two strips at each lag, averaged over both signs of the lag.
#[simd]
fn correlations<S: Simd>(_: S, strips: &[f32; 2 * LENGTH]) -> [f32; LAGS] {
    let mut padded = [[0.0; LENGTH + LAGS]; 2];
    for (padded, strip) in padded.iter_mut().zip(strips.chunks_exact(LENGTH)) {
        padded[..LENGTH].copy_from_slice(strip);
    }
    let mut sums = [0.0; LAGS];
    for at in 0..LENGTH {
        for (lag, sum) in sums.iter_mut().enumerate() {
            *sum += padded[0][at] * padded[1][at + lag] + padded[1][at] * padded[0][at + lag];
        }
    }
    let energy = strips.iter().map(|value| value * value).sum::<f32>() + 1.0;
    std::array::from_fn(|lag| sums[lag] / energy * LENGTH as f32 / (LENGTH - lag) as f32)
}

/// The lag of the first strong peak that follows a strong trough.
fn first_peak(correlations: &[f32; LAGS]) -> Option<f32> {
    let trough = correlations
        .iter()
        .position(|&value| value < -RIDGED)
        .filter(|_| correlations[0] > RIDGED)?;
    let around = |lag: usize| {
        [
            correlations[lag - 1],
            correlations[lag],
            correlations[lag + 1],
        ]
    };
    let lag = (trough + 1..LAGS - 1)
        .find(|&lag| correlations[lag] > RIDGED && correlations[lag] >= correlations[lag + 1])?;
    let [before, peak, after] = around(lag);
    Some(lag as f32 + 0.5 * (before - after) / (before - 2.0 * peak + after))
}
