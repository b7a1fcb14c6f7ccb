//! What else lies on a sensor or a form: print, handwriting, rules, noise and machine-made patterns.
//!
//! Each is a layer of ink, from 0 (clear) to 1 (black).

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use num_complex::Complex32;

use super::degrade::noise;
use super::random::{any_direction, bell, between, log_between, scatter};
use crate::image::plane::Plane;

/// A layer of a random kind.
pub(crate) fn any_marks(size: (usize, usize), rng: &mut Rng) -> Plane {
    let mut ink = Plane::zeros(size.0, size.1);
    match rng.u32(..100) {
        0..14 => page(&mut ink, rng),
        14..32 => caption(&mut ink, rng),
        32..45 => handwriting(&mut ink, rng),
        45..50 => rules(&mut ink, rng),
        50..54 => blocks(&mut ink, rng),
        54..74 => return pattern(ink, rng),
        _ => return grain(&ink, rng),
    }
    // A pen, or a worn stamp, lays its ink unevenly.
    if rng.bool() {
        let (size, depth) = (log_between(rng, 2.0, 40.0), between(rng, 0.1, 0.45));
        let wear = noise(&ink, (size, size), rng);
        ink.values
            .iter_mut()
            .zip(wear.values)
            .for_each(|(ink, wear)| *ink *= 1.0 - depth + depth * wear);
    }
    ink.blurred(log_between(rng, 0.4, 2.0))
}

fn anywhere(ink: &Plane, rng: &mut Rng) -> Complex32 {
    Complex32::new(rng.f32() * ink.width as f32, rng.f32() * ink.height as f32)
}

/// Along the image's axes as often as not.
fn any_axis(rng: &mut Rng) -> Complex32 {
    match rng.f32() < 0.6 {
        true => Complex32::cis(PI / 2.0 * rng.u8(..4) as f32 + 0.01 * bell(rng)),
        false => any_direction(rng),
    }
}

fn line(ink: &mut Plane, from: Complex32, to: Complex32, radius: f32) {
    let span = |a: f32, b: f32, length: usize| {
        (a.min(b) - radius) as usize..((a.max(b) + radius + 2.0) as usize).min(length)
    };
    let (step, width) = (to - from, ink.width);
    let per_length = 1.0 / (step.norm_sqr() + 1e-6);
    for y in span(from.im, to.im, ink.height) {
        for x in span(from.re, to.re, width) {
            let at = Complex32::new(x as f32, y as f32) - from;
            let along = ((at * step.conj()).re * per_length).clamp(0.0, 1.0);
            let cover = radius + 0.5 - (at - step * along).norm_sqr().sqrt();
            ink.values[y * width + x] = ink.values[y * width + x].max(cover.min(1.0));
        }
    }
}

/// The strokes of a made-up letter, in a box one wide and one high whose y runs up.
fn letter(rng: &mut Rng) -> Vec<Vec<Complex32>> {
    let at = Complex32::new;
    let arc = |centre: Complex32, radius: (f32, f32), from: f32, turns: f32| {
        let point = |step: u8| Complex32::cis(TAU * (from + turns * f32::from(step) / 10.0));
        Vec::from_iter(
            (0..=10)
                .map(point)
                .map(|p| centre + at(p.re * radius.0, p.im * radius.1)),
        )
    };
    let stem = |x: f32, rng: &mut Rng| {
        let (foot, head) = [(0.0, 1.0), (0.0, 1.0), (0.0, 1.4), (-0.4, 1.0)][rng.usize(..4)];
        vec![at(x, foot), at(x, head)]
    };
    let bar = |y: f32| vec![at(0.0, y), at(1.0, y)];
    let (middle, side) = (at(0.5, 0.5), f32::from(rng.bool()));
    match rng.u32(..11) {
        0 => vec![arc(middle, (0.5, 0.5), 0.0, 1.0)],
        1 => vec![arc(middle, (0.5, 0.5), 0.0, 1.0), stem(side, rng)],
        2 => vec![arc(middle, (0.5, 0.5), 0.0, 0.88), bar(0.5)],
        3 => vec![
            stem(0.0, rng),
            arc(at(0.5, 0.65), (0.5, 0.35), 0.0, 0.5),
            vec![at(1.0, 0.65), at(1.0, side / 1.6)],
        ],
        4 => vec![
            arc(at(0.5, 0.75), (0.45, 0.25), 0.08, 0.67),
            arc(at(0.5, 0.25), (0.5, 0.25), 0.58, 0.67),
        ],
        5 => vec![stem(0.5, rng), bar(1.0)],
        6 => vec![stem(0.0, rng), bar(1.0), bar(0.5), bar(side)],
        7 => vec![
            vec![at(0.0, side), at(0.5, 1.0 - side), at(1.0, side)],
            bar(0.35),
        ],
        8 => vec![vec![
            at(0.0, 0.0),
            at(0.0, 1.0),
            at(0.5 + side / 2.0, 0.0),
            at(1.0, 1.0),
            at(1.0, 0.0),
        ]],
        9 => vec![
            stem(0.0, rng),
            arc(at(0.3, 0.72), (0.65, 0.28), -0.3, 0.6),
            vec![at(0.4, 0.45), at(1.0, 0.0)],
        ],
        _ => vec![arc(middle, (0.5, 0.5), 0.12 + 0.25 * side, 0.76)],
    }
}

