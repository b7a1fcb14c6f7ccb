//! `minutia.evaluate.ErrorRates`.

use minutia::evaluate::{self, OperatingPoint, plot};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::vector;
use crate::errors::Result;
use crate::results::{Object, make};
use crate::running::released;

/// The trade-off between false matches and false non-matches, from any system's `genuine` and
/// `impostor` scores. Higher is more alike, and a score at the threshold matches.
#[pyclass(frozen, module = "minutia.evaluate")]
pub struct ErrorRates {
    pub inner: evaluate::ErrorRates,
    /// The genuine and the impostor scores, to pickle it.
    pub scores: [Vec<f32>; 2],
}

#[pymethods]
impl ErrorRates {
    #[new]
    fn new(genuine: &Object, impostor: &Object) -> Result<Self> {
        let scores = [vector(genuine)?, vector(impostor)?];
        let sides = scores.iter().zip([true, false]);
        let labelled =
            sides.flat_map(|(side, is_genuine)| side.iter().map(move |&score| (score, is_genuine)));
        Ok(Self {
            inner: released(genuine.py(), || Ok(evaluate::ErrorRates::new(labelled)?))?,
            scores,
        })
    }

    /// The rate at which FMR and FNMR cross.
    #[getter]
    fn eer(&self) -> f64 {
        self.inner.eer()
    }

    /// The area under the ROC curve.
    #[getter]
    fn auc(&self) -> f64 {
        self.inner.auc()
    }

    /// The lowest threshold whose FMR is at most `fmr`, and its rates. See `resolves`.
    fn at_fmr<'py>(&self, py: Python<'py>, fmr: f64) -> PyResult<Object<'py>> {
        operating_point(py, self.inner.at_fmr(fmr))
    }

    /// The rates when scores of `threshold` or more match.
    fn at_threshold<'py>(&self, py: Python<'py>, threshold: f32) -> PyResult<Object<'py>> {
        operating_point(py, self.inner.at_threshold(threshold))
    }

    /// Whether there are enough impostor scores for one of them to match at `fmr`.
    fn resolves(&self, fmr: f64) -> bool {
        self.inner.resolves(fmr)
    }

    /// The arrays of thresholds, FMR and FNMR: a point for each distinct score, and one above all.
    fn curve<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let column = |of: fn(&OperatingPoint) -> f64| {
            PyArray1::from_iter(py, self.inner.curve().iter().map(of))
        };
        (
            column(|p| p.threshold.into()),
            column(|p| p.fmr),
            column(|p| p.fnmr),
        )
            .into_pyobject(py)
    }

    fn _repr_svg_(&self) -> Result<String> {
        Ok(plot::det(&[(
            &format!("EER {:.2}%", 100.0 * self.eer()),
            &self.inner,
        )])?)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.scores
                .iter()
                .map(|side| PyArray1::from_slice(py, side)),
        )
    }

    fn __repr__(&self) -> String {
        let (genuine, impostor) = (self.inner.genuine(), self.inner.impostor());
        format!(
            "<minutia.evaluate.ErrorRates eer={:.4} of {genuine} genuine and {impostor} impostor scores>",
            self.eer()
        )
    }
}

fn operating_point(py: Python<'_>, point: OperatingPoint) -> PyResult<Object<'_>> {
    make(
        py,
        "OperatingPoint",
        (point.threshold, point.fmr, point.fnmr),
    )
}
