//! The network that looks at two aligned patches and says whether they are the same skin.

use super::refine::Skin;
use super::warp::{Warp, carried_frame};
use crate::error::Result;
use crate::geometry::Pose;
use crate::image::{Frame, Grid};
use crate::nn::PatchNetwork;
use crate::simd::LANES;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile};

const FORMAT: Format = Format {
    name: "ridge judge",
    tag: *b"RJDG",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
pub(crate) const OUTPUTS: usize = LANES;
/// The places of the outputs that are used, all logits.
pub(crate) mod output {
    /// It has learnt from all owners, and so expects pores and the ridges' edges to agree.
    pub const STRICT: usize = 0;
    /// It has learnt from the owners that are hard to tell, such as of dry or smudged fingers.
    pub const LENIENT: usize = 1;
    /// It stands for both where the same pixels of a sensor gave both patches, and has learnt that
    /// what they have in common may be the sensor's own.
    pub const WARY: usize = 2;
}
/// A patch follows the warp as it is within this many pixels.
const REACH: f32 = 10.0;

/// The network that says whether two aligned patches of ridges are the same skin.
#[derive(Clone)]
pub struct RidgeJudge {
    pub(crate) network: PatchNetwork,
}

/// A patch of a probe, and what lies under it.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub frames: [Frame; 2],
    pub is_wary: bool,
}

impl Place {
    pub fn new(pose: &Pose, warp: &Warp, is_wary: bool) -> Self {
        Self {
            frames: [
                Frame::at(pose),
                carried_frame(pose, REACH, |at| warp.carry(at)),
            ],
            is_wary,
        }
    }

    /// The patch of each of `sides`.
    pub fn sample(
        &self,
        grid: &Grid,
        sides: (&impl Skin, &impl Skin),
        patches: &mut [Vec<f32>; 2],
    ) {
        sides.0.sample(grid, &self.frames[0], &mut patches[0]);
        sides.1.sample(grid, &self.frames[1], &mut patches[1]);
    }
}

/// Lays two patches out as the network's two channels.
pub(crate) fn interleave([first, second]: &[Vec<f32>; 2], input: &mut [f32]) {
    for (input, (first, second)) in input
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(first.iter().zip(second))
    {
        *input = [*first, *second];
    }
}

impl RidgeJudge {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ModelFile::open(FORMAT, bytes)?.read(&[], |description, weights| {
            Ok(Self {
                network: PatchNetwork::read(description, weights, 2, OUTPUTS)?,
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

    /// The strict and the lenient logit of each place.
    pub(crate) fn logits(
        &self,
        sides: (&impl Skin, &impl Skin),
        places: &[Place],
    ) -> Vec<[f32; 2]> {
        let grid = self.network.grid();
        let mut patches = [(); 2].map(|()| vec![0.0; grid.points().len()]);
        let outputs = self.network.network.run(places.len(), |index, input| {
            places[index].sample(grid, sides, &mut patches);
            interleave(&patches, input);
        });
        let logit = |(outputs, place): (&[f32; OUTPUTS], &Place)| match place.is_wary {
            true => [outputs[output::WARY]; 2],
            false => [outputs[output::STRICT], outputs[output::LENIENT]],
        };
        outputs
            .as_chunks::<OUTPUTS>()
            .0
            .iter()
            .zip(places)
            .map(logit)
            .collect()
    }
}
