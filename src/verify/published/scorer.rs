//! A network over some features and its threshold, as the wedge and the fused verifier both are.

use super::patches;
use crate::error::Result;
use crate::nn::mlp::Mlp;
use crate::stored::Format;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scorer {
    pub network: Mlp,
    pub threshold: f32,
}

impl Scorer {
    pub fn to_bytes(&self, format: Format) -> Vec<u8> {
        patches::write_model(format, |weights| {
            weights.value(self.threshold);
            weights.list(&self.network.to_bytes());
        })
    }

    pub fn from_bytes(format: Format, bytes: &[u8], inputs: usize) -> Result<Self> {
        patches::read_model(format, bytes, |weights| {
            let (threshold, network) = (weights.probability()?, Mlp::from_bytes(weights.bytes()?)?);
            match network.inputs() == inputs {
                true => Ok(Self { network, threshold }),
                false => Err(weights.malformed("its network does not fit its features")),
            }
        })
    }
}
