//! The plain values of `minutia.results`.

use minutia::capture::Fault;
use minutia::evaluate::{Estimate, Failure};
use minutia::gallery::{Hit, Pair};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyTuple};

pub type Object<'py> = Bound<'py, PyAny>;

/// An instance of `class`, with its fields in their order.
pub fn make<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("minutia.results")?.getattr(class)?.call1(fields)
}

/// What `convert` makes of each of `items`.
pub fn each<'py, T>(
    items: impl IntoIterator<Item = T>,
    convert: impl FnMut(T) -> PyResult<Object<'py>>,
) -> PyResult<Vec<Object<'py>>> {
    items.into_iter().map(convert).collect()
}

pub fn fault(py: Python<'_>, fault: Fault) -> PyResult<Object<'_>> {
    make(py, "Fault", (fault.to_string(), fault.advice()))
}

pub fn faults<'py>(py: Python<'py>, faults: &[Fault]) -> PyResult<Vec<Object<'py>>> {
    each(faults, |&one| fault(py, one))
}

pub fn hits(py: Python<'_>, hits: Vec<Hit>) -> PyResult<Vec<Object<'_>>> {
    each(hits, |hit| make(py, "Hit", (hit.id, hit.score)))
}

pub fn pairs<'py, Id: IntoPyObject<'py>>(
    py: Python<'py>,
    pairs: Vec<Pair<Id>>,
) -> PyResult<Vec<Object<'py>>> {
    each(
        pairs,
        |Pair {
             ids: [a, b], score, ..
         }| make(py, "Pair", (a, b, score)),
    )
}

pub fn estimate(py: Python<'_>, estimate: Estimate) -> PyResult<Object<'_>> {
    make(
        py,
        "Estimate",
        (estimate.value, estimate.low, estimate.high),
    )
}

pub fn failures<'py>(py: Python<'py>, failures: &[Failure]) -> PyResult<Bound<'py, PyDict>> {
    let reasons = failures
        .iter()
        .map(|failure| (&failure.name, &failure.reason));
    reasons.into_py_dict(py)
}

pub fn plot(py: Python<'_>, svg: String) -> PyResult<Object<'_>> {
    make(py, "Picture", (svg,))
}

/// What `__reduce__` gives for an object whose class has `from_bytes`.
pub fn pickled<'py>(object: &Object<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyTuple>> {
    let py = object.py();
    let from_bytes = object.get_type().getattr("from_bytes")?;
    (from_bytes, (PyBytes::new(py, bytes),)).into_pyobject(py)
}
