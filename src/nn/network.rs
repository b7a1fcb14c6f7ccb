//! A trained network in 8-bit integers: running it, and storing it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::architecture::Architecture;
use super::kernel::{PackedLayer, TILE_ROWS, Windows};
use crate::error::Result;
use crate::simd::{Path, bytes::round_small, path, vectorised};
use crate::stored::{Reader, Writer};

/// The byte that stands for an input of zero; inputs take `INPUT_ZERO ± INPUT_LEVELS`.
pub(crate) const INPUT_ZERO: i32 = 64;
pub(crate) const INPUT_LEVELS: i32 = 63;
/// Samples run together: enough to fill a dense layer's tile, few enough to stay in cache.
const BATCH: usize = TILE_ROWS;
/// Far beyond any trained scale or unit. Within it no output overflows, so none becomes NaN.
const MAX_FACTOR: f32 = 1e12;

#[derive(Clone)]
pub(crate) struct Network {
    pub(crate) architecture: Architecture,
    pub(crate) layers: Vec<PackedLayer>,
    /// What one unit of each channel's output is worth, to turn the network back into floats.
    pub(crate) units: Vec<Vec<f32>>,
    /// Each layer's windows for a whole batch.
    windows: Vec<Windows>,
}

impl Network {
    pub(crate) fn new(
        architecture: Architecture,
        layers: Vec<PackedLayer>,
        units: Vec<Vec<f32>>,
    ) -> Self {
        let windows = layers
            .iter()
            .map(|PackedLayer { shape, .. }| {
                Windows::new(shape, shape.windows(BATCH), shape.in_row())
            })
            .collect();
        Self {
            architecture,
            layers,
            units,
            windows,
        }
    }

    /// The outputs of `samples` inputs, one after another; `input(i, values)` writes the i-th.
    pub fn run(&self, samples: usize, input: impl FnMut(usize, &mut [f32])) -> Vec<f32> {
        self.run_at(path(), samples, input)
    }

    pub(crate) fn run_at(
        &self,
        path: Path,
        samples: usize,
        mut input: impl FnMut(usize, &mut [f32]),
    ) -> Vec<f32> {
        let (inputs, outputs) = (self.architecture.inputs(), self.architecture.outputs());
        let scale = INPUT_LEVELS as f32 / self.architecture.input_limit;
        let largest = self
            .layers
            .iter()
            .map(|layer| layer.shape.inputs())
            .max()
            .unwrap_or(0);
        let (mut from, mut to) = (vec![0; BATCH * largest], vec![0; BATCH * largest]);
        let mut values = vec![0.0; inputs];
        let mut results = vec![0.0; samples.next_multiple_of(BATCH) * outputs];
        for (batch, results) in results.chunks_exact_mut(BATCH * outputs).enumerate() {
            let count = BATCH.min(samples - batch * BATCH);
            for (index, bytes) in from.chunks_exact_mut(inputs).take(count).enumerate() {
                input(batch * BATCH + index, &mut values);
                vectorised!(path.level, simd => round_inputs(simd, &values, scale, bytes));
            }
            for (index, (layer, windows)) in self.layers.iter().zip(&self.windows).enumerate() {
                let count = count * layer.shape.side.pow(2);
                if index + 1 == self.layers.len() {
                    layer.run(path, &from, windows, count, results);
                } else {
                    layer.run(path, &from, windows, count, &mut to);
                    std::mem::swap(&mut from, &mut to);
                }
            }
        }
        results.truncate(samples * outputs);
        results
    }

    /// The outputs at every place of a plane that is larger than one input, row by row. The places
    /// lie [`stride`](Architecture::stride) apart, and share their first layers' work.
    ///
    /// `input(y, values)` writes row y. A row holds a multiple of four values.
    pub fn run_over(
        &self,
        mut size: (usize, usize),
        mut input: impl FnMut(usize, &mut [f32]),
    ) -> Vec<f32> {
        let scale = INPUT_LEVELS as f32 / self.architecture.input_limit;
        let mut row = vec![0.0; size.0 * self.architecture.channels];
        let (mut bytes, mut results) = (vec![0; row.len() * size.1], Vec::new());
        for (y, bytes) in bytes.chunks_exact_mut(row.len()).enumerate() {
            input(y, &mut row);
            vectorised!(simd => round_inputs(simd, &row, scale, bytes));
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let (shape, channels) = (&layer.shape, layer.shape.layer.channels);
            let in_row = size.0 * shape.in_channels;
            size = (
                shape.layer.side_after(size.0),
                shape.layer.side_after(size.1),
            );
            let (count, padded) = (
                size.0 * size.1,
                (size.0 * size.1).next_multiple_of(TILE_ROWS),
            );
            let mut starts = Vec::with_capacity(padded);
            shape.add_windows(0, size, in_row, &mut starts);
            let windows = Windows::new(shape, starts, in_row);
            if index + 1 == self.layers.len() {
                results = vec![0.0; padded * channels];
                layer.run(path(), &bytes, &windows, count, &mut results);
                results.truncate(count * channels);
            } else {
                let mut next = vec![0; padded * channels];
                layer.run(path(), &bytes, &windows, count, &mut next);
                bytes = next;
            }
        }
        results
    }

    /// The weights alone: the architecture belongs to a model's description.
    pub fn write(&self, writer: &mut Writer) {
        for (layer, units) in self.layers.iter().zip(&self.units) {
            writer.list(&layer.weights);
            writer.list(&layer.starts);
            writer.list(&layer.scales);
            writer.list(units);
        }
    }

    pub fn read(architecture: Architecture, reader: &mut Reader) -> Result<Self> {
        let (mut layers, mut units) = (Vec::new(), Vec::new());
        for shape in architecture.shapes() {
            let channels = shape.layer.channels;
            let (weights, starts): (Vec<i8>, Vec<i32>) = (reader.list()?, reader.list()?);
            if weights.len() != shape.depth() * channels || starts.len() != channels {
                return Err(reader.malformed("a layer has the wrong size"));
            }
            let scales = factors(reader, channels, 0.0)?;
            layers.push(PackedLayer::new(shape, weights[..].into(), starts, scales));
            units.push(factors(reader, channels, MAX_FACTOR.recip())?);
        }
        Ok(Self::new(architecture, layers, units))
    }
}

/// A list of `count` numbers from `least` to [`MAX_FACTOR`].
fn factors(reader: &mut Reader, count: usize, least: f32) -> Result<Vec<f32>> {
    let values = reader.finite_list(count)?;
    match values
        .iter()
        .all(|value| (least..=MAX_FACTOR).contains(value))
    {
        true => Ok(values),
        false => Err(reader.malformed("a layer's scale is out of range")),
    }
}

#[simd]
fn round_inputs<S: Simd>(_: S, values: &[f32], scale: f32, out: &mut [u8]) {
    for (out, value) in out.iter_mut().zip(values) {
        *out = (round_small(value * scale).clamp(-INPUT_LEVELS, INPUT_LEVELS) + INPUT_ZERO) as u8;
    }
}
