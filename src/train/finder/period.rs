//! A clean print's ridge period by its spectrum, which the finder learns to tell of any print.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use crate::features::flow::{FOREGROUND, Flow};
use crate::geometry::Angle;
use crate::image::plane::Plane;
use crate::image::{Frame, Grid};
use crate::simd::gemm::{Left, multiply_add};

/// The least length of the doubled angles' mean over this many coarse points, for steady flow.
const STEADY: f32 = 0.4;
const STEADY_SIGMA: f32 = 2.5;

/// At most this many places are measured, spread over the steady flow.
const PLACES: usize = 48;
/// A place is `STRIPS` strips across the ridges, `STRIP_SPACING` pixels apart and `LENGTH` long.
const LENGTH: usize = 64;
const STRIPS: usize = 3;
const STRIP_SPACING: f32 = 3.5;
/// The spectrum is taken at this many periods, in even ratios between these two.
const PERIODS: usize = 32;
const SHORTEST: f32 = 3.0;
const LONGEST: f32 = 30.0;
/// A place is clear if one wave holds this share of its energy.
const CLEAR: f32 = 0.45;
/// Edges and blurred noise stay under these.
const LEAST_CLARITY: f32 = 0.27;
const LEAST_STEADY_POINTS: usize = 20;
const FOREGROUND_PER_STEADY_POINT: usize = 12;

fn period_at(index: usize) -> f32 {
    SHORTEST * (LONGEST / SHORTEST).powf(index as f32 / (PERIODS - 1) as f32)
}

/// For each sample of a profile, a Hann window times each period's cosine and then each sine.
static WAVES: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let entry = |index: usize| {
        let (at, column) = ((index / (2 * PERIODS)) as f32 + 0.5, index % (2 * PERIODS));
        let quarter = if column < PERIODS { 0.0 } else { PI / 2.0 };
        (PI * at / LENGTH as f32).sin() * (TAU * at / period_at(column % PERIODS) - quarter).cos()
    };
    (0..LENGTH * 2 * PERIODS).map(entry).collect()
});

impl Flow<'_> {
    /// On the coarse grid: how far the ridges keep one direction, from 0 to 1.
    pub(super) fn steadiness(&self) -> Plane {
        let [mut length, sine] = self
            .doubled
            .each_ref()
            .map(|field| field.blurred(STEADY_SIGMA));
        length
            .values
            .iter_mut()
            .zip(sine.values)
            .for_each(|(cosine, sine)| *cosine = cosine.hypot(sine));
        length
    }

    /// The ridge period in pixels of the wave, or `None` if the image shows no clear ridges.
    pub(super) fn period(&self) -> Option<f32> {
        let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
        let grid = Grid::new((0..STRIPS * LENGTH).map(|i| {
            (
                centred(i % LENGTH, LENGTH),
                STRIP_SPACING * centred(i / LENGTH, STRIPS),
            )
        }));
        let steadiness = self.steadiness().values;
        let steady =
            Vec::from_iter((0..steadiness.len()).filter(|&index| steadiness[index] > STEADY));
        let foreground = self
            .coherence
            .values
            .iter()
            .filter(|&&coherence| coherence > FOREGROUND)
            .count();
        if steady.len() < LEAST_STEADY_POINTS.max(foreground / FOREGROUND_PER_STEADY_POINT) {
            return None;
        }
        let mut profiles = Vec::new();
        let mut strips = [0.0; STRIPS * LENGTH];
        for &index in steady.iter().step_by(steady.len().div_ceil(PLACES).max(1)) {
            let origin =
                self.coarse_to_wave(index % self.coherence.width, index / self.coherence.width);
            let [cosine, sine] = self.doubled.each_ref().map(|field| field.values[index]);
            let normal = Angle::from_radians(-sine.atan2(cosine) / 2.0);
            self.ridges
                .sample(&grid, &Frame::new(origin, normal), &mut strips);
            profiles.extend((0..LENGTH).map(|at| strips[at..].iter().step_by(LENGTH).sum::<f32>()));
        }
        let mut spectra = vec![0.0; profiles.len() / LENGTH * 2 * PERIODS];
        multiply_add(
            Left::rows(&profiles, LENGTH),
            &WAVES,
            2 * PERIODS,
            &mut spectra,
        );
        let peaks = spectra
            .chunks(2 * PERIODS)
            .zip(profiles.chunks(LENGTH))
            .map(|(spectrum, profile)| peak(spectrum, profile));
        let measured = peaks.len();
        let mut clear: Vec<usize> = peaks
            .filter(|peak| peak.1 > CLEAR)
            .map(|peak| peak.0)
            .collect();
        clear.sort_unstable();
        let clarity = clear.len() as f32 / measured as f32;
        let middle_half = &clear[clear.len() / 4..clear.len() - clear.len() / 4];
        (clarity >= LEAST_CLARITY).then(|| {
            middle_half
                .iter()
                .map(|&index| period_at(index))
                .sum::<f32>()
                / middle_half.len() as f32
        })
    }
}

/// The strongest period of a profile, and roughly its share of the profile's energy.
fn peak(spectrum: &[f32], profile: &[f32]) -> (usize, f32) {
    let energy = profile.iter().map(|value| value * value).sum::<f32>() + 1.0;
    // A pure wave under the window has this much power for each unit of energy.
    let full = 2.0 * LENGTH as f32 / (PI * PI);
    let share = |index: usize| {
        (
            index,
            (spectrum[index].powi(2) + spectrum[PERIODS + index].powi(2)) / (energy * full),
        )
    };
    (0..PERIODS).map(share).fold(
        (0, 0.0),
        |best, next| if next.1 > best.1 { next } else { best },
    )
}
