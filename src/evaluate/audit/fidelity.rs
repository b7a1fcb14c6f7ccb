//! PSNR and SSIM, the measures that image compression is judged by.

use crate::error::{Error, Result};
use crate::image::Image;
use crate::image::plane::Plane;
use crate::image::taps::Taps;

const WHITE: f32 = 255.0;
const WINDOW_SIGMA: f32 = 1.5;
const WINDOW_RADIUS: usize = 5;
const C1: f32 = (0.01 * WHITE) * (0.01 * WHITE);
const C2: f32 = (0.03 * WHITE) * (0.03 * WHITE);

/// How alike two images are, pixel for pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fidelity {
    /// The peak signal-to-noise ratio in decibels; infinite for equal images.
    pub psnr: f64,
    /// The mean structural similarity, in 11x11 Gaussian windows of sigma 1.5; 1 for equal images.
    pub ssim: f64,
}

impl Fidelity {
    /// Compares images of one size, at least 11x11.
    pub fn between(a: &Image, b: &Image) -> Result<Self> {
        let (width, height) = (a.width(), a.height());
        if (width, height) != (b.width(), b.height()) || width.min(height) <= 2 * WINDOW_RADIUS {
            let message = format!(
                "PSNR and SSIM need images of one size, at least 11x11, not {a:?} and {b:?}"
            );
            return Err(Error::InvalidArgument(message));
        }
        let pairs: Vec<(u8, u8)> = a
            .pixels()
            .iter()
            .copied()
            .zip(b.pixels().iter().copied())
            .collect();
        let squares: u64 = pairs
            .iter()
            .map(|&(a, b)| u64::from(a.abs_diff(b)).pow(2))
            .sum();
        Ok(Self {
            psnr: 10.0 * (f64::from(WHITE).powi(2) * pairs.len() as f64 / squares as f64).log10(),
            ssim: ssim(&pairs, width),
        })
    }
}

/// The mean of (2 μa μb + C1)(2 σab + C2) / ((μa² + μb² + C1)(σa² + σb² + C2)) over whole windows.
/// That is (1 − μd² / (μa² + μb² + C1)) (1 − σd² / (σa² + σb² + C2)) with d = a − b, a form in
/// which rounding cannot part equal images.
fn ssim(pairs: &[(u8, u8)], width: usize) -> f64 {
    let taps = |length: usize| {
        let gaussian = |d: f32| (-0.5 * (d / WINDOW_SIGMA).powi(2)).exp();
        Taps::new(
            length,
            length - 2 * WINDOW_RADIUS,
            1.0,
            WINDOW_RADIUS as f32 + 0.5,
            gaussian,
        )
    };
    let (across, down) = (taps(width), taps(pairs.len() / width));
    let windows = (width, &across, &down);
    let (a, b) = (
        mean(pairs, windows, |a, _| a),
        mean(pairs, windows, |_, b| b),
    );
    let squares = mean(pairs, windows, |a, b| a * a + b * b);
    let differences = mean(pairs, windows, |a, b| (a - b).powi(2));
    let window = |i: usize| {
        let (brightness, offset) = (a[i] * a[i] + b[i] * b[i], (a[i] - b[i]).powi(2));
        let structure = 1.0 - (differences[i] - offset) / (squares[i] - brightness + C2);
        f64::from((1.0 - offset / (brightness + C1)) * structure)
    };
    (0..a.len()).map(window).sum::<f64>() / a.len() as f64
}

fn mean(
    pairs: &[(u8, u8)],
    (width, across, down): (usize, &Taps, &Taps),
    of: impl Fn(f32, f32) -> f32 + Copy,
) -> Vec<f32> {
    let read = move |(a, b): (u8, u8)| of(a.into(), b.into());
    Plane::filtered_from(pairs, width, read, across, down).values
}

/// The SSIM was recorded with SciPy's `ndimage.gaussian_filter` and the textbook formula.
#[test]
fn agrees_with_recorded_values() {
    let image = |grey: fn(usize) -> usize| {
        Image::new((0..1200).map(|i| grey(i) as u8).collect(), 40, 30, 500.0).unwrap()
    };
    let (a, b) = (image(|i| i * 7 % 200), image(|i| i * 7 % 200 / 2 + i % 31));
    let Fidelity { psnr, ssim } = Fidelity::between(&a, &b).unwrap();
    assert!(
        (psnr - 14.85484).abs() < 1e-5 && (ssim - 0.71555).abs() < 1e-4,
        "{psnr} {ssim}"
    );
    assert_eq!(
        Fidelity::between(&a, &a).unwrap(),
        Fidelity {
            psnr: f64::INFINITY,
            ssim: 1.0
        }
    );
    assert!(Fidelity::between(&a, &a.quarter_turned(1)).is_err());
}
