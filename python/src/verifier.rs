//! `minutia.Verifier`.

use std::sync::Arc;

use minutia::Minutia;
use minutia::image::Ridges;
use minutia::verify::{
    self, ConvVerifier, FusedVerifier, GaborVerifier, Kept, VerifyOptions, WedgeVerifier,
};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arguments::{Bytes, choose};
use crate::errors::Result;
use crate::minutiae::{from_array, to_array};
use crate::options::{Keywords, open_options};
use crate::results::{Object, pickled};
use crate::running::released;
use crate::source;

type Model = fn() -> Vec<u8>;

const MODELS: [(&str, Model); 4] = [
    ("conv", || ConvVerifier::embedded().to_bytes()),
    ("wedge", || WedgeVerifier::embedded().to_bytes()),
    ("gabor", || GaborVerifier::embedded().to_bytes()),
    ("fused", || FusedVerifier::embedded().to_bytes()),
];

/// Judges the candidate minutiae of any extractor by the grey values around them.
///
/// `model` is `"conv"`, which also corrects them, or one of the published `"wedge"`, `"gabor"` and
/// `"fused"`.
#[pyclass(frozen, module = "minutia")]
pub struct Verifier {
    pub inner: Arc<dyn verify::Verifier>,
    bytes: Vec<u8>,
}

impl Verifier {
    fn read(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self {
            inner: verify::verifier_from_bytes(&bytes)?.into(),
            bytes,
        })
    }

    pub fn kept(
        &self,
        image: &minutia::Image,
        candidates: &[Minutia],
        options: &VerifyOptions,
    ) -> Result<Vec<Kept>> {
        Ok(self
            .inner
            .verify_with(&Ridges::new(image), candidates, options)?)
    }
}

#[pymethods]
impl Verifier {
    #[new]
    #[pyo3(signature = (model="conv"))]
    pub fn new(model: &str) -> Result<Self> {
        Self::read(choose("model", model, &MODELS)?())
    }

    /// Reads a model of any of the four kinds, such as one that `minutia train` wrote.
    #[classmethod]
    fn from_bytes(_class: &Bound<PyType>, data: Bytes) -> Result<Self> {
        Self::read(data.0.to_vec())
    }

    /// The least probability worth keeping for a matcher.
    #[getter]
    fn threshold(&self) -> f32 {
        self.inner.threshold()
    }

    /// The candidates that stay, in their order, each with its probability as its quality.
    ///
    /// `threshold` is the least probability; by default the verifier selects for a matcher. A poor
    /// print keeps its `keep_at_least` (10) best. Without `correct`, nothing is moved. With
    /// `check_fit`, another image's candidates are an error. `return_index` also gives their places.
    #[pyo3(signature = (image, candidates, *, threshold=None, keep_at_least=None, correct=true, check_fit=true, return_index=false, **options))]
    fn verify<'py>(
        &self,
        image: &Object<'py>,
        candidates: &Object,
        threshold: Option<f32>,
        keep_at_least: Option<usize>,
        correct: bool,
        check_fit: bool,
        return_index: bool,
        options: Option<&Keywords>,
    ) -> Result<Object<'py>> {
        let (py, candidates) = (image.py(), from_array(candidates)?);
        let image = source::image(image, &open_options(options)?)?;
        let keep_at_least = keep_at_least.unwrap_or(VerifyOptions::default().keep_at_least);
        let options = VerifyOptions {
            threshold,
            keep_at_least,
            correct,
            check_fit,
        };
        let kept = released(py, || self.kept(&image, &candidates, &options))?;
        let minutiae = to_array(py, &Vec::from_iter(kept.iter().map(|kept| kept.minutia)));
        if !return_index {
            return Ok(minutiae.into_any());
        }
        let index = PyArray1::from_iter(py, kept.iter().map(|kept| kept.index.cast_signed()));
        Ok((minutiae, index).into_bound_py_any(py)?)
    }

    /// Each candidate's probability of being genuine.
    #[pyo3(signature = (image, candidates, **options))]
    fn probabilities<'py>(
        &self,
        image: &Object<'py>,
        candidates: &Object,
        options: Option<&Keywords>,
    ) -> Result<Bound<'py, PyArray1<f32>>> {
        let (py, candidates) = (image.py(), from_array(candidates)?);
        let image = source::image(image, &open_options(options)?)?;
        Ok(PyArray1::from_vec(
            py,
            released(py, || Ok(self.inner.probabilities(&image, &candidates)?))?,
        ))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        pickled(this, &this.get().bytes)
    }

    fn __repr__(&self) -> String {
        format!("<minutia.Verifier threshold={}>", self.threshold())
    }
}
