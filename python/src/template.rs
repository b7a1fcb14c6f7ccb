//! The methods of `minutia.Template`.

use std::hash::{DefaultHasher, Hash, Hasher};

use minutia::Engine;
use minutia::files::OpenOptions;
use minutia::image::STANDARD_DPI;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arguments::Bytes;
use crate::comparison::Comparison;
use crate::errors::Result;
use crate::handles::Template;
use crate::minutiae::{MinutiaArray, from_array, to_array};
use crate::options::{Keywords, open_options};
use crate::results::{Object, pickled};
use crate::running::released;
use crate::source;

#[pymethods]
impl Template {
    /// Of the first print in a file of any kind: an image, minutiae, a record or a stored template.
    ///
    /// `file` is a path, the file's bytes, or an open binary file. `options` are those of
    /// `minutia.typing.OpenOptions`. For every finger, see `minutia.formats.read_fingers`.
    #[staticmethod]
    #[pyo3(signature = (file, **options))]
    fn from_file(file: &Object, options: Option<&Keywords>) -> Result<Self> {
        Ok(Self(source::template(file, &open_options(options)?)?))
    }

    /// Of the one finger in `image`, which is anything that `Image` takes.
    ///
    /// An image that cannot give a template raises a `BadCaptureError` that says why.
    #[staticmethod]
    #[pyo3(signature = (image, **options))]
    fn from_image(image: &Object, options: Option<&Keywords>) -> Result<Self> {
        let (py, image) = (image.py(), source::image(image, &open_options(options)?)?);
        released(py, || Ok(Self(minutia::Template::from_image(&image)?)))
    }

    /// Of another extractor's minutiae: rows of x, y, degrees, and perhaps quality and kind.
    ///
    /// With their `image`, the template describes the ridges too, and matches far better. Without
    /// it, the resolution is `dpi`, or else 500.
    #[staticmethod]
    #[pyo3(signature = (minutiae, *, image=None, dpi=None))]
    fn from_minutiae(minutiae: &Object, image: Option<&Object>, dpi: Option<f32>) -> Result<Self> {
        let (py, minutiae) = (minutiae.py(), from_array(minutiae)?);
        let options = OpenOptions {
            dpi,
            ..OpenOptions::default()
        };
        let image = image
            .map(|image| source::image(image, &options))
            .transpose()?;
        released(py, || {
            Ok(Self(match image {
                Some(image) => minutia::Template::from_minutiae_and_image(&minutiae, &image)?,
                None => minutia::Template::from_minutiae(&minutiae, dpi.unwrap_or(STANDARD_DPI))?,
            }))
        })
    }

    /// Reads what `to_bytes` wrote, in this version of the library or an earlier one.
    #[classmethod]
    fn from_bytes(_class: &Bound<PyType>, data: Bytes) -> Result<Self> {
        Ok(Self(minutia::Template::from_bytes(&data.0)?))
    }

    /// The template in the library's versioned, checksummed format. It is not encrypted.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Compares two prints. Swapping them gives the same score.
    // This and `score` keep the GIL: beside a busy thread, getting it back takes a thousand comparisons' time.
    fn compare(&self, other: &Self) -> Comparison {
        Engine::embedded().compare(&self.0, &other.0).into()
    }

    /// The score of `compare` alone, which is quicker.
    fn score(&self, other: &Self) -> f32 {
        Engine::embedded().score(&self.0, &other.0)
    }

    /// A row for each minutia: x, y, degrees, quality, and kind (0 unknown, 1 ending, 2 bifurcation).
    #[getter]
    fn minutiae<'py>(&self, py: Python<'py>) -> MinutiaArray<'py> {
        to_array(py, self.0.minutiae())
    }

    /// The resolution of the pixels that the minutiae are in.
    #[getter]
    fn dpi(&self) -> f32 {
        self.0.dpi()
    }

    /// From 0 to 1: the higher, the less often the template fails to match its own finger.
    #[getter]
    fn quality(&self) -> f32 {
        self.0.quality()
    }

    /// Whether it describes the ridges around its minutiae.
    #[getter]
    fn has_texture(&self) -> bool {
        self.0.texture_model().is_some()
    }

    /// The same minutiae alone.
    fn without_texture(&self) -> Self {
        Self(self.0.without_texture())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.to_bytes().hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        pickled(this, &this.get().to_bytes())
    }

    fn __repr__(&self) -> String {
        let texture = if self.has_texture() {
            "with"
        } else {
            "without"
        };
        format!(
            "<minutia.Template of {} minutiae, {texture} texture>",
            self.0.minutiae().len()
        )
    }
}
