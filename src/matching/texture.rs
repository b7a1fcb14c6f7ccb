//! The texture descriptor: what the ridges around a minutia look like, in its own frame.

use std::borrow::Cow;

use super::descriptors::TEXTURE_LENGTH;
use crate::error::Result;
use crate::geometry::Minutia;
use crate::image::{Ridges, WAVE_LIMIT};
use crate::nn::Activation::{Linear, Magnitude, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork};
use crate::simd::bytes::round_small;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile, described};

/// Values lie within plus and minus this, so that each fits four bits.
const LEVELS: i32 = 7;
/// A descriptor's length before rounding: the one that loses least for bell-shaped values.
pub(crate) const TEXTURE_NORM: f32 = 28.0;
const LEAST_SQUARE: f32 = 1e-12;

const FORMAT: Format = Format {
    name: "texture model",
    tag: *b"TXTR",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
const VERSION_1: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 56,
        channels: 1,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(8, 4, 64, Magnitude),
            Layer::new(3, 2, 64, Relu),
            Layer::new(3, 1, 96, Relu),
            Layer::new(4, 1, TEXTURE_LENGTH, Linear),
        ]),
    },
    spacing: 2.15,
};

/// The network that describes the ridges around a minutia. A print and its negative get the same
/// descriptors.
#[derive(Clone)]
pub struct TextureModel {
    pub(crate) network: PatchNetwork,
    /// The id of the model whose descriptors it was taught to give.
    teacher: Option<u32>,
    id: u32,
}

impl TextureModel {
    #[cfg(feature = "train")]
    pub(crate) fn new(network: PatchNetwork, teacher: Option<u32>) -> Result<Self> {
        // The id is that of the file.
        Self::from_bytes(
            &Self {
                network,
                teacher,
                id: 0,
            }
            .to_bytes(),
        )
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelFile::open(FORMAT, bytes)?;
        let version_1 = described(|description| VERSION_1.write(description));
        file.read(&version_1, |description, weights| {
            let network = PatchNetwork::read(description, weights, 1, TEXTURE_LENGTH)?;
            let teacher = description.last_value()?;
            Ok(Self {
                network,
                teacher,
                id: teacher.unwrap_or_else(|| file.id(&version_1)),
            })
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = described(|description| {
            self.network.design().write(description);
            self.teacher.iter().for_each(|&id| description.value(id));
        });
        ModelFile::write(FORMAT, &description, |weights| {
            self.network.network.write(weights)
        })
    }

    /// Names the descriptors: two are comparable only if their models' ids are equal. A model that
    /// was distilled from another has that one's id.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// A descriptor for each minutia, with values from -7 to 7. Alike places have a large dot product.
    pub fn describe(&self, ridges: &Ridges, minutiae: &[Minutia]) -> Vec<[i8; TEXTURE_LENGTH]> {
        self.describe_zoomed(ridges, minutiae, 1.0)
    }

    /// The same from patches that reach `zoom` times as far.
    pub(crate) fn describe_zoomed(
        &self,
        ridges: &Ridges,
        minutiae: &[Minutia],
        zoom: f32,
    ) -> Vec<[i8; TEXTURE_LENGTH]> {
        let frames = Vec::from_iter(
            minutiae
                .iter()
                .map(|minutia| ridges.frame(minutia).scaled(zoom, zoom)),
        );
        let rounded = |values: &[f32; TEXTURE_LENGTH]| {
            let square = values.iter().map(|v| v * v).sum::<f32>();
            let scale = TEXTURE_NORM / (square + LEAST_SQUARE).sqrt();
            values.map(|value| round_small(value * scale).clamp(-LEVELS, LEVELS) as i8)
        };
        let outputs = self.network.run(&ridges.wave, &frames);
        outputs.as_chunks().0.iter().map(rounded).collect()
    }
}
