//! An extractor and a matcher that are written in Python.

use std::cell::RefCell;
use std::sync::Arc;

use minutia::extract::Extractor;
use minutia::matching::{Matcher, Similarity};
use minutia::{Angle, Error, Minutia};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{Raised, Result};
use crate::handles::Image;
use crate::minutiae::{from_array, to_array};
use crate::running::{released, stop};

pyo3::import_exception!(minutia.errors, BadCaptureError);
pyo3::import_exception!(minutia.errors, ExtractionFailedError);

thread_local! {
    /// The exception by which a callback last gave up on a print. The library hears only of an
    /// error that it can go on from; if it cannot, the caller gets the exception itself.
    static GAVE_UP: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// It is shared with the `Pipeline`, which shows it to the garbage collector.
#[derive(Clone)]
pub struct Callback(pub Arc<Py<PyAny>>);

impl Callback {
    /// An exception that gives up on one print becomes `error`, and any other stops the library.
    fn run<T>(
        call: impl FnOnce(Python) -> Result<T>,
        error: fn(String) -> Error,
    ) -> minutia::Result<T> {
        Python::attach(|py| match call(py).map_err(PyErr::from) {
            Ok(value) => Ok(Ok(value)),
            Err(raised)
                if raised.is_instance_of::<BadCaptureError>(py)
                    || raised.is_instance_of::<ExtractionFailedError>(py) =>
            {
                let reason = raised.value(py).to_string();
                GAVE_UP.replace(Some(raised));
                Ok(Err(error(reason)))
            }
            Err(raised) => Err(raised),
        })
        .unwrap_or_else(|raised| stop(raised))
    }
}

impl Extractor for Callback {
    type Features = Vec<Minutia>;

    fn extract(&self, image: &minutia::Image) -> minutia::Result<Vec<Minutia>> {
        let call = |py: Python| from_array(&self.0.bind(py).call1((Image::from(image.clone()),))?);
        Self::run(call, Error::ExtractionFailed)
    }
}

impl Matcher<Vec<Minutia>> for Callback {
    fn similarity(
        &self,
        probe: &Vec<Minutia>,
        reference: &Vec<Minutia>,
    ) -> minutia::Result<Similarity> {
        let call = |py: Python| {
            let found = self
                .0
                .bind(py)
                .call1((to_array(py, probe), to_array(py, reference)))?;
            let (score, degrees): (f32, Option<f32>) = match found.is_instance_of::<PyTuple>() {
                true => found.extract()?,
                false => (found.extract()?, None),
            };
            Ok(Similarity {
                score,
                rotation: degrees.map(Angle::from_degrees),
            })
        };
        Self::run(call, |_| Error::NoFinger)
    }
}

/// [`released`], for work that may call an extractor or a matcher.
pub fn with_callbacks<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    forget_giving_up();
    match (released(py, work), GAVE_UP.take()) {
        (Err(Raised::Library(Error::ExtractionFailed(_) | Error::NoFinger)), Some(raised)) => {
            Err(raised.into())
        }
        (outcome, _) => outcome,
    }
}

/// The exception's traceback holds the callback's image.
pub fn forget_giving_up() {
    GAVE_UP.take();
}
