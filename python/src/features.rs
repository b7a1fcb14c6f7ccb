//! The papers' features, on arrays.

use minutia::features::{self, GaborOptions, GaborScale, RELATIVE_PHASES, Selection};
use minutia::image::{Grid, Ridges};
use minutia::{Error, Kind};
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arguments::extract_all;
use crate::arrays::{Floats, Rows, numbers, shaped, values};
use crate::errors::{Result, invalid};
use crate::learn::labelled;
use crate::minutiae::{from_array, kind};
use crate::options::{Keywords, open_options};
use crate::results::Object;
use crate::running::released;
use crate::source;

pub const WEDGE_PATCH: [usize; 2] = [features::WedgeFilters::SIDE; 2];
pub const GABOR_PATCH: [usize; 2] = [features::GaborExpansion::SIDE; 2];
/// With the most minutiae, the patches then take 650 MB.
const MAX_PATCH_SIDE: usize = 128;

/// The normalised ridges around each minutia, which points east in its patch of `side` by `side`.
///
/// Samples lie `spacing` pixels apart at 500 dpi. `WedgeFilters` take `side=24` and `enhanced=True`,
/// and `GaborExpansion` the defaults.
#[pyfunction]
#[pyo3(signature = (image, minutiae, *, side=32, spacing=1.25, enhanced=false, **options))]
pub fn patches<'py>(
    image: &Object<'py>,
    minutiae: &Object,
    side: usize,
    spacing: f32,
    enhanced: bool,
    options: Option<&Keywords>,
) -> Result<Floats<'py>> {
    if !((1..=MAX_PATCH_SIDE).contains(&side) && spacing > 0.0 && spacing.is_finite()) {
        return Err(invalid(format!(
            "a patch needs a side of 1 to {MAX_PATCH_SIDE}, and a positive spacing"
        )));
    }
    let (py, minutiae) = (image.py(), from_array(minutiae)?);
    let image = source::image(image, &open_options(options)?)?;
    let samples = released(py, || {
        let (ridges, grid) = (Ridges::new(&image), Grid::square(side, spacing));
        ridges.check_candidates(&minutiae)?;
        let ridges = if enhanced { ridges.enhanced() } else { ridges };
        Ok(Vec::from_iter(
            minutiae
                .iter()
                .flat_map(|minutia| ridges.patch(&grid, minutia)),
        ))
    })?;
    shaped(py, samples, &[minutiae.len(), side, side])
}

/// Patches of 32 by 32 with each bifurcation's negated, so that it looks like an ending's.
///
/// `kinds` is the last column of their minutiae. An unknown kind is taken from the patch.
#[pyfunction]
#[pyo3(signature = (patches, kinds=None))]
pub fn as_endings<'py>(patches: &Object<'py>, kinds: Option<&Object>) -> Result<Floats<'py>> {
    let rows = Rows::of(patches, &GABOR_PATCH)?;
    let codes = kinds
        .map(|kinds| values::<f64>(&numbers(kinds)?))
        .transpose()?;
    if codes
        .as_ref()
        .is_some_and(|codes| codes.len() != rows.values.nrows())
    {
        return Err(invalid("there must be a kind for each patch"));
    }
    let mut endings = Vec::new();
    for (index, patch) in rows.values.rows().into_iter().enumerate() {
        let kind = codes
            .as_ref()
            .map_or(Ok(Kind::Unknown), |codes| kind(codes[index]));
        let mut patch = patch.to_vec();
        features::make_ending(
            &mut patch,
            kind.map_err(|reason| Error::InvalidMinutia { index, reason })?,
        )?;
        endings.extend(patch);
    }
    rows.stacked(patches.py(), endings, &GABOR_PATCH)
}

/// Steerable wedge filters of `order` (18) harmonics. More make a narrower wedge.
#[pyclass(frozen, module = "minutia.features")]
pub struct WedgeFilters(pub features::WedgeFilters);

#[pymethods]
impl WedgeFilters {
    #[new]
    #[pyo3(signature = (order=None))]
    fn new(order: Option<usize>) -> Result<Self> {
        Ok(Self(
            order
                .map(features::WedgeFilters::new)
                .transpose()?
                .unwrap_or_default(),
        ))
    }

    /// The number of harmonics.
    #[getter]
    fn order(&self) -> usize {
        self.0.order()
    }

    /// The orientation energy of each patch of 24 by 24, in 180 directions 2 degrees apart from east.
    fn energies<'py>(&self, patches: &Object<'py>) -> Result<Floats<'py>> {
        let (py, rows) = (patches.py(), Rows::of(patches, &WEDGE_PATCH)?);
        let energies = released(py, || Ok(self.0.energies(rows.values.view())?))?;
        rows.stacked(py, energies, &[features::WedgeFilters::DIRECTIONS])
    }

    fn __getnewargs__(&self) -> (usize,) {
        (self.order(),)
    }

    fn __repr__(&self) -> String {
        format!("minutia.features.WedgeFilters(order={})", self.order())
    }
}

