//! What the first pass reads of a minutia: the signs of its descriptor, and its rough pose.

use std::f32::consts::TAU;

use num_complex::Complex32;

use crate::engine::Engine;
use crate::matching::Basis;
use crate::matching::descriptors::{Descriptor, WIDTH};
use crate::matching::points::Point;
use crate::matching::side::Side;
use crate::simd::bytes::round_small;

/// Raised whenever codes are made differently, so that saved ones are made again.
const VERSION: u32 = 2;
/// The most minutiae of one template that get a code. By geometry, more find no more mates.
pub(super) const TEXTURE_CODES: usize = 40;
pub(super) const GEOMETRY_CODES: usize = 32;
pub(super) const SIGN_BYTES: usize = WIDTH / 8;
/// The steps in a whole turn.
pub(super) const TURN_STEPS: usize = 256;
/// The pixels in one step of x or y.
const PLACE_STEP: f32 = 2.0;

/// A bit for each value of the descriptor, set if it is negative; then x, y and the direction.
pub(crate) type Code = [u8; SIGN_BYTES + 3];

/// All that codes depend on beside their template.
pub(crate) type Recipe = [u32; 3];

pub(crate) fn recipe(engine: &Engine) -> Recipe {
    let [geometry, texture] = Basis::ALL.map(|basis| engine.descriptor_model(basis));
    [VERSION, geometry, texture]
}

pub(super) fn codes_of(side: &Side, most: usize) -> Vec<Code> {
    let code = |(point, descriptor): &(Point, Descriptor)| {
        let mut code = Code::default();
        for (byte, eight) in code.iter_mut().zip(descriptor.as_chunks::<8>().0) {
            *byte = (eight.iter().rev()).fold(0, |bits, &value| bits << 1 | u8::from(value < 0));
        }
        let [x, y] = place_steps(point.pose.at);
        code[SIGN_BYTES..].copy_from_slice(&[x, y, turn_steps(point.pose.heading)]);
        code
    };
    surest(side, most).iter().map(code).collect()
}

/// The `count` minutiae that are likeliest to be real.
pub(super) fn surest(side: &Side, count: usize) -> Vec<(Point, Descriptor)> {
    let points = &side.points.list;
    let descriptors: Vec<_> = side.descriptors.iter().collect();
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[b].weight.total_cmp(&points[a].weight));
    order.truncate(count);
    order.iter().map(|&i| (points[i], descriptors[i])).collect()
}

/// Places wrap around as directions do, since only small differences between them matter.
pub(super) fn place_steps(at: Complex32) -> [u8; 2] {
    [at.re, at.im].map(|pixels| round_small(pixels / PLACE_STEP) as u8)
}

pub(super) fn turn_steps(heading: Complex32) -> u8 {
    round_small(heading.arg() * (TURN_STEPS as f32 / TAU)) as u8
}
