//! Random wear on a print, so that training sees sensors and skin that its data lacks.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::random::{bell, between};
use crate::image::Image;
use crate::image::plane::Plane;
use crate::image::taps::Taps;
use crate::simd::{bytes::round_all, vectorised};

/// A straight edge past which the print is gone.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    point: (f32, f32),
    inward: (f32, f32),
}

impl Cut {
    /// Pixels from the edge: positive on the side that is left.
    pub fn depth(&self, x: f32, y: f32) -> f32 {
        (x - self.point.0) * self.inward.0 + (y - self.point.1) * self.inward.1
    }

    fn random(ink: &Plane, rng: &mut Rng) -> Self {
        let (width, height) = (ink.width as f32, ink.height as f32);
        let inward = between(rng, 0.0, std::f32::consts::TAU).sin_cos();
        let away = between(rng, 0.05, 0.35);
        Self {
            point: (
                width * (0.5 - away * inward.0),
                height * (0.5 - away * inward.1),
            ),
            inward,
        }
    }
}

impl Image {
    /// The print with a random mix of faults, each up to `severity` (0 to 1), and its cut if it got one.
    pub(crate) fn degraded(&self, severity: f32, rng: &mut Rng) -> (Image, Option<Cut>) {
        vectorised!(simd => degraded(simd, self, severity, rng))
    }

    /// An image of the same shape that holds only noise of a random grain.
    pub(crate) fn noise_like(&self, rng: &mut Rng) -> Image {
        let mut greys = noise(&ink_of(self), (1.0, 1.0), rng);
        let sigma = between(rng, 0.5, 4.0);
        greys = greys.blurred(sigma);
        greys
            .values
            .iter_mut()
            .for_each(|grey| *grey = 128.0 + 200.0 * sigma * *grey);
        self.repainted(&greys)
    }

    pub(crate) fn repainted(&self, greys: &Plane) -> Image {
        let mut pixels = vec![0; greys.values.len()];
        vectorised!(simd => round_all(simd, &greys.values, &mut pixels));
        Image::new(pixels, self.width(), self.height(), self.dpi()).expect("the shape is unchanged")
    }
}

#[simd]
fn degraded<S: Simd>(_: S, image: &Image, severity: f32, rng: &mut Rng) -> (Image, Option<Cut>) {
    let mut ink = ink_of(image);
    let chance =
        |rng: &mut Rng, share: f32| (rng.f32() < share).then(|| severity * between(rng, 0.3, 1.0));
    if let Some(amount) = chance(rng, 0.3) {
        ink = ink.blurred(0.5 + 1.3 * amount);
    }
    if let Some(amount) = chance(rng, 0.5) {
        press(&mut ink, amount, rng);
    }
    if let Some(amount) = chance(rng, 0.5) {
        blotch(&mut ink, amount, rng);
    }
    if let Some(amount) = chance(rng, 0.3) {
        for _ in 0..(25.0 * amount * rng.f32()) as usize + 1 {
            crease(&mut ink, rng);
        }
    }
    let cut = (rng.f32() < 0.25).then(|| Cut::random(&ink, rng));
    if let Some(cut) = cut {
        let softness = between(rng, 1.0, 8.0);
        for (y, row) in ink.values.chunks_exact_mut(ink.width).enumerate() {
            for (x, ink) in row.iter_mut().enumerate() {
                *ink *= (cut.depth(x as f32, y as f32) / softness + 0.5).clamp(0.0, 1.0);
            }
        }
    }
    if let Some(amount) = chance(rng, 0.3) {
        let light = noise(&ink, (40.0, 40.0), rng);
        mix(&mut ink, &light, |ink, light| {
            ink * (1.0 + amount * light).max(0.15)
        });
    }
    if let Some(amount) = chance(rng, 0.5) {
        // Speckle, or the streaks of a sweep sensor.
        let grain = between(rng, 1.0, 4.0);
        let grain = (if rng.f32() < 0.25 { 8.0 * grain } else { grain }, grain);
        let speckle = noise(&ink, grain, rng);
        mix(&mut ink, &speckle, |ink, speckle| {
            ink + 0.35 * amount * speckle
        });
    }
    let contrast = if rng.f32() < 0.2 {
        between(rng, 30.0, 120.0)
    } else {
        between(rng, 170.0, 255.0)
    };
    let paper = between(rng, contrast, 270.0);
    ink.values
        .iter_mut()
        .for_each(|ink| *ink = paper - contrast * *ink);
    (image.repainted(&ink), cut)
}

