//! A model's file: a description of how the model is run, and then its weights.
//!
//! Version 1 held the weights alone, and its id was its checksum. Each kind of model knows the
//! description that went without saying then, so an old file reads like a new one.

use super::envelope::{Format, Reader, Writer};
use crate::error::{Error, Result};

/// The limit for every kind of model file.
pub(crate) const MAX_MODEL_BYTES: usize = 64 << 20;

pub(crate) struct ModelFile<'a> {
    format: Format,
    /// None in version 1.
    pub description: Option<&'a [u8]>,
    pub weights: &'a [u8],
}

/// The bytes of a description.
pub(crate) fn described(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut description = Writer::default();
    write(&mut description);
    description.0
}

/// Refuses a model that was trained on inputs which this build makes differently.
pub(crate) fn check_preprocessing(description: &mut Reader, current: u16) -> Result<()> {
    match description.value::<u16>()? {
        version if version == current => Ok(()),
        version => Err(Error::Unsupported(format!(
            "{} for preprocessing of version {version}; this build has version {current}",
            description.name
        ))),
    }
}

impl<'a> ModelFile<'a> {
    pub fn write(format: Format, description: &[u8], weights: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer::new(format);
        writer.list(description);
        weights(&mut writer);
        writer.finish()
    }

    pub fn open(format: Format, bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::open(format, bytes)?;
        let description = (reader.version() > 1).then(|| reader.bytes()).transpose()?;
        Ok(Self {
            format,
            description,
            weights: reader.rest,
        })
    }

    /// Lets `read` take all of the description and all of the weights, in that order.
    pub fn read<T>(
        &self,
        version_1: &[u8],
        read: impl FnOnce(&mut Reader, &mut Reader) -> Result<T>,
    ) -> Result<T> {
        let version = self.description.map_or(1, |_| self.format.version);
        let [mut description, mut weights] = [self.description.unwrap_or(version_1), self.weights]
            .map(|rest| Reader {
                name: self.format.name,
                version,
                rest,
            });
        let model = read(&mut description, &mut weights)?;
        description.finish()?;
        weights.finish()?;
        Ok(model)
    }

    /// The [`id`](Self::id) of bytes that were just written.
    pub fn id_of(format: Format, bytes: &'a [u8], version_1: &[u8]) -> u32 {
        Self::open(format, bytes).map_or(0, |file| file.id(version_1))
    }

    /// Changes with the weights and with the description. Under `version_1`'s description the last
    /// two terms cancel, which leaves the id that the same weights had in that version.
    pub fn id(&self, version_1: &[u8]) -> u32 {
        let mut weights = crc32fast::Hasher::new();
        weights.update(
            &Writer::new(Format {
                version: 1,
                ..self.format
            })
            .0,
        );
        weights.update(self.weights);
        weights.finalize()
            ^ crc32fast::hash(self.description.unwrap_or(version_1))
            ^ crc32fast::hash(version_1)
    }
}
