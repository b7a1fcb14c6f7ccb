//! `minutia.EnrolledFinger`.

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arguments::Bytes;
use crate::errors::Result;
use crate::options::{Keywords, open_options};
use crate::results::{Object, make, pickled};
use crate::shared::Shared;
use crate::source;

/// One finger, stitched from the touches of a small sensor. It holds pictures of the ridges.
///
/// A touch is anything that `Image` takes, from about 64 by 64 pixels up to a whole print.
#[pyclass(frozen, module = "minutia")]
pub struct EnrolledFinger(pub Shared<minutia::EnrolledFinger>);

impl From<minutia::EnrolledFinger> for EnrolledFinger {
    fn from(finger: minutia::EnrolledFinger) -> Self {
        Self(Shared::new(finger))
    }
}

#[pymethods]
impl EnrolledFinger {
    #[new]
    fn new() -> Self {
        minutia::EnrolledFinger::new().into()
    }

    /// Adds a touch. An unusable one changes nothing, and raises a `BadCaptureError`.
    #[pyo3(signature = (touch, **options))]
    fn add<'py>(&self, touch: &Object<'py>, options: Option<&Keywords>) -> Result<Object<'py>> {
        let (py, touch) = (touch.py(), source::image(touch, &open_options(options)?)?);
        let added = self.0.write(py, |finger| Ok(finger.add(&touch)?))?;
        let fields = (
            added.new_share,
            added.is_too_alike,
            added.is_stitched,
            added.completeness,
        );
        Ok(make(py, "Addition", fields)?)
    }

    /// Compares a touch, at any rotation, with the finger as a whole.
    ///
    /// With `learn`, the finger keeps the new skin of a touch that scores 60 or more; store it again
    /// when the result `is_learnt`.
    #[pyo3(signature = (touch, *, learn=false, **options))]
    fn compare<'py>(
        &self,
        touch: &Object<'py>,
        learn: bool,
        options: Option<&Keywords>,
    ) -> Result<Object<'py>> {
        let (py, touch) = (touch.py(), source::image(touch, &open_options(options)?)?);
        let compared = match learn {
            true => self
                .0
                .write(py, |finger| Ok(finger.compare_and_learn(&touch)?))?,
            false => self.0.read(py, |finger| Ok(finger.compare(&touch)?))?,
        };
        Ok(make(
            py,
            "TouchComparison",
            (compared.score, compared.overlap, compared.is_learnt),
        )?)
    }

    /// From 0 to 1: how much skin it holds, of the square centimetre that most touches fall on.
    #[getter]
    fn completeness(&self, py: Python) -> Result<f32> {
        self.0.read(py, |finger| Ok(finger.completeness()))
    }

    /// How many touches it holds.
    #[getter]
    fn touches(&self, py: Python) -> Result<usize> {
        self.0.read(py, |finger| Ok(finger.touches()))
    }

    /// Reads what `to_bytes` wrote.
    #[classmethod]
    fn from_bytes(_class: &Bound<PyType>, data: Bytes) -> Result<Self> {
        Ok(minutia::EnrolledFinger::from_bytes(&data.0)?.into())
    }

    /// The finger in the library's versioned, checksummed format. Protect it as you would the images.
    fn to_bytes(&self, py: Python) -> Result<Vec<u8>> {
        self.0.read(py, |finger| Ok(finger.to_bytes()))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<Bound<'py, PyTuple>> {
        Ok(pickled(this, &this.get().to_bytes(this.py())?)?)
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        Ok(format!(
            "<minutia.EnrolledFinger of {} touches>",
            self.touches(py)?
        ))
    }
}
