//! A finger: its flow, and where its minutiae lie.

use std::f32::consts::PI;

use fastrand::Rng;
use num_complex::Complex32;

use super::flow::{BATCH, Flow, Pattern, Spiral, wave};
use super::signed;
use crate::geometry::{Angle, Kind, Minutia};
use crate::simd::vectorised;

/// The half-width and half-height of the oval that holds the minutiae.
const EXTENT: (f32, f32) = (155.0, 200.0);
const MINUTIAE: std::ops::RangeInclusive<usize> = 58..=72;
/// The least distance between two minutiae, and from one to the core or a loop's axis.
const SPACING: f32 = 21.0;
const CLEARANCE: f32 = 17.0;
/// Moving one minutia onto its ridge moves the others' ridges a little, so it is repeated.
const SETTLING_ROUNDS: usize = 5;

/// A generated finger, from which any number of prints can be taken.
#[derive(Clone, Debug)]
pub struct Finger {
    pub(super) seed: u64,
    pub(super) flow: Flow,
    pub(super) factors: Vec<[f32; 3]>,
    /// In pixels at 500 dpi from the finger's centre.
    pub(super) minutiae: Vec<Minutia>,
}

impl Finger {
    /// The finger of `seed`. Loops are commonest, then whorls, as among people.
    pub fn new(seed: u64) -> Self {
        let pattern = match Rng::with_seed(!seed).u8(..10) {
            0 => Pattern::Arch,
            1..=3 => Pattern::Whorl,
            _ => Pattern::Loop,
        };
        Self::with_pattern(seed, pattern)
    }

    /// The finger of `seed` that has `pattern`.
    pub fn with_pattern(seed: u64, pattern: Pattern) -> Self {
        let mut rng = Rng::with_seed(seed).fork();
        let flow = Flow::random(pattern, &mut rng);
        let mut spirals = scatter(&flow, &mut rng);
        for _ in 0..SETTLING_ROUNDS {
            let sites = survey(&flow, &spirals);
            for (spiral, site) in spirals.iter_mut().zip(sites) {
                spiral.at = (spiral.at.0 + site.offset.0, spiral.at.1 + site.offset.1);
            }
        }
        let sites = survey(&flow, &spirals).into_iter();
        let minutiae = sites.map(|site| site.minutia).chain(flow.core_ending());
        Self {
            seed,
            factors: flow.factors(&spirals),
            flow,
            minutiae: minutiae.collect(),
        }
    }

    /// Arch, loop or whorl.
    pub fn pattern(&self) -> Pattern {
        self.flow.pattern
    }
}

fn scatter(flow: &Flow, rng: &mut Rng) -> Vec<Spiral> {
    let count = rng.usize(MINUTIAE);
    let mut spirals: Vec<Spiral> = Vec::with_capacity(count);
    while spirals.len() < count {
        let (u, v) = (signed(rng), signed(rng));
        let at = (u * EXTENT.0, v * EXTENT.1);
        let square = |other: &Spiral| (other.at.0 - at.0).powi(2) + (other.at.1 - at.1).powi(2);
        let crowded = spirals.iter().any(|other| square(other) < SPACING.powi(2));
        if u * u + v * v > 1.0 || crowded || flow.clearance(at) < CLEARANCE {
            continue;
        }
        // Neighbours that all wind one way would crowd the ridges on one side of them.
        let nearby: f32 = spirals.iter().map(|s| s.sign * 900.0 / square(s)).sum();
        let sign = (2.0 * signed(rng) - nearby).signum();
        spirals.push(Spiral { at, sign });
    }
    spirals
}

/// What the wave shows at a spiral's centre.
struct Site {
    minutia: Minutia,
    /// The move across the ridges that would make it a clean ending or bifurcation.
    offset: (f32, f32),
}

fn survey(flow: &Flow, spirals: &[Spiral]) -> Vec<Site> {
    let factors = flow.factors(spirals);
    let probe = |steps: &dyn Fn(usize) -> (f32, f32)| {
        let mut values = Vec::with_capacity(spirals.len());
        for (start, spirals) in (0..).step_by(BATCH).zip(spirals.chunks(BATCH)) {
            let (mut x, mut y) = ([0.0; BATCH], [0.0; BATCH]);
            for (i, spiral) in spirals.iter().enumerate() {
                let (dx, dy) = steps(start + i);
                (x[i], y[i]) = (spiral.at.0 + dx, spiral.at.1 + dy);
            }
            let (re, im) = vectorised!(simd => wave(simd, flow, &factors, (&x, &y)));
            values.extend((0..spirals.len()).map(|i| Complex32::new(re[i], im[i])));
        }
        values
    };
    // A spiral's own phase differs by π between opposite sides; the rest is the gradient.
    let slopes = |dx: f32, dy: f32| {
        let pairs = probe(&|_| (dx, dy)).into_iter().zip(probe(&|_| (-dx, -dy)));
        Vec::from_iter(pairs.map(|(ahead, behind)| (-ahead * behind.conj()).arg()))
    };
    let gradients: Vec<_> = slopes(0.5, 0.0).into_iter().zip(slopes(0.0, 0.5)).collect();
    // The extra ridge lies on the side where the spiral's gradient adds to the flow's. Unfolding a
    // loop mirrors the plane, and so the winding.
    let mirror = if flow.pattern == Pattern::Loop {
        -1.0
    } else {
        1.0
    };
    let direction = |i: usize| {
        let sign = spirals[i].sign * mirror;
        Angle::of_step(sign * gradients[i].1, -sign * gradients[i].0)
    };
    let on_extra_ridge = probe(&|i| direction(i).step());
    let site = |(i, value): (usize, Complex32)| {
        let (kind, error) = match value.re > 0.0 {
            true => (Kind::Ending, value.arg()),
            false => (Kind::Bifurcation, value.arg() - PI.copysign(value.im)),
        };
        let ((x, y), (gx, gy)) = (spirals[i].at, gradients[i]);
        let step = -error / (gx * gx + gy * gy).max(0.1);
        Site {
            minutia: Minutia {
                kind,
                ..Minutia::new(x, y, direction(i))
            },
            offset: (step * gx, step * gy),
        }
    };
    on_extra_ridge.into_iter().enumerate().map(site).collect()
}
