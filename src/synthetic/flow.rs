//! The ridge wave of a finger at any point of its skin: pixels at 500 dpi from its centre, y down.

use std::f32::consts::TAU;

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use num_complex::Complex32;

use super::signed;
use crate::geometry::{Angle, Kind, Minutia};
use crate::simd::bytes::round_small;

/// Points evaluated together.
pub(super) const BATCH: usize = 64;
pub(super) type Batch = [f32; BATCH];
/// Lengths in the spirals' plane are in this unit, so that a product of several stays in range.
const UNIT: f32 = 100.0;
/// The axis starts to curve within about this distance of the core.
const CORE_SOFTNESS: f32 = 30.0;
const FACTORS_BETWEEN_NORMALISING: usize = 6;

/// The overall flow of a finger's ridges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Ridges cross from side to side over a hump.
    Arch,
    /// Ridges enter from one side, turn about the core, and leave by the same side.
    Loop,
    /// Ridges circle the core.
    Whorl,
}

/// The smooth part of the phase.
#[derive(Clone, Debug)]
pub(super) struct Flow {
    pub pattern: Pattern,
    core: (f32, f32),
    period: f32,
    /// How far the axis leans, and how it curves, below the core.
    lean: f32,
    bend: f32,
    /// The height of an arch, the flare of a loop or the elongation of a whorl, from 0 to 1.
    shape: f32,
}

/// A minutia's term of the phase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spiral {
    pub at: (f32, f32),
    /// 1 or -1: the way that the phase winds.
    pub sign: f32,
}

impl Flow {
    pub fn random(pattern: Pattern, rng: &mut Rng) -> Self {
        let side = if rng.bool() { 1.0 } else { -1.0 };
        let (lean, bend) = match pattern {
            Pattern::Loop => (0.15 + 0.25 * rng.f32(), 0.001 + 0.001 * rng.f32()),
            _ => (0.2 * rng.f32(), 0.0005 * rng.f32()),
        };
        Self {
            pattern,
            core: (20.0 * signed(rng), 25.0 * signed(rng) - 10.0),
            period: 9.2 + 0.7 * signed(rng),
            lean: side * lean,
            bend: side * bend,
            shape: rng.f32(),
        }
    }

    /// The end of the ridge along a loop's axis: the one minutia that is no spiral.
    pub fn core_ending(&self) -> Option<Minutia> {
        let direction = Angle::of_step(self.lean + CORE_SOFTNESS * self.bend, 1.0);
        let x = self.core.0 + self.bend * (CORE_SOFTNESS / 2.0).powi(2);
        (self.pattern == Pattern::Loop).then_some(Minutia {
            kind: Kind::Ending,
            ..Minutia::new(x, self.core.1, direction)
        })
    }

    /// A point about the core, with the pattern's axis made to run straight down.
    #[inline(always)]
    fn straightened(&self, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = (x - self.core.0, y - self.core.1);
        let below = 0.5 * (y + (y * y + CORE_SOFTNESS * CORE_SOFTNESS).sqrt());
        // Dividing by the axis's length per unit of y keeps the period across it.
        let slope = self.lean + 2.0 * self.bend * below;
        let across = x - self.lean * y - self.bend * below * below;
        (
            across / (1.0 + slope * slope).sqrt(),
            y + 0.5 * self.lean * x,
        )
    }

    /// The distance across the ridges from the core's own ridge, or from an arch's base.
    #[inline(always)]
    fn height(&self, pattern: Pattern, x: f32, y: f32) -> f32 {
        match pattern {
            Pattern::Arch => {
                let rise = 0.5 - 0.5 * y / (y * y + 14_400.0).sqrt();
                let hump = (70.0 + 60.0 * self.shape) * rise;
                0.95 * (y - hump * x * x / (x * x + 12_000.0))
            }
            Pattern::Loop => {
                let above = y.min(0.0);
                (x * x + above * above * (0.8 + 0.2 * self.shape)).sqrt()
            }
            Pattern::Whorl => (x * x * 1.1 + y * y * (0.9 - 0.2 * self.shape)).sqrt(),
        }
    }

