//! `minutia.Comparison`. It is the one result that is made here and not in Python, for speed.

use minutia::matching::Basis;
use minutia::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::extract_all;
use crate::errors::Result;
use crate::results::Object;

/// How well two prints match. The motion and the pairs mean something only for a match.
#[pyclass(frozen, eq, module = "minutia")]
#[derive(PartialEq)]
pub struct Comparison {
    /// -10 log10 of the rate at which different fingers score as high: 40 is 1 in 10,000.
    #[pyo3(get)]
    score: f32,
    /// The counter-clockwise degrees that bring the first print onto the second, from -180 to 180.
    #[pyo3(get)]
    rotation: f32,
    /// The second print's pixels for each of the first's.
    #[pyo3(get)]
    scale: f32,
    /// Where the first print's origin lies in the second.
    #[pyo3(get)]
    shift: (f32, f32),
    pairs: Vec<(usize, usize)>,
    /// Whether the ridges were compared, and not the minutiae alone.
    #[pyo3(get)]
    by_texture: bool,
}

impl From<minutia::Comparison> for Comparison {
    fn from(comparison: minutia::Comparison) -> Self {
        Self {
            score: comparison.score,
            rotation: comparison.rotation.signed_degrees(),
            scale: comparison.scale,
            shift: comparison.shift,
            pairs: comparison.pairs,
            by_texture: comparison.basis == Basis::Texture,
        }
    }
}

#[pymethods]
impl Comparison {
    #[new]
    fn new(
        score: f32,
        rotation: f32,
        scale: f32,
        shift: (f32, f32),
        pairs: &Object,
        by_texture: bool,
    ) -> Result<Self> {
        let pairs = extract_all(pairs)?;
        Ok(Self {
            score,
            rotation,
            scale,
            shift,
            pairs,
            by_texture,
        })
    }

    /// Whether the prints match, if different fingers may do so at `false_match_rate`, such as 1e-4.
    fn is_match(&self, false_match_rate: f64) -> bool {
        self.score >= score_for_rate(false_match_rate)
    }

    /// A row for each two minutiae that were taken for the same: their indices in either template.
    #[getter]
    fn pairs<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<isize>> {
        let rows = self
            .pairs
            .iter()
            .map(|&(a, b)| [a, b].map(usize::cast_signed));
        Array2::from(Vec::from_iter(rows)).into_pyarray(py)
    }

    fn __bool__(this: &Bound<Self>) -> PyResult<bool> {
        let results = this.py().import("minutia.results")?;
        results
            .getattr("Scored")?
            .call_method1("__bool__", (this,))?
            .extract()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (
            self.score,
            self.rotation,
            self.scale,
            self.shift,
            &self.pairs,
            self.by_texture,
        )
            .into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!(
            "<minutia.Comparison score={:.1} rotation={:.0}>",
            self.score, self.rotation
        )
    }
}

/// The score that different fingers reach at `false_match_rate`: 40 for 1e-4.
///
/// No score reaches that of a rate outside 0 to 1, so a threshold that is passed by mistake matches
/// nothing.
#[pyfunction]
pub fn score_for_rate(false_match_rate: f64) -> f32 {
    minutia::matching::score_for_rate(false_match_rate)
}
