//! A network that reads a square patch of the ridge wave.

use super::architecture::Architecture;
use super::network::Network;
use crate::error::Result;
use crate::image::{Frame, Grid, RIDGES_VERSION, Wave};
use crate::stored::{Format, ModelFile, Reader, Writer, check_preprocessing, described};

const SPACINGS: std::ops::RangeInclusive<f32> = 0.25..=16.0;

/// All of a [`PatchNetwork`] but its weights.
#[derive(Clone, Debug)]
pub(crate) struct PatchDesign {
    pub architecture: Architecture,
    /// Pixels between samples, at 500 dpi.
    pub spacing: f32,
}

impl PatchDesign {
    #[cfg(feature = "train")]
    pub fn grid(&self) -> Grid {
        Grid::square(self.architecture.side, self.spacing)
    }

    pub fn write(&self, description: &mut Writer) {
        description.value(RIDGES_VERSION);
        description.value(self.spacing);
        self.architecture.write(description);
    }
}

#[derive(Clone)]
pub(crate) struct PatchNetwork {
    pub network: Network,
    spacing: f32,
    grid: Grid,
}

impl PatchNetwork {
    pub fn new(network: Network, spacing: f32) -> Self {
        Self {
            grid: Grid::square(network.architecture.side, spacing),
            network,
            spacing,
        }
    }

    pub fn design(&self) -> PatchDesign {
        PatchDesign {
            architecture: self.network.architecture.clone(),
            spacing: self.spacing,
        }
    }

    pub fn read(
        description: &mut Reader,
        weights: &mut Reader,
        channels: usize,
        outputs: usize,
    ) -> Result<Self> {
        check_preprocessing(description, RIDGES_VERSION)?;
        let spacing = description.value()?;
        let architecture = Architecture::read(description, outputs)?;
        if architecture.channels != channels || !SPACINGS.contains(&spacing) {
            return Err(description.malformed("it does not read a patch of the ridges"));
        }
        Ok(Self::new(Network::read(architecture, weights)?, spacing))
    }

    /// As a model of `format` that holds nothing else.
    pub fn to_bytes(&self, format: Format) -> Vec<u8> {
        let description = described(|description| self.design().write(description));
        ModelFile::write(format, &description, |weights| self.network.write(weights))
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The outputs for the patch in each of `frames`, one after another.
    pub fn run(&self, wave: &Wave, frames: &[Frame]) -> Vec<f32> {
        let sample =
            |index: usize, patch: &mut [f32]| wave.sample(&self.grid, &frames[index], patch);
        self.network.run(frames.len(), sample)
    }
}
