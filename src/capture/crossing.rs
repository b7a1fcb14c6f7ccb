//! How strongly a second set of ridges crosses the first, as where two fingers lie over each other.
//!
//! In a window's spectrum a finger is one peak, and a second finger another. A dry finger's dots and
//! a sensor's noise spread their power instead.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use ndarray::{Array2, ArrayView2, s};
use num_complex::Complex32;

use super::scan::Scan;
use super::survey::LIKELY;
use crate::features::flow;
use crate::image::taps::position;
use crate::simd::matrix::Matrix;

/// The side of a window, and the step to the next, in samples of half resolution.
const SIDE: usize = 32;
const STEP: usize = 24;
const HALF: usize = SIDE / 2;
/// Ridges make so many waves in a window.
const WAVES: std::ops::Range<f32> = 4.5..10.7;
/// A second peak lies off the first by this sine or more, and within this factor of its frequency.
const LEAST_SINE: f32 = 0.55;
const MAX_RATIO: f32 = 1.42;

/// The windowed cosines, and then the sines.
static FOURIER: LazyLock<Matrix> = LazyLock::new(|| {
    let value = |(at, column): (usize, usize)| {
        let phase = TAU * (at * (column % HALF)) as f32 / SIDE as f32;
        let window = (PI * (at + 1) as f32 / (SIDE + 1) as f32).sin().powf(1.2);
        window
            * if column < HALF {
                phase.cos()
            } else {
                phase.sin()
            }
    };
    Matrix::new(Array2::from_shape_fn((SIDE, SIDE), value).view())
});

/// The frequencies across and down that, with the next ones, have ridges' waves between them.
static BAND: LazyLock<Vec<(u8, u8)>> = LazyLock::new(|| {
    let all =
        (0..HALF as u8 - 1).flat_map(|across| (0..HALF as u8 - 1).map(move |down| (across, down)));
    all.filter(|&(across, down)| {
        WAVES.contains(&(f32::from(across) + 0.5).hypot(f32::from(down) + 0.5))
    })
    .collect()
});

/// The second peak's share of the power, averaged over the windows that lie on the finger.
pub(super) fn crossing(scan: &Scan) -> f32 {
    let wave = &scan.halved;
    let view =
        ArrayView2::from_shape((wave.height, wave.width), &wave.values).expect("a plane's shape");
    let starts = |length: usize| {
        let count = length.checked_sub(SIDE).map_or(0, |room| room / STEP + 1);
        (0..count).map(move |index| (length - SIDE - (count - 1) * STEP) / 2 + index * STEP)
    };
    let is_on_finger = |&(x, y): &(usize, usize)| {
        let (size, survey) = (scan.ridges.size(), &scan.survey);
        [(4, 4), (4, SIDE - 5), (SIDE - 5, 4), (SIDE - 5, SIDE - 5)]
            .into_iter()
            .all(|(right, down)| {
                let at = (
                    position((x + right) as f32, wave.width, size.0, flow::STEP),
                    position((y + down) as f32, wave.height, size.1, flow::STEP),
                );
                let (column, row) = survey.wave_to_cell(at);
                survey.outline.between(column, row) > LIKELY
            })
    };
    let windows = starts(wave.height).flat_map(|y| starts(wave.width).map(move |x| (x, y)));
    let shares = Vec::from_iter(
        windows
            .filter(is_on_finger)
            .map(|(x, y)| second_peak(view.slice(s![y..y + SIDE, x..x + SIDE]))),
    );
    shares.iter().sum::<f32>() / shares.len().max(1) as f32
}

fn second_peak(window: ArrayView2<f32>) -> f32 {
    let sums = FOURIER.apply(FOURIER.apply(window).t());
    let rows = sums
        .as_slice()
        .expect("standard layout")
        .as_chunks::<SIDE>()
        .0;
    // Of waves that rise to the right, and of those that fall.
    let mut powers = [[[0.0; HALF]; HALF]; 2];
    for (powers, sign) in powers.iter_mut().zip([1.0, -1.0]) {
        for (powers, (cosines, sines)) in powers.iter_mut().zip(rows.iter().zip(&rows[HALF..])) {
            *powers = std::array::from_fn(|down| {
                (cosines[down] - sign * sines[down + HALF]).powi(2)
                    + (sines[down] + sign * cosines[down + HALF]).powi(2)
            });
        }
    }
    // Four neighbouring frequencies together, since a peak falls between them.
    let mut peaks = Vec::with_capacity(2 * BAND.len());
    for &(across, down) in BAND.iter() {
        let at = Complex32::new(f32::from(across) + 0.5, f32::from(down) + 0.5);
        let (across, down) = (usize::from(across), usize::from(down));
        for (powers, at) in powers.iter().zip([at, at.conj()]) {
            let (near, far) = (&powers[across], &powers[across + 1]);
            peaks.push((near[down] + near[down + 1] + far[down] + far[down + 1], at));
        }
    }
    let first = peaks
        .iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Complex32::ONE, |peak| peak.1);
    let inverse = first.inv();
    let crosses = |at: Complex32| {
        let ratio = at * inverse;
        ratio.im.powi(2) > LEAST_SINE.powi(2) * ratio.norm_sqr()
            && (MAX_RATIO.powi(-2)..MAX_RATIO.powi(2)).contains(&ratio.norm_sqr())
    };
    let total = 2.0 * sums.flatten().dot(&sums.flatten()) + f32::EPSILON;
    let higher = |best: f32, &(power, at): &(f32, Complex32)| {
        if power > best && crosses(at) {
            power
        } else {
            best
        }
    };
    peaks.iter().fold(0.0, higher) / total
}

#[test]
fn crossing_waves_have_a_second_peak_and_bent_or_noisy_ones_have_none() {
    let mut rng = fastrand::Rng::with_seed(1);
    let wave = |x: f32, y: f32, angle: f32| (1.35 * (x * angle.cos() + y * angle.sin())).cos();
    let mut share = |value: &dyn Fn(f32, f32, f32) -> f32| {
        second_peak(
            Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
                value(x as f32, y as f32, rng.f32() - 0.5)
            })
            .view(),
        )
    };
    assert!(share(&|x, y, _| wave(x, y, 0.3) + wave(x, y, 1.4)) > 0.3);
    assert!(share(&|x, y, _| wave(x, y, -0.4) + 0.5 * wave(x, y, 0.6)) > 0.12);
    assert!(share(&|x, y, noise| wave(x, y, 0.3) + 2.5 * noise) < 0.03);
    assert!(share(&|x, y, _| (1.35 * (x + 25.0).hypot(y)).cos()) < 0.03);
}
