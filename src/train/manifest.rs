//! How each model in a folder was made.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const FILE_NAME: &str = "manifest.json";

/// The entries of a folder's `manifest.json`, by the models' file names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest(pub BTreeMap<String, ManifestEntry>);

/// How one model was made, and how well it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ManifestEntry {
    /// Of the model's file.
    pub sha256: String,
    /// Whether the weights were taken over as they are. No command then gives them again.
    pub inherited: bool,
    /// The library's commit, if it is known.
    pub commit: Option<String>,
    /// What gives the same file again, at that commit and on that vector path.
    pub command: Option<String>,
    /// The seed of that command.
    pub seed: Option<u64>,
    /// The training data's [hash](super::TrainingData::hash).
    pub data_sha256: Option<String>,
    /// The [vector path](crate::simd::path_name) that it was trained on.
    pub vector_path: Option<String>,
    /// Percentages, on the training data. One that the data is too small for is left out.
    pub figures: BTreeMap<String, f64>,
}

impl Manifest {
    /// The manifest of `folder`, or an empty one if it has none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join(FILE_NAME);
        let manifest = match std::fs::read(&path) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).map_err(|error| Error::malformed("manifest", error))
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.into()),
        };
        manifest.map_err(|error| error.in_file(path))
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let (path, text) = (
            folder.join(FILE_NAME),
            serde_json::to_string_pretty(self).expect("the keys are strings"),
        );
        std::fs::write(&path, text + "\n").map_err(|error| Error::from(error).in_file(path))
    }
}