/// The grey of an image's darkest ridges, and of its paper.
pub(crate) fn tones_of(image: &Image) -> (f32, f32) {
    let mut greys: Vec<u8> = image.pixels().iter().copied().step_by(97).collect();
    greys.sort_unstable();
    (
        greys[greys.len() / 50].into(),
        greys[greys.len() * 19 / 20].into(),
    )
}

/// 0 for the image's paper and 1 for its darkest ridges.
#[inline(always)]
pub(crate) fn ink_of(image: &Image) -> Plane {
    let (dark, light) = tones_of(image);
    let scale = 1.0 / (light - dark).max(8.0);
    let values = image
        .pixels()
        .iter()
        .map(|&grey| (light - f32::from(grey)) * scale)
        .collect();
    Plane {
        values,
        width: image.width(),
        height: image.height(),
    }
}

/// Smooth noise within ±1 whose features are `grain` pixels wide and high.
#[inline(always)]
pub(crate) fn noise(like: &Plane, grain: (f32, f32), rng: &mut Rng) -> Plane {
    let count = |length: usize, grain: f32| (length as f32 / grain) as usize + 2;
    let mut knots = Plane::zeros(count(like.width, grain.0), count(like.height, grain.1));
    let mut bytes = vec![0; knots.values.len()];
    rng.fill(&mut bytes);
    knots
        .values
        .iter_mut()
        .zip(bytes)
        .for_each(|(knot, byte)| *knot = f32::from(byte) / 127.5 - 1.0);
    knots
        .filtered_across(&Taps::cubic(knots.width, like.width, 1.0 / grain.0))
        .filtered_down(&Taps::cubic(knots.height, like.height, 1.0 / grain.1))
}

#[inline(always)]
fn mix(ink: &mut Plane, other: &Plane, combine: impl Fn(f32, f32) -> f32) {
    ink.values
        .iter_mut()
        .zip(&other.values)
        .for_each(|(ink, &other)| *ink = combine(*ink, other));
}

/// A steeper tone curve about a wandering level: ridges thin out, or swell until they touch.
#[inline(always)]
fn press(ink: &mut Plane, amount: f32, rng: &mut Rng) {
    let (level, steepness) = (
        0.45 + amount * between(rng, -0.3, 0.25),
        between(rng, 1.5, 5.0),
    );
    let wander = noise(ink, (60.0, 60.0), rng);
    mix(ink, &wander, |ink, wander| {
        let over = (ink - level - 0.2 * amount * wander) * steepness;
        0.1 * ink + 0.45 * (1.0 + over / (0.25 + over * over).sqrt())
    });
}

/// Patches of holes, as dry skin leaves, or of blots, as wet skin does.
#[inline(always)]
fn blotch(ink: &mut Plane, amount: f32, rng: &mut Rng) {
    let grain = between(rng, 2.0, 7.0);
    let (mut spots, regions) = (
        noise(ink, (grain, grain), rng),
        noise(ink, (70.0, 70.0), rng),
    );
    mix(&mut spots, &regions, |spot, region| {
        (1.5 * (spot + 0.5 * region + amount - 0.75)).clamp(0.0, 1.0)
    });
    if rng.f32() < 0.7 {
        mix(ink, &spots, |ink, hole| ink * (1.0 - hole));
    } else {
        let mut nearby = ink.blurred(3.0);
        mix(&mut nearby, &spots, |nearby, blot| 1.7 * nearby * blot);
        mix(ink, &nearby, f32::max);
    }
}

/// A pale line through the ridges.
fn crease(ink: &mut Plane, rng: &mut Rng) {
    let (mut x, mut y) = (rng.f32() * ink.width as f32, rng.f32() * ink.height as f32);
    let (mut heading, radius) = (
        between(rng, 0.0, std::f32::consts::TAU),
        between(rng, 1.2, 4.0),
    );
    for _ in 0..rng.usize(15..120) {
        heading += 0.03 * bell(rng);
        (x, y) = (x + 1.5 * heading.cos(), y + 1.5 * heading.sin());
        let span = |at: f32, length: usize| {
            (at - radius) as usize..((at + radius + 1.0) as usize).min(length)
        };
        for row in span(y, ink.height) {
            for column in span(x, ink.width) {
                let near =
                    ((column as f32 - x).powi(2) + (row as f32 - y).powi(2)) / (radius * radius);
                ink.values[row * ink.width + column] *= (0.3 + 0.7 * near).min(1.0);
            }
        }
    }
}
