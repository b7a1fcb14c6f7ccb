//! Random harm to a set of minutiae, so that training sees harder prints than its data holds.

use std::f32::consts::TAU;

use fastrand::Rng;
use num_complex::Complex32;

use crate::error::Result;
use crate::image::Image;
use crate::image::degrade::{bell, between};
use crate::matching::points::Point;

pub(super) fn any_direction(rng: &mut Rng) -> Complex32 {
    Complex32::cis(between(rng, 0.0, TAU))
}

pub(super) fn scatter(rng: &mut Rng) -> Complex32 {
    Complex32::new(bell(rng), bell(rng))
}

pub(super) fn mirror(points: &mut [Point]) {
    for point in points {
        (point.at, point.heading) = (point.at.conj(), point.heading.conj());
    }
}

/// How skin bends: a stretch, a shear and three long waves.
struct Bend {
    scale: f32,
    shear: Complex32,
    /// Each wave's frequency, phase and push.
    waves: [(Complex32, f32, Complex32); 3],
}

impl Bend {
    /// At `severity` 1 the finger is dragged hard.
    fn new(severity: f32, rng: &mut Rng) -> Self {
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

    fn carry(&self, at: Complex32) -> Complex32 {
        let waves = self
            .waves
            .iter()
            .map(|(wave, phase, push)| push * ((at * wave).re + phase).sin());
        at * self.scale + at.conj() * self.shear + waves.sum::<Complex32>()
    }
}

pub(super) fn distort(points: &mut [Point], severity: f32, rng: &mut Rng) {
    let bend = Bend::new(severity, rng);
    for point in points {
        let at = bend.carry(point.at);
        let heading = bend.carry(point.at + point.heading) - at;
        (point.at, point.heading) = (at, heading.unscale(heading.norm_sqr().sqrt()));
    }
}

/// The image bent, degraded and perhaps cut down to a small sensor's.
pub(super) fn image(image: &Image, rng: &mut Rng) -> Result<Image> {
    let (mut width, mut height) = (image.width(), image.height());
    let mut centre = Complex32::new(width as f32, height as f32) / 2.0;
    if rng.f32() < 0.3 {
        centre += scatter(rng) * 25.0;
        width = rng.usize(96..280);
        height = (width as f32 * between(rng, 1.0, 1.3)) as usize;
    }
    let bend = Bend::new(1.2 * rng.f32(), rng);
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

/// Moves and turns each point by itself, as a noisier sensor would.
pub(super) fn jitter(points: &mut [Point], severity: f32, rng: &mut Rng) {
    for point in points {
        let (along, across) = (2.0 * bell(rng), 1.3 * bell(rng));
        point.at += Complex32::new(along, across) * point.heading * severity;
        point.heading *= Complex32::cis(0.07 * severity * bell(rng));
    }
}

/// Adds about `share` as many false minutiae, which follow the flow of the ridges near a real one.
pub(super) fn add_false(points: &mut Vec<Point>, share: f32, rng: &mut Rng) {
    let count = points.len();
    for _ in 0..(count as f32 * share) as usize {
        let mut point = points[rng.usize(..count)];
        point.at += any_direction(rng) * between(rng, 10.0, 35.0);
        point.heading *= Complex32::cis(0.2 * bell(rng)) * if rng.bool() { 1.0 } else { -1.0 };
        point.weight *= between(rng, 0.2, 0.9);
        points.push(point);
    }
}

/// Which places a partial touch still shows: one side of an edge, or a small sensor's square.
pub(super) fn partial_touch(rng: &mut Rng) -> impl Fn(&Point) -> bool + use<> {
    let (turn, centre) = (any_direction(rng), scatter(rng) * 25.0);
    let (is_square, half) = (rng.f32() < 0.35, between(rng, 48.0, 130.0));
    move |point| {
        let at = (point.at - centre) * turn;
        if is_square {
            at.re.abs().max(at.im.abs()) < half
        } else {
            at.re < half - 70.0
        }
    }
}

/// Puts the qualities on another scale, or takes them away.
pub(super) fn restate_qualities(points: &mut [Point], rng: &mut Rng) {
    let (power, scale) = ((0.4 * bell(rng)).exp(), between(rng, 0.4, 1.0));
    match rng.u32(..10) {
        0..2 => points.iter_mut().for_each(|point| point.weight = 1.0),
        2..4 => (points.iter_mut()).for_each(|p| p.weight = scale * p.weight.powf(power)),
        _ => {}
    }
}
