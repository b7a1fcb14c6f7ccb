//! A minutia's place and direction as complex numbers, alone and laid out for vectors.

use num_complex::Complex32;

use super::minutia::Minutia;
use crate::simd::{LANES, Lanes};

/// Where unused lanes lie: too far away to pair with anything.
const NOWHERE: f32 = 1e6;

/// With y down, so that a turn is a product.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    pub at: Complex32,
    /// Of length 1.
    pub heading: Complex32,
}

impl Pose {
    /// `minutia` as seen from `origin`, with lengths times `scale`.
    pub fn of(minutia: &Minutia, origin: Complex32, scale: f32) -> Self {
        let (right, down) = minutia.direction.step();
        Self {
            at: (Complex32::new(minutia.x, minutia.y) - origin) * scale,
            heading: Complex32::new(right, down),
        }
    }

    /// `other` as seen from here, facing east.
    #[inline(always)]
    pub fn sees(&self, other: &Self) -> Self {
        let back = self.heading.conj();
        Self {
            at: (other.at - self.at) * back,
            heading: other.heading * back,
        }
    }
}

/// [`LANES`] poses, a field at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoseBlock {
    pub x: Lanes,
    pub y: Lanes,
    pub heading_x: Lanes,
    pub heading_y: Lanes,
}

impl PoseBlock {
    /// As many blocks as `poses` fill.
    pub fn all_of(poses: impl ExactSizeIterator<Item = Pose>) -> Vec<Self> {
        let unused = Self {
            x: Lanes([NOWHERE; LANES]),
            y: Lanes::default(),
            heading_x: Lanes::default(),
            heading_y: Lanes::default(),
        };
        let mut blocks = vec![unused; poses.len().div_ceil(LANES)];
        for (index, pose) in poses.enumerate() {
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            block.x.0[lane] = pose.at.re;
            block.y.0[lane] = pose.at.im;
            block.heading_x.0[lane] = pose.heading.re;
            block.heading_y.0[lane] = pose.heading.im;
        }
        blocks
    }
}
