//! Tiny networks: in `f32`, with no allocation, the same on every path.

use fearless_simd::{f32x16, prelude::*};

use crate::error::Result;
use crate::simd::lanes::{LANES, Lanes};
use crate::stored::{Reader, Writer};

pub(crate) const HIDDEN: usize = 2 * LANES;

/// How many parameters a network of so many `inputs` has.
pub const fn parameters(inputs: usize) -> usize {
    (inputs + 1) * HIDDEN + (HIDDEN + 1) * LANES
}

/// Describes a network of so many `inputs`.
pub fn describe(inputs: usize, description: &mut Writer) {
    description.value([inputs, HIDDEN, LANES].map(|size| size as u32));
}

/// `INPUTS` values, [`HIDDEN`] rectified units, and sixteen outputs.
#[derive(Clone, Debug)]
pub(crate) struct Perceptron<const INPUTS: usize> {
    /// Each input's weight in every unit.
    first: [[Lanes; 2]; INPUTS],
    first_biases: [Lanes; 2],
    /// Each unit's weight in every output.
    second: [Lanes; HIDDEN],
    second_biases: Lanes,
    /// How many of the inputs it has weights for.
    inputs: usize,
}

impl<const INPUTS: usize> Perceptron<INPUTS> {
    /// Each input's weights, the units' biases, each unit's weights and the outputs' biases.
    /// Inputs that `values` has no weights for get none.
    pub fn from_parameters(values: &[f32]) -> Self {
        let inputs = (values.len() - parameters(0)) / HIDDEN;
        let mut chunks = values.as_chunks().0.iter().copied().map(Lanes);
        let mut next = || chunks.next().unwrap_or_default();
        Self {
            first: std::array::from_fn(|input| match input < inputs {
                true => [next(), next()],
                false => Default::default(),
            }),
            first_biases: [next(), next()],
            second: std::array::from_fn(|_| next()),
            second_biases: next(),
            inputs,
        }
    }

    /// A network from before the last features were added ignores them.
    pub fn read(description: &mut Reader, weights: &mut Reader) -> Result<Self> {
        let inputs = description.count(1..=INPUTS)?;
        description.count(HIDDEN..=HIDDEN)?;
        description.count(LANES..=LANES)?;
        Ok(Self::from_parameters(
            &weights.finite_list(parameters(inputs))?,
        ))
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn write(&self, writer: &mut Writer) {
        let last = [self.second_biases];
        let all = [
            self.first[..self.inputs].as_flattened(),
            &self.first_biases,
            &self.second,
            &last,
        ]
        .concat();
        writer.list(&all.iter().flat_map(|lanes| lanes.0).collect::<Vec<_>>());
    }

    #[inline(always)]
    fn units<S: Simd>(&self, simd: S, inputs: &[f32; INPUTS]) -> [f32; HIDDEN] {
        let mut units = [0.0; HIDDEN];
        for (half, units) in units.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = self.first_biases[half].load(simd);
            for (weights, &input) in self.first.iter().zip(inputs) {
                sums += weights[half].load(simd) * input;
            }
            sums.max(0.0).store_slice(units);
        }
        units
    }

    /// The summed outputs of `count` runs whose units sum to `units`.
    #[inline(always)]
    pub fn outputs<S: Simd>(&self, simd: S, units: &[f32; HIDDEN], count: f32) -> [f32; LANES] {
        let mut sums = self.second_biases.load(simd) * count;
        for (weights, &unit) in self.second.iter().zip(units) {
            sums += weights.load(simd) * unit;
        }
        sums.to_array()
    }

    /// The first output.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, inputs: &[f32; INPUTS]) -> f32 {
        self.outputs(simd, &self.units(simd, inputs), 1.0)[0]
    }

    /// The units for the inputs in one `lane`, of which those before `FIRST` are zero.
    #[inline(always)]
    pub fn lane_units<S: Simd, const FIRST: usize>(
        &self,
        simd: S,
        inputs: &[f32x16<S>; INPUTS],
        lane: usize,
    ) -> [f32x16<S>; 2] {
        let mut units = [
            self.first_biases[0].load(simd),
            self.first_biases[1].load(simd),
        ];
        for (weights, input) in self.first[FIRST..].iter().zip(&inputs[FIRST..]) {
            let input = input.as_slice()[lane % LANES];
            units = [
                units[0] + weights[0].load(simd) * input,
                units[1] + weights[1].load(simd) * input,
            ];
        }
        [units[0].max(0.0), units[1].max(0.0)]
    }

    /// How the first output changes with each input.
    #[cfg(feature = "train")]
    pub fn slopes<S: Simd>(&self, simd: S, inputs: &[f32; INPUTS]) -> [f32; INPUTS] {
        let units = self.units(simd, inputs);
        self.first.each_ref().map(|weights| {
            let active = (0..HIDDEN).filter(|&unit| units[unit] > 0.0);
            let slope =
                |unit: usize| weights[unit / LANES].0[unit % LANES] * self.second[unit].0[0];
            active.map(slope).sum()
        })
    }
}
