//! Descriptors from the neighbouring minutiae alone, for templates that have no image.
//!
//! One network says how likely each minutia is to be real, from its stated quality and from its
//! neighbours. A second describes each neighbourhood, with the neighbours weighted by the first.

use std::borrow::Cow;

use super::descriptors::{Descriptor, WIDTH};
use super::neighbourhood::{CHANNELS, NEIGHBOURHOOD_VERSION, SIDE, draw};
use super::points::Point;
use super::side::Side;
use super::stated::Stated;
use crate::error::Result;
use crate::nn::Activation::{Linear, Relu};
use crate::nn::{Architecture, Layer, Network, logistic};
use crate::simd::LANES;
use crate::simd::bytes::round_small;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile, Reader, check_preprocessing, described};

/// A descriptor's largest value is scaled to this.
const LEVELS: f32 = 63.0;
const LEAST_VALUE: f32 = 1e-6;
/// Only the first is used.
pub(crate) const WEIGHER_OUTPUTS: usize = LANES;

const FORMAT: Format = Format {
    name: "geometry model",
    tag: *b"GEOM",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
pub(crate) const VERSION_1_WEIGHER: Architecture = over_neighbourhood(&[
    Layer::new(SIDE, 1, 32, Relu),
    Layer::new(1, 1, 32, Relu),
    Layer::new(1, 1, WEIGHER_OUTPUTS, Linear),
]);
pub(crate) const VERSION_1_DESCRIBER: Architecture = over_neighbourhood(&[
    Layer::new(SIDE, 1, 256, Relu),
    Layer::new(1, 1, WIDTH, Linear),
]);

const fn over_neighbourhood(layers: &'static [Layer]) -> Architecture {
    Architecture {
        side: SIDE,
        channels: CHANNELS,
        input_limit: 1.5,
        layers: Cow::Borrowed(layers),
    }
}

fn describe(architectures: [&Architecture; 2], teacher: Option<u32>) -> Vec<u8> {
    described(|description| {
        description.value(NEIGHBOURHOOD_VERSION);
        for architecture in architectures {
            architecture.write(description);
        }
        teacher.iter().for_each(|&id| description.value(id));
    })
}

fn read_network(description: &mut Reader, weights: &mut Reader, outputs: usize) -> Result<Network> {
    let architecture = Architecture::read(description, outputs)?;
    if (architecture.side, architecture.channels) != (SIDE, CHANNELS) {
        return Err(description.malformed("it does not read a neighbourhood"));
    }
    Network::read(architecture, weights)
}

/// The networks that describe a minutia by its neighbours alone.
#[derive(Clone)]
pub struct GeometryModel {
    weigher: Network,
    pub(crate) describer: Network,
    /// The id of the model whose descriptors it was taught to give.
    teacher: Option<u32>,
    id: u32,
}

impl GeometryModel {
    #[cfg(feature = "train")]
    pub(crate) fn new(weigher: Network, describer: Network, teacher: Option<u32>) -> Result<Self> {
        // The id is that of the file.
        Self::from_bytes(
            &Self {
                weigher,
                describer,
                teacher,
                id: 0,
            }
            .to_bytes(),
        )
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelFile::open(FORMAT, bytes)?;
        let version_1 = describe([&VERSION_1_WEIGHER, &VERSION_1_DESCRIBER], None);
        file.read(&version_1, |description, weights| {
            check_preprocessing(description, NEIGHBOURHOOD_VERSION)?;
            let weigher = read_network(description, weights, WEIGHER_OUTPUTS)?;
            let describer = read_network(description, weights, WIDTH)?;
            let teacher = description.last_value()?;
            Ok(Self {
                weigher,
                describer,
                teacher,
                id: teacher.unwrap_or_else(|| file.id(&version_1)),
            })
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = describe(
            [&self.weigher.architecture, &self.describer.architecture],
            self.teacher,
        );
        ModelFile::write(FORMAT, &description, |weights| {
            self.weigher.write(weights);
            self.describer.write(weights);
        })
    }

    /// Names the descriptors. A model that was distilled from another has that one's id.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Weighs and describes `points`, whose weights are their stated qualities.
    pub(crate) fn describe(&self, mut points: Vec<Point>) -> Side {
        weigh(&self.weigher, &mut points);
        let outputs = (self.describer).run(points.len(), |i, picture| draw(&points, i, picture));
        let descriptors: Vec<_> = outputs.as_chunks().0.iter().map(rounded).collect();
        Side::new(points, &descriptors, self.id)
    }
}

pub(crate) fn rounded(values: &[f32; WIDTH]) -> Descriptor {
    let largest = values
        .iter()
        .fold(LEAST_VALUE, |most: f32, v| most.max(v.abs()));
    values.map(|value| round_small(value * (LEVELS / largest)) as i8)
}

/// Replaces each point's stated quality by the probability that it is real.
pub(crate) fn weigh(weigher: &Network, points: &mut [Point]) {
    let stated = Stated::new(points);
    let outputs = weigher.run(points.len(), |index, picture| stated.draw(index, picture));
    for (point, outputs) in points.iter_mut().zip(outputs.chunks(WEIGHER_OUTPUTS)) {
        point.weight = logistic(outputs[0]);
    }
}
