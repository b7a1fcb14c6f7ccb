//! Descriptors from the neighbouring minutiae alone, for templates that have no image.
//!
//! One network says how likely each minutia is to be real, from its stated quality and from its
//! neighbours. A second describes each neighbourhood, with the neighbours weighted by the first.

use std::sync::LazyLock;

use super::descriptors::{Descriptor, WIDTH};
use super::neighbourhood::{CHANNELS, FREE_CELL, SIDE, draw};
use super::points::{Point, level_weights};
use super::side::Side;
use super::texture::checksum_of;
use crate::error::Result;
use crate::learn::labelled::logistic;
use crate::learn::net::Activation::{Linear, Relu};
use crate::learn::net::{Architecture, Layer, Network};
use crate::simd::bytes::round_small;
use crate::stored::{Format, MAX_MODEL_BYTES, Reader, Writer};

pub(super) const WEIGHER: Architecture = Architecture {
    side: SIDE,
    channels: CHANNELS,
    input_limit: 1.5,
    layers: &[
        Layer::new(SIDE, 1, 32, Relu),
        Layer::new(1, 1, 32, Relu),
        Layer::new(1, 1, 16, Linear),
    ],
};
pub(super) const DESCRIBER: Architecture = Architecture {
    layers: &[
        Layer::new(SIDE, 1, 256, Relu),
        Layer::new(1, 1, WIDTH, Linear),
    ],
    ..WEIGHER
};
const FORMAT: Format = Format {
    name: "geometry model",
    tag: *b"GEOM",
    version: 1,
    max_bytes: MAX_MODEL_BYTES,
};

pub(super) struct GeometryModel {
    pub weigher: Network,
    pub describer: Network,
}

impl GeometryModel {
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<GeometryModel> = LazyLock::new(|| {
            GeometryModel::from_bytes(include_bytes!("models/geometry.model"))
                .expect("the embedded model is whole")
        });
        &MODEL
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let model = Self {
            weigher: Network::read(WEIGHER, &mut reader)?,
            describer: Network::read(DESCRIBER, &mut reader)?,
        };
        reader.finish()?;
        Ok(model)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        self.weigher.write(&mut writer);
        self.describer.write(&mut writer);
        writer.finish()
    }

    pub fn id(&self) -> u32 {
        checksum_of(&self.to_bytes())
    }

    /// Weighs and describes `points`, whose weights are their stated qualities.
    pub fn describe(&self, mut points: Vec<Point>) -> Side {
        weigh(&self.weigher, &mut points);
        let outputs = (self.describer).run(points.len(), |i, picture| draw(&points, i, picture));
        let descriptors: Vec<_> = outputs.as_chunks().0.iter().map(rounded).collect();
        Side::new(points, &descriptors)
    }
}

pub(super) fn rounded(values: &[f32; WIDTH]) -> Descriptor {
    let largest = values.iter().fold(1e-6, |most: f32, v| most.max(v.abs()));
    values.map(|value| round_small(value * (63.0 / largest)) as i8)
}

/// Replaces each point's stated quality by the probability that it is real.
pub(super) fn weigh(weigher: &Network, points: &mut [Point]) {
    let stated = Stated::new(points);
    let outputs = weigher.run(points.len(), |index, picture| stated.draw(index, picture));
    for (point, outputs) in points.iter_mut().zip(outputs.chunks(WEIGHER.outputs())) {
        point.weight = logistic(outputs[0]);
    }
}

/// Qualities as an extractor stated them. Scales differ, and some sources state none.
pub(super) struct Stated {
    /// With qualities as shares of the highest.
    points: Vec<Point>,
    highest: f32,
    mean: f32,
    deviation: f32,
}

impl Stated {
    pub fn new(points: &[Point]) -> Self {
        let mut points = points.to_vec();
        let highest = level_weights(&mut points).unwrap_or(0.0);
        let count = points.len() as f32;
        let mean = points.iter().map(|point| point.weight).sum::<f32>() / count;
        let squares: f32 = points.iter().map(|p| (p.weight - mean).powi(2)).sum();
        Self {
            points,
            highest,
            mean,
            deviation: (squares / count).sqrt(),
        }
    }

    /// The neighbourhood of point `index`, with what is known of the point itself in its free cell.
    pub fn draw(&self, index: usize, picture: &mut [f32]) {
        draw(&self.points, index, picture);
        let (own, count) = (self.points[index], self.points.len() as f32);
        let (mut rank, mut nearest) = (0.0, f32::MAX);
        for (other, point) in self.points.iter().enumerate() {
            rank += f32::from(
                i8::from(own.weight > point.weight) - i8::from(own.weight < point.weight),
            );
            if other != index {
                nearest = nearest.min((point.at - own.at).norm_sqr());
            }
        }
        let facts = [
            3.0 * own.weight - 1.5,
            2.0 * (own.weight - self.mean),
            1.5 * rank / count,
            1.5 - 3.0 * (-8.0 * own.weight).exp(),
            3.0 * self.mean - 1.5,
            4.0 * self.deviation,
            1.5 * self.highest,
            count / 50.0 - 1.0,
            (nearest.sqrt() / 10.0 - 1.5).min(1.5),
            (own.at.norm_sqr().sqrt() / 80.0 - 1.5).min(1.5),
        ];
        picture[FREE_CELL][..facts.len()].copy_from_slice(&facts);
    }
}
