//! `minutia.ShortList`.

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arguments::Bytes;
use crate::errors::Result;
use crate::results::{self, Object, pickled};

/// What `Gallery.search_part` gives: ids and scores, and no fingerprint.
///
/// The parts' lists, merged in any order, give the very hits of one gallery that holds everything.
#[pyclass(frozen, module = "minutia")]
pub struct ShortList(pub minutia::gallery::ShortList);

#[pymethods]
impl ShortList {
    /// The list of both parts. They must be for one probe and the same options, and share no id.
    fn merged(&self, other: &Self) -> Result<Self> {
        let mut list = self.0.clone();
        list.merge(&other.0)?;
        Ok(Self(list))
    }

    /// The answer of the parts so far, the best first.
    pub fn hits<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        results::hits(py, self.0.hits())
    }

    /// The number of templates in the parts so far.
    #[getter]
    fn searched(&self) -> u64 {
        self.0.searched()
    }

    /// Reads what `to_bytes` wrote.
    #[classmethod]
    fn from_bytes(_class: &Bound<PyType>, data: Bytes) -> Result<Self> {
        Ok(Self(minutia::gallery::ShortList::from_bytes(&data.0)?))
    }

    /// The list in the library's versioned, checksummed format.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        pickled(this, &this.get().to_bytes())
    }

    fn __repr__(&self) -> String {
        format!("<minutia.ShortList from {} templates>", self.searched())
    }
}
