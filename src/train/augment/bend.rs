//! Stretched skin.

use std::f32::consts::TAU;

use fastrand::Rng;
use num_complex::Complex32;

use super::random::{any_direction, bell, between, scatter};
use crate::error::Result;
use crate::image::Image;

/// How skin bends: a stretch, a shear and three long waves.
pub(super) struct Bend {
    scale: f32,
    shear: Complex32,
    /// Each wave's frequency, phase and push.
    waves: [(Complex32, f32, Complex32); 3],
}

impl Bend {
    /// At `severity` 1 the finger is dragged hard.
    pub fn new(severity: f32, rng: &mut Rng) -> Self {
        Self {
            scale: 1.0 + 0.025 * severity * bell(rng),
            shear: scatter(rng) * 0.03 * severity,
            waves: std::array::from_fn(|_| {
                let length = between(rng, 300.0, 700.0);
                let push = scatter(rng) * (0.008 * length * severity);
                (
                    any_direction(rng) * (TAU / length),
                    between(rng, 0.0, TAU),
                    push,
                )
            }),
        }
    }

    pub fn carry(&self, at: Complex32) -> Complex32 {
        let waves = self
            .waves
            .iter()
            .map(|(wave, phase, push)| push * ((at * wave).re + phase).sin());
        at * self.scale + at.conj() * self.shear + waves.sum::<Complex32>()
    }
}

/// A severity for a bend: mostly up to a hard drag, and now and then twice that.
pub(crate) fn drag(rng: &mut Rng) -> f32 {
    rng.f32() * if rng.f32() < 0.2 { 2.6 } else { 1.2 }
}

/// The image bent, degraded and perhaps cut down to a small sensor's.
pub(crate) fn image(image: &Image, rng: &mut Rng) -> Result<Image> {
    let (mut width, mut height) = (image.width(), image.height());
    let mut centre = Complex32::new(width as f32, height as f32) / 2.0;
    if rng.f32() < 0.3 {
        centre += scatter(rng) * 25.0;
        width = rng.usize(96..280);
        height = (width as f32 * between(rng, 1.0, 1.3)) as usize;
    }
    let bend = Bend::new(drag(rng), rng);
    let middle = Complex32::new(width as f32, height as f32) / 2.0;
    let source =
        |x: usize, y: usize| centre + bend.carry(Complex32::new(x as f32, y as f32) - middle);
    let mut pixels = Vec::with_capacity(width * height);
    for y in 0..height {
        // The bend is straight enough between points this far apart.
        const RUN: usize = 16;
        for x in (0..width).step_by(RUN) {
            let start = source(x, y);
            let step = (source(x + RUN, y) - start) / RUN as f32;
            pixels.extend(
                (0..RUN.min(width - x)).map(|run| grey_at(image, start + step * run as f32)),
            );
        }
    }
    let bent = Image::new(pixels, width, height, image.dpi())?;
    Ok(if rng.f32() < 0.7 {
        bent.degraded(between(rng, 0.3, 1.0), rng).0
    } else {
        bent
    })
}

/// Bilinear, and the border's grey outside.
fn grey_at(image: &Image, at: Complex32) -> u8 {
    let around = |at: f32, length: usize| {
        let at = at.clamp(0.0, (length - 1) as f32);
        (
            at as usize,
            (at as usize + 1).min(length - 1),
            at - (at as usize) as f32,
        )
    };
    let (left, right, across) = around(at.re, image.width());
    let (top, bottom, down) = around(at.im, image.height());
    let [upper, lower] = [top, bottom].map(|y| {
        let row = &image.pixels()[y * image.width()..];
        f32::from(row[left]) * (1.0 - across) + f32::from(row[right]) * across
    });
    (upper + (lower - upper) * down + 0.5) as u8
}
