//! `minutia.Key`.

use std::path::PathBuf;

use minutia::registry;
use pyo3::prelude::*;

use crate::arguments::Bytes;
use crate::errors::{Result, invalid};
use crate::running::released;

/// 32 random bytes that seal a registry's templates. Without them the templates are lost.
///
/// A password is no key. A key cannot be pickled, or read back from this object.
#[pyclass(frozen, module = "minutia")]
pub struct Key(pub registry::Key);

#[pymethods]
impl Key {
    #[new]
    fn new(data: Bytes) -> Result<Self> {
        let refusal = |_| {
            invalid(format!(
                "a key has {} bytes, not {}",
                registry::Key::BYTES,
                data.0.len()
            ))
        };
        Ok(Self(registry::Key::new(
            (*data.0).try_into().map_err(refusal)?,
        )))
    }

    /// Makes a random key, and writes it to a new file that only its owner can read.
    #[staticmethod]
    fn create(py: Python, path: PathBuf) -> Result<Self> {
        released(py, || Ok(Self(registry::Key::create(path)?)))
    }

    /// Reads a file of 32 bytes: as they are, in hexadecimal or in base64.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> Result<Self> {
        released(py, || Ok(Self(registry::Key::open(path)?)))
    }

    fn __repr__(&self) -> &'static str {
        "<minutia.Key>"
    }
}
