//! The network that turns a pairing into a logit.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::minutia_features::{BlockFeatures, MINUTIA_FEATURES, PAIR_FEATURES};
use super::summaries::PairingFeatures;
use crate::error::Result;
use crate::nn::Perceptron;
use crate::nn::perceptron::HIDDEN;
use crate::simd::lanes::{LANES, ones};
use crate::stored::Reader;

/// The encoder's pooled outputs, and then the pairing's features.
pub(crate) const HEAD_INPUTS: usize = LANES + PairingFeatures::COUNT;
/// The same without the last features, which say how dirty the prints are. Dirt differs from sensor
/// to sensor, and a judge that saw it would learn the training sensors by it.
#[cfg(feature = "train")]
pub(crate) const HEAD_INPUTS_WITHOUT_DIRT: usize = HEAD_INPUTS - 4;
/// Sums over minutiae are scaled by this, to the size of the other inputs.
pub(crate) const POOLING: f32 = 0.05;

const MAX_JUDGES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    /// Reads one minutia's features. Its outputs are summed over the overlap.
    pub encoder: Perceptron<MINUTIA_FEATURES>,
    pub head: Perceptron<HEAD_INPUTS>,
}

impl Judge {
    pub fn read_all(
        description: &mut Reader,
        weights: &mut Reader,
        fewest: usize,
    ) -> Result<Vec<Self>> {
        (0..description.count(fewest..=MAX_JUDGES)?)
            .map(|_| Self::read(description, weights))
            .collect()
    }

    fn read(description: &mut Reader, weights: &mut Reader) -> Result<Self> {
        Ok(Self {
            encoder: Perceptron::read(description, weights)?,
            head: Perceptron::read(description, weights)?,
        })
    }
}

#[inline(always)]
pub(crate) fn head_inputs(pooled: &[f32; LANES], pairing: &PairingFeatures) -> [f32; HEAD_INPUTS] {
    let mut inputs = [0.0; HEAD_INPUTS];
    inputs[..LANES].copy_from_slice(pooled);
    inputs[LANES..].copy_from_slice(&pairing.inputs());
    inputs
}

/// The first judge's [`logit`], or if that `is_doubtful` the mean of all.
#[inline(always)]
pub(crate) fn mean_logit<S: Simd>(
    simd: S,
    judges: &[Judge],
    (minutiae, pairing): (&[BlockFeatures<S>], &PairingFeatures),
    is_doubtful: impl Fn(f32) -> bool,
) -> f32 {
    let mut sum = logit(simd, &judges[0], minutiae, pairing);
    if !is_doubtful(sum) {
        return sum;
    }
    for judge in &judges[1..] {
        sum += logit(simd, judge, minutiae, pairing);
    }
    sum / judges.len() as f32
}

/// The logit of the prints being of one finger.
#[simd]
fn logit<S: Simd>(
    simd: S,
    judge: &Judge,
    minutiae: &[BlockFeatures<S>],
    pairing: &PairingFeatures,
) -> f32 {
    let zero = f32x16::splat(simd, 0.0);
    let (mut sums, mut count) = ([zero; 2], zero);
    for BlockFeatures { inputs, overlap } in minutiae {
        let (inside, paired) = (
            overlap.simd_gt(zero).to_bitmask(),
            inputs[0].simd_gt(zero).to_bitmask(),
        );
        for lane in ones(inside & paired) {
            let [low, high] = judge.encoder.lane_units::<S, 0>(simd, inputs, lane);
            sums = [
                sums[0] + low * overlap[lane],
                sums[1] + high * overlap[lane],
            ];
        }
        for lane in ones(inside & !paired) {
            let [low, high] = judge
                .encoder
                .lane_units::<S, PAIR_FEATURES>(simd, inputs, lane);
            sums = [
                sums[0] + low * overlap[lane],
                sums[1] + high * overlap[lane],
            ];
        }
        count += *overlap;
    }
    let mut units = [0.0; HIDDEN];
    for (units, sums) in units.as_chunks_mut::<LANES>().0.iter_mut().zip(sums) {
        (sums * POOLING).store_slice(units);
    }
    let pooled = judge
        .encoder
        .outputs(simd, &units, count.reduce_sum() * POOLING);
    judge.head.run(simd, &head_inputs(&pooled, pairing))
}
