//! One side of a comparison: minutiae with descriptors.

use super::descriptors::{Descriptor, Descriptors, sameness};
use super::points::{Point, Points};
use super::print_features::PrintFeatures;
use super::scale::RidgeScale;
use crate::capture::survey::Dirt;
use crate::simd::lanes::Lanes;
use crate::simd::prefetch::prefetch;
use crate::simd::vectorised;

/// Minutiae with descriptors of one kind.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    /// The id of the model that made the descriptors.
    pub model: u32,
    /// None for minutiae alone, and for texture from before it was measured.
    pub scale: Option<RidgeScale>,
    /// What its image showed beside the finger.
    pub dirt: Dirt,
    pub points: Points,
    pub descriptors: Descriptors,
    /// Each descriptor's highest cosine with another of the same print.
    pub sameness: Vec<Lanes>,
    pub features: PrintFeatures,
}

impl Side {
    /// Takes one descriptor for each point.
    pub fn new(points: Vec<Point>, descriptors: &[Descriptor], model: u32) -> Self {
        let (points, descriptors) = (Points::new(points), Descriptors::new(descriptors));
        let sameness = vectorised!(simd => sameness(simd, &descriptors));
        Self {
            features: PrintFeatures::of(&points, &sameness, descriptors.mean_cosine()),
            model,
            scale: None,
            dirt: Dirt::default(),
            points,
            descriptors,
            sameness,
        }
    }

    /// Whether most places look just like another, as in a machine-made pattern and in no finger.
    pub fn repeats_itself(&self) -> bool {
        // Broken-up training prints reach 0.85, and tiles of them have 0.94 or more.
        const TWIN_COSINE: f32 = 0.9;
        const LEAST_TWINS: usize = 6;
        let twins = self
            .sameness
            .iter()
            .flat_map(|lanes| lanes.0)
            .filter(|&cosine| cosine > TWIN_COSINE)
            .count();
        twins >= LEAST_TWINS.max(self.points.len() / 2)
    }
}

/// A template is seldom in the cache, and waiting for it line by line takes as long as a comparison.
#[inline(always)]
pub(crate) fn prefetch_for_seeds([a, b]: [&Side; 2]) {
    a.descriptors.prefetch_rows();
    b.descriptors.prefetch_columns();
    for side in [a, b] {
        prefetch(side);
        prefetch(&side.points.list[..]);
    }
}

#[inline(always)]
pub(crate) fn prefetch_for_pairing([a, b]: [&Side; 2]) {
    b.descriptors.prefetch_rows();
    for Side {
        points, sameness, ..
    } in [a, b]
    {
        prefetch(&points.blocks[..]);
        for lanes in [&points.weights, &points.crowding, sameness] {
            prefetch(&lanes[..]);
        }
    }
}