/// `lines` of text whose letters are `height` pixels high, about `centre`.
fn text(ink: &mut Plane, centre: Complex32, lines: usize, height: f32, rng: &mut Rng) {
    let alphabet = Vec::from_iter((0..rng.usize(4..24)).map(|_| letter(rng)));
    let (axis, width) = (any_axis(rng), height * between(rng, 0.5, 0.95));
    let radius = (height * between(rng, 0.04, 0.14)).max(0.4);
    let (advance, leading) = (
        width + 2.0 * radius + height * between(rng, 0.08, 0.3),
        height * between(rng, 1.5, 2.6),
    );
    let (slant, reach) = (
        if rng.f32() < 0.15 { 0.25 } else { 0.0 },
        ink.width.max(ink.height) as f32,
    );
    for row in 0..lines {
        let (mut x, y) = (
            -reach * between(rng, 0.7, 0.8),
            (row as f32 - lines as f32 / 2.0) * leading,
        );
        while x < 0.75 * reach {
            let narrowing = if rng.f32() < 0.2 { 0.4 } else { 1.0 };
            let place = |p: &Complex32| {
                centre
                    + Complex32::new(
                        x + p.re * width * narrowing + p.im * height * slant,
                        y - p.im * height,
                    ) * axis
            };
            if rng.f32() > 0.14 {
                for stroke in &alphabet[rng.usize(..alphabet.len())] {
                    stroke
                        .windows(2)
                        .for_each(|ends| line(ink, place(&ends[0]), place(&ends[1]), radius));
                }
            }
            x += advance - width * (1.0 - narrowing);
        }
    }
}

fn page(ink: &mut Plane, rng: &mut Rng) {
    let (height, side) = (
        log_between(rng, 7.0, 45.0),
        ink.width.max(ink.height) as f32,
    );
    let centre = Complex32::new(ink.width as f32, ink.height as f32) / 2.0;
    text(ink, centre, (side / height / 1.5) as usize + 1, height, rng);
}

fn caption(ink: &mut Plane, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=2) {
        text(
            ink,
            anywhere(ink, rng),
            rng.usize(1..=2),
            log_between(rng, 8.0, 45.0),
            rng,
        );
    }
}

/// A pen that loops as it moves on.
fn handwriting(ink: &mut Plane, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=5) {
        let (mut at, axis, size) = (
            anywhere(ink, rng),
            any_direction(rng),
            log_between(rng, 8.0, 130.0),
        );
        let (mut phase, mut swing, radius) = (0.0, Complex32::ONE, log_between(rng, 0.7, 7.0));
        let drift = log_between(rng, 0.04, 0.4);
        for _ in 0..rng.usize(60..400) {
            phase += 0.3 + 0.08 * bell(rng);
            swing += (Complex32::ONE - swing) * 0.06 + scatter(rng) * 0.12;
            let step = Complex32::new(
                drift + 0.4 * phase.cos() * swing.re,
                phase.sin() * (swing.re + swing.im),
            );
            let next = at + step * axis * (0.3 * size);
            line(ink, at, next, radius);
            at = next;
        }
    }
}

/// Long lines, the edge of a card, and blots.
fn rules(ink: &mut Plane, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=6) {
        let (at, axis) = (anywhere(ink, rng), any_axis(rng));
        match rng.f32() < 0.75 {
            true => line(
                ink,
                at - axis * 400.0,
                at + axis * 400.0,
                log_between(rng, 0.6, 6.0),
            ),
            false => line(
                ink,
                at,
                at + axis * log_between(rng, 1.0, 60.0),
                log_between(rng, 3.0, 45.0),
            ),
        }
    }
}

