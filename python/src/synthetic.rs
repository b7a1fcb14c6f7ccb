//! Generated prints.

use minutia::synthetic::Finger;
use pyo3::prelude::*;

use crate::handles::Image;
use crate::minutiae::{MinutiaArray, to_array};

/// A generated print of 320 by 400 pixels. The same `finger` gives prints that match.
#[pyfunction]
#[pyo3(signature = (finger, impression=0))]
pub fn synthetic_image(py: Python, finger: u64, impression: u64) -> Image {
    py.detach(|| Finger::new(finger).print(impression).image.into())
}

/// The true minutiae of that print.
#[pyfunction]
#[pyo3(signature = (finger, impression=0))]
pub fn synthetic_minutiae(py: Python<'_>, finger: u64, impression: u64) -> MinutiaArray<'_> {
    to_array(
        py,
        &py.detach(|| Finger::new(finger).print(impression).minutiae),
    )
}
