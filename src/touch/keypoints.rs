//! Points on the ridges, each with a descriptor of its surroundings. They stand in for the minutiae
//! that a touch has too few of.

use ndarray::ArrayView2;

use super::ridge_map::{RidgeMap, lattice};
use crate::error::Result;
use crate::geometry::Pose;
use crate::image::Frame;
use crate::nn::PatchNetwork;
use crate::simd::LANES;
use crate::simd::matrix::Matrix;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile};

const FORMAT: Format = Format {
    name: "keypoint model",
    tag: *b"KEYP",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
pub(crate) const LENGTH: usize = 4 * LANES;
/// Pixels between an enrolled touch's keypoints, and at least between a probe's.
pub(crate) const DENSE_SPACING: f32 = 7.0;
const SPARSE_SPACING: f32 = 11.5;
/// A probe has no more keypoints than this, each seen from both ends of its ridge.
pub(super) const MAX_PROBE_KEYPOINTS: usize = 128;
/// Pixels between a keypoint and the border.
pub(crate) const MARGIN: f32 = 9.0;

/// The network that describes the ridges around any point, to find where a touch lies on a finger.
#[derive(Clone)]
pub struct KeypointModel {
    pub(crate) network: PatchNetwork,
}

impl KeypointModel {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ModelFile::open(FORMAT, bytes)?.read(&[], |description, weights| {
            Ok(Self {
                network: PatchNetwork::read(description, weights, 1, LENGTH)?,
            })
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.network.to_bytes(FORMAT)
    }

    /// Names the model.
    pub fn id(&self) -> u32 {
        ModelFile::id_of(FORMAT, &self.to_bytes(), &[])
    }

    fn describe(&self, map: &RidgeMap, poses: Vec<Pose>) -> Keypoints {
        let mut descriptors = self
            .network
            .run(&map.wave, &Vec::from_iter(poses.iter().map(Frame::at)));
        for descriptor in descriptors.as_chunks_mut::<LENGTH>().0 {
            let view = ndarray::aview1(descriptor);
            let scale = (view.dot(&view) + 1e-12).sqrt().recip();
            descriptor.iter_mut().for_each(|value| *value *= scale);
        }
        Keypoints { poses, descriptors }
    }

    /// Of an enrolled touch: close enough that any of a probe's has one near it.
    pub(crate) fn dense(&self, map: &RidgeMap) -> Keypoints {
        self.describe(map, crests(map, DENSE_SPACING))
    }

    pub(crate) fn sparse(&self, map: &RidgeMap) -> ProbeKeypoints {
        let area = (map.wave.size.0 * map.wave.size.1) as f32;
        let mut poses = crests(
            map,
            (area / MAX_PROBE_KEYPOINTS as f32)
                .sqrt()
                .max(SPARSE_SPACING),
        );
        poses.truncate(MAX_PROBE_KEYPOINTS);
        let both_ways = poses.iter().flat_map(|&pose| {
            [
                pose,
                Pose {
                    heading: -pose.heading,
                    ..pose
                },
            ]
        });
        let keypoints = self.describe(map, both_ways.collect());
        ProbeKeypoints {
            columns: Matrix::new(keypoints.rows().t()),
            poses: keypoints.poses,
        }
    }
}

pub(crate) struct Keypoints {
    pub poses: Vec<Pose>,
    /// Each of length 1.
    descriptors: Vec<f32>,
}

impl Keypoints {
    pub fn rows(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.poses.len(), LENGTH), &self.descriptors)
            .expect("one for each pose")
    }
}

/// Each place comes twice in a row, heading opposite ways.
pub(crate) struct ProbeKeypoints {
    pub poses: Vec<Pose>,
    pub columns: Matrix,
}

fn crests(map: &RidgeMap, spacing: f32) -> Vec<Pose> {
    // Only those of the last row can have slid to the same place.
    let row = (map.wave.size.0 as f32 / spacing) as usize + 1;
    let mut poses: Vec<Pose> = Vec::new();
    for pose in lattice(map.wave.size, spacing, MARGIN).filter_map(|(at, _)| map.crest_near(at)) {
        let is_apart = |other: &Pose| (other.at - pose.at).norm_sqr() > (spacing / 2.0).powi(2);
        if poses.iter().rev().take(row).all(is_apart) {
            poses.push(pose);
        }
    }
    poses
}
