//! The default verifier: a convolutional network that judges a candidate and moves it onto the
//! true minutia.

use std::sync::LazyLock;

use super::Verifier;
use crate::error::Result;
use crate::image::{Frame, Grid, Ridges, WAVE_LIMIT};
use crate::learn::labelled::logistic;
use crate::learn::net::Activation::{Linear, Relu};
use crate::learn::net::{Architecture, Layer, Network};
use crate::minutia::{Angle, Kind, Minutia};
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

pub(super) const ARCHITECTURE: Architecture = Architecture {
    side: 36,
    channels: 1,
    input_limit: WAVE_LIMIT,
    layers: &[
        Layer::new(4, 2, 32, Relu),
        Layer::new(3, 2, 32, Relu),
        Layer::new(3, 1, 48, Relu),
        Layer::new(3, 1, 48, Relu),
        Layer::new(4, 1, 96, Relu),
        Layer::new(1, 1, OUTPUTS, Linear),
    ],
};
pub(super) static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::square(ARCHITECTURE.side, 1.8));

/// The outputs, of which only the first five are used: the logit of being genuine, the shift along
/// and across and the turn to the true minutia, and the logit of being an ending.
pub(super) const OUTPUTS: usize = 16;
pub(super) const SHIFT_UNIT: f32 = 4.0;
pub(super) const TURN_UNIT: f32 = 0.2;

/// Chosen by BOZORTH3's errors on the fingers kept aside from training.
const THRESHOLD: f32 = 0.1;

/// The default verifier. Besides a probability it gives each candidate a corrected position and
/// direction, and its kind.
#[derive(Clone)]
pub struct ConvVerifier {
    pub(super) network: Network,
}

impl ConvVerifier {
    pub(super) const FORMAT: Format = Format {
        name: "verifier model",
        tag: *b"VCNV",
        version: 1,
        max_bytes: MAX_MODEL_BYTES,
    };

    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<ConvVerifier> = LazyLock::new(|| {
            ConvVerifier::from_bytes(include_bytes!("models/conv.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(Self::FORMAT, bytes)?;
        let network = Network::read(ARCHITECTURE, &mut reader)?;
        reader.finish()?;
        Ok(Self { network })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(Self::FORMAT);
        self.network.write(&mut writer);
        writer.finish()
    }

    /// [`assess`](Verifier::assess) for candidates that need no check. A `handedness` of -1 shows
    /// the network the mirror image, whose errors are partly others.
    pub(crate) fn look(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        handedness: f32,
    ) -> Vec<Minutia> {
        let frames: Vec<Frame> = candidates
            .iter()
            .map(|m| ridges.frame(m).scaled(1.0, handedness))
            .collect();
        let outputs = self.network.run(frames.len(), |index, patch| {
            ridges.sample(&GRID, &frames[index], patch)
        });
        let (width, height) = ridges.image_size();
        let corrected = |((candidate, frame), outputs): ((&Minutia, &Frame), &[f32])| {
            let (x, y) = frame.point(outputs[1] * SHIFT_UNIT, outputs[2] * SHIFT_UNIT);
            let (x, y) = ridges.to_image(x, y);
            Minutia {
                x: x.clamp(0.0, (width - 1) as f32),
                y: y.clamp(0.0, (height - 1) as f32),
                direction: candidate.direction
                    + Angle::from_radians(handedness * outputs[3] * TURN_UNIT),
                kind: if outputs[4] > 0.0 {
                    Kind::Ending
                } else {
                    Kind::Bifurcation
                },
                quality: logistic(outputs[0]),
            }
        };
        candidates
            .iter()
            .zip(&frames)
            .zip(outputs.chunks(OUTPUTS))
            .map(corrected)
            .collect()
    }
}

impl Verifier for ConvVerifier {
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        ridges.check_candidates(candidates)?;
        Ok(self.look(ridges, candidates, 1.0))
    }

    fn threshold(&self) -> f32 {
        THRESHOLD
    }
}