    /// How far a point is from where the flow has no direction, or folds.
    pub fn clearance(&self, (x, y): (f32, f32)) -> f32 {
        let (x, y) = self.straightened(x, y);
        match self.pattern {
            Pattern::Arch => f32::INFINITY,
            pattern => self.height(pattern, x, y),
        }
    }

    /// A point in the plane where the spirals wind.
    ///
    /// A loop's phase folds along its axis. A square root opens that axis into the real line, where
    /// a spiral and its mirror image cancel, so the axis stays one unbroken ridge.
    #[inline(always)]
    fn unfolded(pattern: Pattern, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = (x / UNIT, y / UNIT);
        if pattern != Pattern::Loop {
            return (x, y);
        }
        let radius = (x * x + y * y).sqrt();
        let root = |sum: f32| (0.5 * sum.max(0.0)).sqrt();
        (root(radius + y).copysign(x), root(radius - y))
    }

    /// Each spiral as (`a`, `b`, `sign`): the factor `(u − a) + i sign (v − b)` of the unfolded plane.
    pub fn factors(&self, spirals: &[Spiral]) -> Vec<[f32; 3]> {
        let mut factors = Vec::new();
        for spiral in spirals {
            let (x, y) = self.straightened(spiral.at.0, spiral.at.1);
            let (a, b) = Self::unfolded(self.pattern, x, y);
            factors.push([a, b, spiral.sign]);
            if self.pattern == Pattern::Loop {
                factors.push([a, -b, spiral.sign]);
            }
        }
        factors
    }
}

/// `e^(iψ)` at each point (`x`, `y`), as its real and imaginary parts.
#[simd]
pub(super) fn wave<S: Simd>(
    _: S,
    flow: &Flow,
    factors: &[[f32; 3]],
    (x, y): (&Batch, &Batch),
) -> (Batch, Batch) {
    let [mut u, mut v, mut re, mut im] = [[0.0; BATCH]; 4];
    // One loop for each pattern, so that none branches.
    macro_rules! smooth_part {
        ($pattern:expr) => {
            for i in 0..BATCH {
                let (x, y) = flow.straightened(x[i], y[i]);
                let phasor = phasor(flow.height($pattern, x, y) / flow.period);
                (re[i], im[i]) = (phasor.re, phasor.im);
                (u[i], v[i]) = Flow::unfolded($pattern, x, y);
            }
        };
    }
    match flow.pattern {
        Pattern::Arch => smooth_part!(Pattern::Arch),
        Pattern::Loop => smooth_part!(Pattern::Loop),
        Pattern::Whorl => smooth_part!(Pattern::Whorl),
    }
    for group in factors.chunks(FACTORS_BETWEEN_NORMALISING) {
        for &[a, b, sign] in group {
            for i in 0..BATCH {
                let (c, s) = (u[i] - a, (v[i] - b) * sign);
                (re[i], im[i]) = (re[i] * c - im[i] * s, re[i] * s + im[i] * c);
            }
        }
        for i in 0..BATCH {
            let scale = 1.0 / (re[i] * re[i] + im[i] * im[i] + 1e-30).sqrt();
            (re[i], im[i]) = (re[i] * scale, im[i] * scale);
        }
    }
    (re, im)
}

/// `e^(2πi turns)` to within 1e-3, by a short series at a quarter of the angle.
#[inline(always)]
pub(super) fn phasor(turns: f32) -> Complex32 {
    let t = (turns - round_small(turns) as f32) * (TAU / 4.0);
    let square = t * t;
    let quarter = Complex32::new(
        1.0 - square * (0.5 - square / 24.5),
        t * (1.0 - square * (1.0 / 6.0 - square / 122.0)),
    );
    let half = quarter * quarter;
    half * half
}
