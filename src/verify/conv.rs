//! The default verifier: a convolutional network that judges a candidate and moves it onto the
//! true minutia.

use std::sync::LazyLock;

use super::Verifier;
use super::verifier::PLENTY;
use crate::error::Result;
use crate::image::{Frame, Grid, Ridges, STANDARD_DPI, WAVE_LIMIT};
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

/// The outputs, of which only the first six are used: the logit of being genuine, the shift along
/// and across and the turn to the true minutia, the logit of being an ending, and that of a
/// true minutia within reach.
pub(super) const OUTPUTS: usize = 16;
pub(super) const SHIFT_UNIT: f32 = 4.0;
pub(super) const TURN_UNIT: f32 = 0.2;

/// Chosen by BOZORTH3's errors on training prints, whole and cut to a small overlap. On the fingers
/// kept aside, anything from 0.25 to 0.6 does as well.
const THRESHOLD: f32 = 0.4;
const FURTHER_LOOKS: usize = 2;
/// A candidate needs no further look if it is this probable and moved less than this, or if a
/// true minutia within its reach is less probable than this.
const SETTLED: f32 = 0.85;
const SETTLED_PIXELS: f32 = 5.0;
const LEAST_REACHABLE: f32 = 0.12;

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

    /// Assesses candidates that need no check, and then looks up to `further` more times at those
    /// still in doubt, from where the last look put them.
    pub(crate) fn look_again(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        further: usize,
    ) -> Vec<Minutia> {
        let mut minutiae = candidates.to_vec();
        let mut open: Vec<usize> = (0..minutiae.len()).collect();
        // Every other look is at the mirror image, where the network's errors are partly others.
        for handedness in [1.0, -1.0].into_iter().cycle().take(1 + further) {
            let places: Vec<Minutia> = open.iter().map(|&index| minutiae[index]).collect();
            let mut seen = self.look(ridges, &places, handedness).into_iter();
            open.retain(|&index| {
                let (minutia, reachable) = seen.next().expect("one for each place");
                let stayed = minutia.distance_to(&minutiae[index])
                    < SETTLED_PIXELS * ridges.dpi() / STANDARD_DPI;
                let is_confirmed = stayed && handedness < 0.0;
                minutiae[index] = match is_confirmed {
                    true => Minutia {
                        quality: minutia.quality,
                        ..minutia.midpoint(&minutiae[index])
                    },
                    false => minutia,
                };
                let is_settled = is_confirmed || stayed && minutia.quality > SETTLED;
                reachable > LEAST_REACHABLE && !is_settled
            });
        }
        minutiae
    }

    /// Each candidate corrected, and the probability of a true minutia within its reach.
    fn look(
        &self,
        ridges: &Ridges,
        candidates: &[Minutia],
        handedness: f32,
    ) -> Vec<(Minutia, f32)> {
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
            let minutia = Minutia {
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
            };
            (minutia, logistic(outputs[5]))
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
        Ok(self.look_again(ridges, candidates, 0))
    }

    fn settle(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        ridges.check_candidates(candidates)?;
        let mut settled = self.look_again(ridges, candidates, FURTHER_LOOKS);
        if settled.iter().filter(|m| m.quality > 0.5).count() < PLENTY {
            // On poor prints, extractors often point a minutia the wrong way along its ridge.
            let rejected =
                Vec::from_iter((0..settled.len()).filter(|&i| settled[i].quality < THRESHOLD));
            let reversed = |&index: &usize| Minutia {
                direction: candidates[index].direction + Angle::from_degrees(180.0),
                ..candidates[index]
            };
            let reversed = self.look_again(
                ridges,
                &Vec::from_iter(rejected.iter().map(reversed)),
                FURTHER_LOOKS,
            );
            for (index, minutia) in rejected.into_iter().zip(reversed) {
                if minutia.quality > settled[index].quality {
                    settled[index] = minutia;
                }
            }
        }
        Ok(settled)
    }

    fn threshold(&self) -> f32 {
        THRESHOLD
    }
}