/// A bar code or a matrix code.
fn blocks(ink: &mut Plane, rng: &mut Rng) {
    let (axis, side) = (any_axis(rng), log_between(rng, 2.0, 14.0));
    let length = if rng.bool() {
        side
    } else {
        log_between(rng, 10.0, 300.0)
    };
    let bits = Vec::from_iter((0..1 << 12).map(|_| f32::from(rng.bool())));
    fill(ink, |at| {
        let at = at * axis + Complex32::new(1e3, 1e3);
        bits[((at.re / side) as usize * 61 + (at.im / length) as usize * 1031) % bits.len()]
    });
}

/// Up to three gratings, straight, wavy or round: stripes, moire, screens and guilloche.
pub(crate) fn pattern(mut ink: Plane, rng: &mut Rng) -> Plane {
    let (first_axis, first_period) = (any_axis(rng), log_between(rng, 3.5, 22.0));
    let (count, is_moire) = (rng.usize(1..=3), rng.f32() < 0.65);
    let (is_round, is_wavy) = (rng.f32() < 0.2, rng.f32() < 0.25);
    let first_centre = anywhere(&ink, rng) + scatter(rng) * 150.0;
    let gratings = Vec::from_iter((0..count).map(|_| {
        let (turn, stretch) = match is_moire {
            true => (Complex32::cis(0.12 * bell(rng)), (0.06 * bell(rng)).exp()),
            false => (any_axis(rng), log_between(rng, 0.8, 1.25)),
        };
        let waviness = if is_wavy {
            log_between(rng, 2.0, 12.0)
        } else {
            0.0
        };
        let centre = first_centre + scatter(rng) * 15.0;
        (
            first_axis * turn,
            TAU / (first_period * stretch),
            centre,
            waviness,
            TAU / log_between(rng, 30.0, 130.0),
        )
    }));
    let (steepness, level) = (log_between(rng, 1.0, 5.0), between(rng, -0.4, 0.4));
    fill(&mut ink, |at| {
        let wave =
            |&(axis, frequency, centre, waviness, beat): &(Complex32, f32, Complex32, f32, f32)| {
                let at = (at - centre) * axis;
                let across = if is_round {
                    at.norm_sqr().sqrt()
                } else {
                    at.re
                };
                let sway = if is_wavy {
                    waviness * (beat * at.im).sin()
                } else {
                    0.0
                };
                (frequency * (across + sway)).cos()
            };
        let mean = gratings.iter().map(wave).sum::<f32>() / count as f32;
        (0.5 + 0.5 * steepness * (mean - level * (1.0 - steepness.recip()))).clamp(0.0, 1.0)
    });
    ink
}

/// Noise of any grain, perhaps drawn out into streaks, sharpened into specks or left without its mean.
pub(crate) fn grain(like: &Plane, rng: &mut Rng) -> Plane {
    let size = log_between(rng, 1.0, 9.0);
    let stretch = if rng.f32() < 0.25 {
        log_between(rng, 2.0, 40.0)
    } else {
        1.0
    };
    let mut ink = match (rng.f32() < 0.5 && stretch == 1.0, rng.bool()) {
        (true, _) => noise(like, (1.0, 1.0), rng).blurred(0.3 + size / 3.0),
        (_, true) => noise(like, (size * stretch, size), rng),
        (_, false) => noise(like, (size, size * stretch), rng),
    };
    if rng.f32() < 0.25 {
        let mean = ink.blurred(size);
        ink.values
            .iter_mut()
            .zip(mean.values)
            .for_each(|(ink, mean)| *ink -= mean);
    }
    let deviation =
        (ink.values.iter().map(|v| v * v).sum::<f32>() / ink.values.len() as f32).sqrt();
    let (gain, level) = match rng.f32() < 0.25 {
        true => (between(rng, 0.5, 2.0), between(rng, -1.5, 0.5)),
        false => (0.22, 0.5),
    };
    ink.mapped(|value| (level + gain * value / (deviation + 1e-6)).clamp(0.0, 1.0))
}

fn fill(ink: &mut Plane, value: impl Fn(Complex32) -> f32) {
    for (y, row) in ink.values.chunks_exact_mut(ink.width).enumerate() {
        for (x, ink) in row.iter_mut().enumerate() {
            *ink = value(Complex32::new(x as f32, y as f32));
        }
    }
}
