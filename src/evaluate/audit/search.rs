//! A first guess at the shift, turn and scale between two copies of one capture.
//!
//! Ridges repeat, so one block of them fits in many places. Every motion is therefore scored by
//! the summed correlation of all blocks at the places where it puts them.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::geometry::Angle;
use crate::image::plane::Plane;
use crate::image::taps::{Taps, position};
use crate::simd::{LANES, vectorised};

/// The search runs at half resolution, and its lengths are in those samples.
const STEP: f32 = 2.0;
const BLOCK: usize = 16;
const BLOCKS: usize = 40;
/// Blocks lie this near the print's middle, where the steps below move them by under a sample.
const RADIUS: f32 = 60.0;
const MAX_SHIFT: isize = 24;
/// Room for the largest shift, turn and scale together.
const REACH: isize = MAX_SHIFT + 20;
const SURFACE: usize = 2 * REACH as usize + 1;
/// The side of the raw wave's window that a block's surface needs.
const SIDE: usize = SURFACE + BLOCK - 1;
const SCALE_STEP: f32 = 0.02;
const TURN_STEP_DEGREES: f32 = 1.25;
const STEPS: i32 = 8;

/// `raw = shift + scale × turn(processed − anchor)`, in pixels of the waves.
pub(super) struct Guess {
    pub anchor: (f32, f32),
    pub shift: (f32, f32),
    pub turn: Angle,
    pub scale: f32,
    /// Whether one image is the other's negative.
    pub negative: bool,
}

struct Block {
    /// From the middle of the print to the block's centre.
    offset: (f32, f32),
    /// Its correlation with the raw wave at each displacement up to [`REACH`].
    surface: Vec<f32>,
}

pub(super) fn search(raw: &Plane, processed: &Plane) -> Guess {
    let (small_raw, small) = (halved(raw), halved(processed));
    let middle = centre_of_energy(&small);
    // Displacements count from where the images' centres coincide.
    let centring = |raw: usize, processed: usize| (raw as isize - processed as isize) / 2;
    let base = (
        centring(small_raw.width, small.width),
        centring(small_raw.height, small.height),
    );
    let blocks = blocks(&small_raw, &small, middle, base);

    let mut best = (0.0f32, Angle::ZERO, 1.0, (0, 0));
    for (scale, turn) in (-STEPS..=STEPS).flat_map(|s| (-STEPS..=STEPS).map(move |t| (s, t))) {
        let scale = 1.0 + scale as f32 * SCALE_STEP;
        let turn = Angle::from_degrees(turn as f32 * TURN_STEP_DEGREES);
        let (sum, shift) = best_shift(&blocks, turn, scale);
        if sum.abs() > best.0.abs() {
            best = (sum, turn, scale, shift);
        }
    }
    let (sum, turn, scale, shift) = best;
    let enlarged = |(x, y): (f32, f32), small: &Plane, whole: &Plane| {
        (
            position(x, small.width, whole.width, STEP),
            position(y, small.height, whole.height, STEP),
        )
    };
    let landing = (
        middle.0 + (base.0 + shift.0) as f32,
        middle.1 + (base.1 + shift.1) as f32,
    );
    Guess {
        anchor: enlarged(middle, &small, processed),
        shift: enlarged(landing, &small_raw, raw),
        turn,
        scale,
        negative: sum < 0.0,
    }
}

fn halved(wave: &Plane) -> Plane {
    let taps = |length: usize| Taps::gaussian(length, length.div_ceil(2), STEP, 1.0);
    wave.filtered(&taps(wave.width), &taps(wave.height))
}

fn centre_of_energy(wave: &Plane) -> (f32, f32) {
    let (mut x, mut y, mut total) = (0.0, 0.0, f64::MIN_POSITIVE);
    for (index, value) in wave.values.iter().enumerate() {
        let energy = f64::from(value * value);
        x += energy * (index % wave.width) as f64;
        y += energy * (index / wave.width) as f64;
        total += energy;
    }
    ((x / total) as f32, (y / total) as f32)
}

/// The `side × side` samples from (`left`, `top`), with zeros outside the wave.
fn window(wave: &Plane, left: isize, top: isize, side: usize) -> Vec<f32> {
    let value = |index: usize| {
        let (x, y) = (
            (left + (index % side) as isize) as usize,
            (top + (index / side) as isize) as usize,
        );
        if x < wave.width && y < wave.height {
            wave.values[y * wave.width + x]
        } else {
            0.0
        }
    };
    (0..side * side).map(value).collect()
}

