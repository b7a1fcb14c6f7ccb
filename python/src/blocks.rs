//! What `minutia.distributed` needs beside galleries and short lists.

use minutia::Engine;
use minutia::gallery::{self, DedupeOptions};
use minutia::matching::Basis;
use pyo3::prelude::*;

use crate::arguments::Bytes;
use crate::errors::Result;
use crate::gallery::Gallery;
use crate::options::dedupe_options;
use crate::results::{self, Object};
use crate::running::released;

/// A block against itself, and against the later blocks that it has met so far.
#[pyclass(frozen, module = "minutia._native")]
pub struct DedupeRow(gallery::DedupeRow);

#[pymethods]
impl DedupeRow {
    /// `block` against itself, where the later blocks hold `later` of the `population`.
    #[new]
    #[pyo3(signature = (block, *, later, population, fpir, min_score, threads))]
    fn new(
        py: Python,
        block: &Gallery,
        later: u64,
        population: u64,
        fpir: Option<f64>,
        min_score: Option<f32>,
        threads: isize,
    ) -> Result<Self> {
        let options = DedupeOptions {
            population: Some(population),
            ..dedupe_options(fpir, min_score, threads)?
        };
        block.0.read(py, |block| {
            Ok(Self(gallery::DedupeRow::begin(block, later, &options)?))
        })
    }

    /// The row after its own `block` has also met `other`.
    #[pyo3(signature = (block, other, *, threads))]
    fn after(&self, py: Python, block: &Gallery, other: &Gallery, threads: isize) -> Result<Self> {
        let options = dedupe_options(None, None, threads)?;
        block.0.read(py, |block| {
            other
                .0
                .reading(|other| Ok(Self(self.0.after(block, other, &options)?)))
        })
    }

    /// How many templates of later blocks it has yet to meet.
    #[getter]
    fn remaining(&self) -> u64 {
        self.0.remaining()
    }

    /// The matching pairs of a finished row.
    fn pairs<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        Ok(results::pairs(py, self.0.pairs()?)?)
    }

    /// Reads what `to_bytes` wrote.
    #[staticmethod]
    fn from_bytes(py: Python, data: Bytes) -> Result<Self> {
        released(py, || Ok(Self(gallery::DedupeRow::from_bytes(&data.0)?)))
    }

    /// The row in the library's versioned, checksummed format.
    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }
}

/// Names the models that make and compare templates.
#[pyfunction]
pub fn models_id() -> String {
    let models = Engine::embedded().models();
    // A score model holds the id of its descriptors.
    let [geometry, texture] =
        [Basis::Minutiae, Basis::Texture].map(|basis| models.scores(basis).id());
    let ids = [
        models.finder().id(),
        models.verifier().id(),
        geometry,
        texture,
    ];
    ids.map(|id| format!("{id:08x}")).join("-")
}
