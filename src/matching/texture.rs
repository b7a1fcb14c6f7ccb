//! The texture descriptor: what the ridges around a minutia look like, in its own frame.

use std::sync::LazyLock;

use crate::error::Result;
use crate::image::{Grid, Ridges, WAVE_LIMIT};
use crate::learn::net::Activation::{Linear, Magnitude, Relu};
use crate::learn::net::{Architecture, Layer, Network};
use crate::minutia::Minutia;
use crate::simd::bytes::round_small;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

/// Values in a descriptor.
pub const TEXTURE_LENGTH: usize = 96;
/// Values lie within plus and minus this, so that each fits four bits.
const LEVELS: i32 = 7;
/// A descriptor's length before rounding: the one that loses least for bell-shaped values.
pub(crate) const TEXTURE_NORM: f32 = 28.0;

pub(super) const ARCHITECTURE: Architecture = Architecture {
    side: 56,
    channels: 1,
    input_limit: WAVE_LIMIT,
    layers: &[
        Layer::new(8, 4, 64, Magnitude),
        Layer::new(3, 2, 64, Relu),
        Layer::new(3, 1, 96, Relu),
        Layer::new(4, 1, TEXTURE_LENGTH, Linear),
    ],
};
pub(super) static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::square(ARCHITECTURE.side, 2.15));

const FORMAT: Format = Format {
    name: "texture model",
    tag: *b"TXTR",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};

/// The network that describes the ridges around a minutia. A print and its negative get the same
/// descriptors.
#[derive(Clone)]
pub struct TextureModel {
    network: Network,
    id: u32,
}

impl TextureModel {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<TextureModel> = LazyLock::new(|| {
            TextureModel::from_bytes(include_bytes!("models/texture.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    pub(super) fn new(network: Network) -> Self {
        let model = Self { network, id: 0 };
        Self {
            id: checksum_of(&model.to_bytes()),
            ..model
        }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let network = Network::read(ARCHITECTURE, &mut reader)?;
        reader.finish()?;
        Ok(Self {
            network,
            id: checksum_of(bytes),
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        self.network.write(&mut writer);
        writer.finish()
    }

    /// Names the model: descriptors are comparable only if their models' ids are equal.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// A descriptor for each minutia, with values from -7 to 7. Alike places have a large dot product.
    pub fn describe(&self, ridges: &Ridges, minutiae: &[Minutia]) -> Vec<[i8; TEXTURE_LENGTH]> {
        let outputs = self.network.run(minutiae.len(), |index, patch| {
            ridges.sample(&GRID, &ridges.frame(&minutiae[index]), patch)
        });
        let rounded = |values: &[f32; TEXTURE_LENGTH]| {
            let scale = TEXTURE_NORM / (values.iter().map(|v| v * v).sum::<f32>() + 1e-12).sqrt();
            values.map(|value| round_small(value * scale).clamp(-LEVELS, LEVELS) as i8)
        };
        outputs.as_chunks().0.iter().map(rounded).collect()
    }
}

pub(super) fn checksum_of(stored: &[u8]) -> u32 {
    stored.last_chunk().copied().map_or(0, u32::from_le_bytes)
}
