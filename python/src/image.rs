//! The methods of `minutia.Image`.

use minutia::Angle;
use minutia::files::OpenOptions;
use numpy::{PyArray2, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::comparison::Comparison;
use crate::errors::{Result, invalid};
use crate::handles::{Image, Template};
use crate::options::{Keywords, open_options};
use crate::results::{self, Object, each, make};
use crate::running::released;
use crate::source;

impl From<minutia::Image> for Image {
    fn from(image: minutia::Image) -> Self {
        Self(image.into())
    }
}

#[pymethods]
impl Image {
    #[new]
    #[pyo3(signature = (source, **options))]
    fn new(source: &Object, options: Option<&Keywords>) -> Result<Self> {
        Ok(Self(source::image(source, &open_options(options)?)?))
    }

    /// Pixels in a row.
    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// Pixels per inch.
    #[getter]
    fn dpi(&self) -> f32 {
        self.0.dpi()
    }

    /// A copy of the pixels, indexed `[y, x]`.
    #[getter]
    fn pixels<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u8>> {
        self.0.view().to_pyarray(py)
    }

    /// Every finger in the image, from left to right, with what is wrong with it.
    ///
    /// An image with no finger to go by raises a `BadCaptureError` that says why.
    fn fingers<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let fingers = released(py, || Ok(self.0.fingers()?))?;
        Ok(each(fingers, |finger| {
            let bounds = finger.bounds;
            let bounds = make(
                py,
                "Bounds",
                (bounds.x, bounds.y, bounds.width, bounds.height),
            )?;
            let (faults, template) = (
                results::faults(py, &finger.faults)?,
                finger.template.map(Template),
            );
            make(
                py,
                "FoundFinger",
                (bounds, finger.quality, faults, template),
            )
        })?)
    }

    /// Compares its one finger with that of `other`, which is anything that `Image` takes.
    ///
    /// Whole prints score as their templates do. If one has up to 192 by 192 pixels at 500 dpi, the
    /// ridges are compared too, and it needs no minutiae.
    #[pyo3(signature = (other, **options))]
    fn compare(&self, other: &Object, options: Option<&Keywords>) -> Result<Comparison> {
        let (py, other) = (other.py(), source::image(other, &open_options(options)?)?);
        released(py, || Ok(self.0.compare(&other)?.into()))
    }

    /// The `width` by `height` pixels whose top left is (`x`, `y`).
    fn cropped(&self, x: usize, y: usize, width: usize, height: usize) -> Result<Self> {
        Ok(self.0.cropped(x, y, width, height)?.into())
    }

    /// Turned counter-clockwise, on a canvas that holds all of it. Quarter turns lose nothing.
    fn rotated(&self, py: Python, degrees: f32) -> Result<Self> {
        released(py, || {
            Ok(self.0.rotated(Angle::from_degrees(degrees))?.into())
        })
    }

    /// The same print, resampled to `dpi`.
    fn rescaled(&self, py: Python, dpi: f32) -> Result<Self> {
        released(py, || Ok(self.0.rescaled(dpi)?.into()))
    }

    /// With even contrast and enhanced ridges.
    fn enhanced(&self, py: Python) -> Self {
        py.detach(|| self.0.enhanced().into())
    }

    /// A PNG file that states the resolution.
    fn to_png(&self, py: Python) -> Result<Vec<u8>> {
        released(py, || Ok(self.0.to_png()?))
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        self.to_png(py)
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Object<'py>>,
        copy: Option<bool>,
    ) -> Result<Object<'py>> {
        if copy == Some(false) {
            return Err(invalid("an image's pixels are always copied"));
        }
        Ok(py
            .import("numpy")?
            .call_method1("asarray", (self.pixels(py), dtype))?)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (options, keywords) = (OpenOptions::of_image(&self.0), PyDict::new(py));
        keywords.set_item("dpi", options.dpi)?;
        keywords.set_item("pin_dpi", options.is_dpi_pinned)?;
        keywords.set_item("min_contrast", options.min_contrast)?;
        ((self.pixels(py),), keywords).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!(
            "<minutia.Image {}x{}, {} dpi>",
            self.width(),
            self.height(),
            self.dpi()
        )
    }
}
