//! The default verifier: a convolutional network that judges a candidate and moves it onto the
//! true minutia.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::selection::{TWINS, is_likely};
use crate::error::Result;
use crate::geometry::{Angle, Kind, Minutia, Nearby};
use crate::image::{Frame, Ridges, STANDARD_DPI, WAVE_LIMIT};
use crate::nn::Activation::{Linear, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork, logistic};
use crate::simd::LANES;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile, described};

pub(super) const FORMAT: Format = Format {
    name: "verifier model",
    tag: *b"VCNV",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
const VERSION_1: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 36,
        channels: 1,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(4, 2, 32, Relu),
            Layer::new(3, 2, 32, Relu),
            Layer::new(3, 1, 48, Relu),
            Layer::new(3, 1, 48, Relu),
            Layer::new(4, 1, 96, Relu),
            Layer::new(1, 1, OUTPUTS, Linear),
        ]),
    },
    spacing: 1.8,
};
/// Chosen by BOZORTH3's errors on training prints, whole and cut to a small overlap. On the fingers
/// kept aside, anything from 0.25 to 0.6 does as well.
pub(crate) const VERSION_1_THRESHOLD: f32 = 0.4;

pub(crate) const OUTPUTS: usize = LANES;
/// The places of the outputs that are used.
pub(crate) mod output {
    /// The logit of being genuine.
    pub const GENUINE: usize = 0;
    /// The shift along and across, and the turn, to the true minutia.
    pub const ALONG: usize = 1;
    pub const ACROSS: usize = 2;
    pub const TURN: usize = 3;
    /// The logit of being an ending.
    pub const ENDING: usize = 4;
    /// The logit of a true minutia within reach.
    pub const REACHABLE: usize = 5;
}
/// Pixels and radians in one unit of an output.
pub(crate) const SHIFT_UNIT: f32 = 4.0;
pub(crate) const TURN_UNIT: f32 = 0.2;

const FURTHER_LOOKS: usize = 2;
/// With fewer likely minutiae than this, the rejected candidates are also tried in reverse.
const POOR_PRINT: usize = 30;
const FURTHER_REVERSED_LOOKS: usize = 1;
/// A candidate needs no further look if it is this probable and moved less than this, or if a
/// true minutia within its reach is less probable than this.
const SETTLED: f32 = 0.85;
const SETTLED_PIXELS: f32 = 5.0;
const LEAST_REACHABLE: f32 = 0.12;

/// The default verifier. Besides a probability it gives each candidate a corrected position and
/// direction, and its kind.
#[derive(Clone)]
pub struct ConvVerifier {
    pub(crate) network: PatchNetwork,
    /// The least probability worth keeping.
    pub(crate) threshold: f32,
}

impl ConvVerifier {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<ConvVerifier> = LazyLock::new(|| {
            ConvVerifier::from_bytes(include_bytes!("../../models/verifier.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelFile::open(FORMAT, bytes)?;
        file.read(
            &describe(&VERSION_1, VERSION_1_THRESHOLD),
            |description, weights| {
                Ok(Self {
                    network: PatchNetwork::read(description, weights, 1, OUTPUTS)?,
                    threshold: description.probability()?,
                })
            },
        )
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = describe(&self.network.design(), self.threshold);
        ModelFile::write(FORMAT, &description, |weights| {
            self.network.network.write(weights)
        })
    }

    /// Names the model. It changes with any weight, with the patch and with the threshold.
    pub fn id(&self) -> u32 {
        ModelFile::id_of(
            FORMAT,
            &self.to_bytes(),
            &describe(&VERSION_1, VERSION_1_THRESHOLD),
        )
    }

    /// Candidates that need no check, each corrected as far as the network can.
    pub(super) fn settled(&self, ridges: &Ridges, candidates: &[Minutia]) -> Vec<Minutia> {
        let mut settled = self.look_again(ridges, candidates, FURTHER_LOOKS);
        if settled.iter().filter(|m| is_likely(m)).count() < POOR_PRINT {
            // On poor prints, extractors often point a minutia the wrong way along its ridge.
            let rejected =
                Vec::from_iter((0..settled.len()).filter(|&i| settled[i].quality < self.threshold));
            let reversed = |&index: &usize| Minutia {
                direction: candidates[index].direction + Angle::from_degrees(180.0),
                ..candidates[index]
            };
            let reversed = Vec::from_iter(rejected.iter().map(reversed));
            let reversed = self.look_again(ridges, &reversed, FURTHER_REVERSED_LOOKS);
            for (index, minutia) in rejected.into_iter().zip(reversed) {
                if minutia.quality > settled[index].quality {
                    settled[index] = minutia;
                }
            }
        }
        settled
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
        let mut sure = Nearby::default();
        // Every other look is at the mirror image, where the network's errors are partly others.
        for handedness in [1.0, -1.0].into_iter().cycle().take(1 + further) {
            open.retain(|&index| {
                let twin = sure.near(&minutiae[index], TWINS, ridges.dpi());
                // It has become that minutia, and ranks just under the candidate that was there first.
                if let Some(&twin) = twin {
                    let quality = twin.quality.next_down();
                    minutiae[index] = Minutia { quality, ..twin };
                }
                twin.is_none()
            });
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
                if is_settled && minutia.quality > SETTLED {
                    sure.insert(minutiae[index]);
                }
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
        let outputs = self.network.run(&ridges.wave, &frames);
        let (width, height) = ridges.image_size();
        let corrected = |((candidate, frame), outputs): ((&Minutia, &Frame), &[f32])| {
            let (x, y) = frame.point(
                outputs[output::ALONG] * SHIFT_UNIT,
                outputs[output::ACROSS] * SHIFT_UNIT,
            );
            let (x, y) = ridges.to_image(x, y);
            let minutia = Minutia {
                x: x.clamp(0.0, (width - 1) as f32),
                y: y.clamp(0.0, (height - 1) as f32),
                direction: candidate.direction
                    + Angle::from_radians(handedness * outputs[output::TURN] * TURN_UNIT),
                kind: if outputs[output::ENDING] > 0.0 {
                    Kind::Ending
                } else {
                    Kind::Bifurcation
                },
                quality: logistic(outputs[output::GENUINE]),
            };
            (minutia, logistic(outputs[output::REACHABLE]))
        };
        candidates
            .iter()
            .zip(&frames)
            .zip(outputs.chunks(OUTPUTS))
            .map(corrected)
            .collect()
    }
}

fn describe(design: &PatchDesign, threshold: f32) -> Vec<u8> {
    described(|description| {
        design.write(description);
        description.value(threshold);
    })
}
