//! The real prints of `MINUTIA_DATA`, for the tests and the benchmarks.
#![allow(dead_code, reason = "each program uses a part")]

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minutia::dataset::{Dataset, Set};
use minutia::evaluate::NamedPrint;
use minutia::files::OpenOptions;

/// The folder that `MINUTIA_DATA` names.
pub fn root() -> Result<PathBuf> {
    let root = std::env::var_os("MINUTIA_DATA").map(PathBuf::from);
    root.context("MINUTIA_DATA must name the data folder")
}

/// Every set of `part` (`train` or `test`), with the candidates of `extractor`.
pub fn sets(root: &Path, part: &str, extractor: &str) -> Result<Vec<Set>> {
    let dataset = Dataset {
        extractor: extractor.into(),
        ..Dataset::new(root)
    };
    Ok(dataset.sets(part)?.value)
}

/// The images of one folder below the root, in the order of their names.
pub fn named_prints(folder: &str) -> Result<Vec<NamedPrint>> {
    let images = OpenOptions::default().images(root()?.join(folder))?.value;
    Ok(images
        .into_iter()
        .map(|(file, image)| NamedPrint::new(file.name, image))
        .collect())
}
