//! A network over some features and its threshold, as the wedge and the fused verifier both are.

use ndarray::Array2;

use super::patches::Patches;
use super::training_set::training_set;
use crate::error::{Result, check_range};
use crate::learn::{Mlp, MlpOptions};
use crate::stored::{Format, Reader, Writer};
use crate::verify::LabelledPrint;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scorer {
    pub network: Mlp,
    pub threshold: f32,
}

impl Scorer {
    pub fn train(
        prints: &[LabelledPrint],
        inputs: usize,
        features: fn(&Patches) -> Result<Array2<f32>>,
        options: &MlpOptions,
        threshold: f32,
    ) -> Result<Self> {
        check_range("the threshold", threshold, 0.0..=1.0)?;
        let network = Mlp::train(
            &training_set(prints, options.seed, inputs, features)?,
            options,
        )?;
        Ok(Self { network, threshold })
    }

    pub fn to_bytes(&self, format: Format) -> Vec<u8> {
        let mut writer = Writer::new(format);
        writer.value(self.threshold);
        writer.list(&self.network.to_bytes());
        writer.finish()
    }

    pub fn from_bytes(format: Format, bytes: &[u8], inputs: usize) -> Result<Self> {
        let mut reader = Reader::open(format, bytes)?;
        let threshold = reader.value()?;
        let network = Mlp::from_bytes(&reader.list()?)?;
        if network.inputs() != inputs || !(0.0..=1.0).contains(&threshold) {
            return Err(reader.malformed("its network or its threshold does not fit"));
        }
        reader.finish()?;
        Ok(Self { network, threshold })
    }
}