/// The expansion of a patch of 32 by 32 in Gabor functions: by default the paper's 272.
///
/// Each of `scales` is the number of centres along a side, the period and the envelope's deviation.
/// The outer centres lie `spread` samples from the middle, and `ridge` regularises.
#[pyclass(frozen, module = "minutia.features")]
pub struct GaborExpansion {
    pub inner: features::GaborExpansion,
    options: GaborOptions,
}

#[pymethods]
impl GaborExpansion {
    #[new]
    #[pyo3(signature = (*, scales=None, orientations=None, spread=None, ridge=None))]
    fn new(
        py: Python,
        scales: Option<&Object>,
        orientations: Option<usize>,
        spread: Option<f32>,
        ridge: Option<f32>,
    ) -> Result<Self> {
        let (default, scales) = (
            GaborOptions::default(),
            scales.map(extract_all).transpose()?,
        );
        let scale = |(centres, period, sigma)| GaborScale {
            centres,
            period,
            sigma,
        };
        let options = GaborOptions {
            scales: scales.map_or(default.scales, |scales| {
                scales.into_iter().map(scale).collect()
            }),
            orientations: orientations.unwrap_or(default.orientations),
            spread: spread.unwrap_or(default.spread),
            ridge: ridge.unwrap_or(default.ridge),
        };
        Ok(Self {
            inner: released(py, || Ok(features::GaborExpansion::new(&options)?))?,
            options,
        })
    }

    /// The functions, each as a patch.
    #[getter]
    fn bases<'py>(&self, py: Python<'py>) -> Result<Floats<'py>> {
        shaped(
            py,
            self.inner.bases().iter().copied(),
            &[&[self.count()], &GABOR_PATCH[..]].concat(),
        )
    }

    /// The least-squares coefficients of each patch.
    fn coefficients<'py>(&self, patches: &Object<'py>) -> Result<Floats<'py>> {
        let (py, rows) = (patches.py(), Rows::of(patches, &GABOR_PATCH)?);
        rows.stacked(
            py,
            released(py, || Ok(self.inner.expand(rows.values.view())?))?,
            &[self.count()],
        )
    }

    /// The patch that each row of `coefficients` stands for.
    fn reconstruct<'py>(&self, coefficients: &Object<'py>) -> Result<Floats<'py>> {
        let (py, rows) = (coefficients.py(), Rows::of(coefficients, &[self.count()])?);
        let patches = released(py, || {
            let patches = rows
                .values
                .rows()
                .into_iter()
                .map(|row| self.inner.reconstruct(&row.to_vec()));
            Ok(patches.collect::<minutia::Result<Vec<_>>>()?.concat())
        })?;
        rows.stacked(py, patches, &GABOR_PATCH)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let scales = self
            .options
            .scales
            .iter()
            .map(|scale| (scale.centres, scale.period, scale.sigma));
        let keywords = PyDict::new(py);
        keywords.set_item("scales", Vec::from_iter(scales))?;
        keywords.set_item("orientations", self.options.orientations)?;
        keywords.set_item("spread", self.options.spread)?;
        keywords.set_item("ridge", self.options.ridge)?;
        (PyTuple::empty(py), keywords).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!(
            "<minutia.features.GaborExpansion in {} functions>",
            self.count()
        )
    }
}

impl GaborExpansion {
    fn count(&self) -> usize {
        self.inner.bases().nrows()
    }
}

/// For each row of the default 272 `coefficients`, 266 features that bear a misplaced candidate.
#[pyfunction]
pub fn relative_phases<'py>(coefficients: &Object<'py>) -> Result<Floats<'py>> {
    let columns = numbers(coefficients)?.shape().last().copied();
    let (py, rows) = (
        coefficients.py(),
        Rows::of(coefficients, &[columns.unwrap_or(0)])?,
    );
    rows.stacked(
        py,
        released(py, || Ok(features::relative_phases(rows.values.view())?))?,
        &[RELATIVE_PHASES],
    )
}

/// For each column of `features`, the distance between the classes' means over their summed deviations.
#[pyfunction]
pub fn discriminability<'py>(
    features: &Object<'py>,
    labels: &Object,
) -> Result<Bound<'py, PyArray1<f32>>> {
    let spreads = labelled(features, labels)?.spreads();
    Ok(PyArray1::from_iter(
        features.py(),
        spreads.into_iter().map(features::discriminability),
    ))
}

/// The columns of `features` whose discriminability is `above` a value, or the `best` so many, best first.
#[pyfunction]
#[pyo3(signature = (features, labels, *, above=None, best=None))]
pub fn select<'py>(
    features: &Object<'py>,
    labels: &Object,
    above: Option<f32>,
    best: Option<usize>,
) -> Result<Bound<'py, PyArray1<isize>>> {
    let selection = match (above, best) {
        (Some(least), None) => Selection::Above(least),
        (None, Some(count)) => Selection::Best(count),
        _ => return Err(invalid("give either above or best")),
    };
    let chosen = selection.choose(&labelled(features, labels)?.spreads())?;
    Ok(PyArray1::from_iter(
        features.py(),
        chosen.into_iter().map(usize::cast_signed),
    ))
}