fn blocks(raw: &Plane, processed: &Plane, middle: (f32, f32), base: (isize, isize)) -> Vec<Block> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let half = (BLOCK - 1) as f32 / 2.0;
    let block = |index: usize| {
        // A sunflower's spiral covers the disc evenly.
        let radius = RADIUS * (index as f32 / BLOCKS as f32).sqrt();
        let (dx, dy) = Angle::from_radians(GOLDEN_ANGLE * index as f32).turn(radius, 0.0);
        let (left, top) = (
            (middle.0 + dx - half).round(),
            (middle.1 + dy - half).round(),
        );
        let samples = window(processed, left as isize, top as isize, BLOCK);
        let around = window(
            raw,
            left as isize + base.0 - REACH,
            top as isize + base.1 - REACH,
            SIDE,
        );
        let term = |(index, &sample): (usize, &f32)| {
            (sample, &around[index / BLOCK * SIDE + index % BLOCK..])
        };
        let terms = Vec::from_iter(samples.iter().enumerate().map(term));
        let surface = vectorised!(simd => weighted_sum::<_, SURFACE, { SURFACE.div_ceil(LANES) }>(simd, &terms, SIDE));
        Block {
            offset: (left + half - middle.0, top + half - middle.1),
            surface,
        }
    };
    (0..BLOCKS).map(block).collect()
}

/// The summed correlation that is largest in size, and the shift that gives it.
fn best_shift(blocks: &[Block], turn: Angle, scale: f32) -> (f32, (isize, isize)) {
    const SHIFTS: usize = 2 * MAX_SHIFT as usize + 1;
    let terms = Vec::from_iter(blocks.iter().map(|Block { offset, surface }| {
        let moved = turn.turn(scale * offset.0, scale * offset.1);
        let first =
            |moved: f32, from: f32| ((moved - from).round() as isize + REACH - MAX_SHIFT) as usize;
        let (left, top) = (first(moved.0, offset.0), first(moved.1, offset.1));
        (1.0, &surface[top * SURFACE + left..])
    }));
    let sums = vectorised!(simd => weighted_sum::<_, SHIFTS, { SHIFTS.div_ceil(LANES) }>(simd, &terms, SURFACE));
    let size = |sum: &f32| sum.abs().to_bits();
    let largest = sums.iter().map(size).max();
    let best = sums
        .iter()
        .position(|sum| Some(size(sum)) == largest)
        .unwrap_or(0);
    (
        sums[best],
        (
            (best % SHIFTS) as isize - MAX_SHIFT,
            (best / SHIFTS) as isize - MAX_SHIFT,
        ),
    )
}

/// The weighted sum of squares of `LENGTH` rows that lie `stride` apart. `VECTORS` cover a row.
#[simd]
fn weighted_sum<S: Simd, const LENGTH: usize, const VECTORS: usize>(
    simd: S,
    terms: &[(f32, &[f32])],
    stride: usize,
) -> Vec<f32> {
    // The last vector overlaps its neighbour, so that none is partial.
    let start = |vector: usize| (vector * LANES).min(LENGTH - LANES);
    let mut out = vec![0.0; LENGTH * LENGTH];
    for (y, out) in out.as_chunks_mut::<LENGTH>().0.iter_mut().enumerate() {
        let mut sums = [f32x16::splat(simd, 0.0); VECTORS];
        for &(weight, square) in terms {
            let row = &square[y * stride..][..LENGTH];
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum += f32x16::from_slice(simd, &row[start(vector)..][..LANES]) * weight;
            }
        }
        for (vector, sum) in sums.iter().enumerate() {
            sum.store_slice(&mut out[start(vector)..][..LANES]);
        }
    }
    out
}

#[test]
fn every_path_sums_squares_like_the_naive_loop() {
    let values = Vec::from_iter((0..500).map(|i| (i * 37 % 101) as f32));
    let terms = [(2.0, &values[3..]), (-0.5, &values[40..])];
    let naive = |at: usize| {
        terms
            .iter()
            .map(|(weight, square)| weight * square[at])
            .sum::<f32>()
    };
    for (name, level) in crate::simd::levels() {
        let sums = vectorised!(level, simd => weighted_sum::<_, 19, 2>(simd, &terms, 23));
        assert!(
            (0..19 * 19).all(|i| sums[i] == naive(i / 19 * 23 + i % 19)),
            "{name}"
        );
    }
}
