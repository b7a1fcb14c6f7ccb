//! The functions of `minutia.pictures`.

use minutia::evaluate::{self, Colour, Mark, Picture, Shape, plot};
use minutia::files::{BestPair, FileSample, Wanted};
use minutia::image::Ridges;
use minutia::verify::VerifyOptions;
use minutia::{Engine, Kind};
use pyo3::prelude::*;

use crate::arguments::mapping;
use crate::arrays::Rows;
use crate::errors::{Result, invalid};
use crate::features::{GABOR_PATCH, GaborExpansion, WEDGE_PATCH, WedgeFilters};
use crate::minutiae::from_array;
use crate::notes::opened;
use crate::options::{Keywords, open_options};
use crate::rates::ErrorRates;
use crate::results::{self, Object, make};
use crate::running::released;
use crate::scores::Scores;
use crate::source::{self, Source};
use crate::verifier::Verifier;

const MARKS: [(Kind, &str, Mark); 3] = [
    (
        Kind::Ending,
        "ending",
        Mark::new(Colour::BLUE, Shape::Circle),
    ),
    (
        Kind::Bifurcation,
        "bifurcation",
        Mark::new(Colour::RED, Shape::Square),
    ),
    (
        Kind::Unknown,
        "unknown kind",
        Mark::new(Colour::GREEN, Shape::Diamond),
    ),
];

fn drawn(
    py: Python<'_>,
    draw: impl FnOnce(&mut Picture) -> Result<()> + Send,
) -> Result<Object<'_>> {
    let files = released(py, || {
        let mut picture = Picture::new();
        draw(&mut picture)?;
        Ok((picture.to_svg()?, picture.to_png()?))
    })?;
    Ok(make(py, "Picture", files)?)
}

/// An image with `minutiae`, or with those that the built-in extractor finds.
#[pyfunction]
#[pyo3(signature = (image, minutiae=None, **options))]
pub fn draw_minutiae<'py>(
    image: &Object<'py>,
    minutiae: Option<&Object>,
    options: Option<&Keywords>,
) -> Result<Object<'py>> {
    let (py, minutiae) = (image.py(), minutiae.map(from_array).transpose()?);
    let image = source::image(image, &open_options(options)?)?;
    drawn(py, |picture| {
        let minutiae = minutiae.map_or_else(|| Engine::embedded().minutiae(&image), Ok)?;
        Ridges::new(&image).check_candidates(&minutiae)?;
        let panel = picture.add("", &image);
        for (kind, name, mark) in MARKS {
            if minutiae.iter().any(|minutia| minutia.kind == kind) {
                picture.mark(
                    panel,
                    minutiae.iter().filter(|minutia| minutia.kind == kind),
                    mark,
                );
                picture.legend(mark, name);
            }
        }
        Ok(())
    })
}

/// The fingers of an image or a file, each with its box, its quality and its faults.
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn draw_fingers<'py>(source: &Object<'py>, options: Option<&Keywords>) -> Result<Object<'py>> {
    let (py, source) = (source.py(), Source::new(source, &open_options(options)?)?);
    let engine = Engine::embedded();
    let images = opened(py, || {
        source.as_file(|options, file| options.inspect(file, engine))
    })?;
    drawn(py, |picture| {
        picture.add_inspected("", &images, engine);
        Ok(())
    })
}

/// Two prints as the matcher aligns them, with their paired minutiae. Of several fingers, the likest.
#[pyfunction]
#[pyo3(signature = (first, second, **options))]
pub fn draw_comparison<'py>(
    first: &Object<'py>,
    second: &Object,
    options: Option<&Keywords>,
) -> Result<Object<'py>> {
    let (py, options) = (first.py(), open_options(options)?);
    let (first, second) = (
        Source::new(first, &options)?,
        Source::new(second, &options)?,
    );
    let engine = Engine::embedded();
    let samples = |source: &Source| {
        opened(py, || {
            source.as_file(|options, file| options.samples(file, engine))
        })
    };
    let samples = [samples(&first)?, samples(&second)?];
    drawn(py, |picture| {
        let best = BestPair::of(&samples[0], &samples[1], engine)?;
        // A sample keeps only its own part of the image.
        let whole = |source: &Source, sample: &FileSample| {
            let all = source.as_file(|options, file| options.fingers(file, Wanted::Any, engine))?;
            let own = all
                .value
                .into_iter()
                .find(|finger| finger.number == sample.number);
            own.ok_or_else(|| invalid("a print has no minutiae to draw"))
        };
        let fingers = [
            &whole(&first, best.fingers[0])?,
            &whole(&second, best.fingers[1])?,
        ];
        Ok(picture.add_compared(["first", "second"], fingers, &best.comparison)?)
    })
}

/// An image with the `candidates` that a verifier keeps, moves and drops.
#[pyfunction]
#[pyo3(signature = (image, candidates, verifier=None, **options))]
pub fn draw_verification<'py>(
    image: &Object<'py>,
    candidates: &Object,
    verifier: Option<&Verifier>,
    options: Option<&Keywords>,
) -> Result<Object<'py>> {
    let (py, candidates) = (image.py(), from_array(candidates)?);
    let image = source::image(image, &open_options(options)?)?;
    drawn(py, |picture| {
        let default = Verifier::new("conv")?;
        let kept =
            verifier
                .unwrap_or(&default)
                .kept(&image, &candidates, &VerifyOptions::default())?;
        picture.add_verified("", &image, &candidates, &kept);
        Ok(())
    })
}

type Curves = fn(&[(&str, &evaluate::ErrorRates)]) -> minutia::Result<String>;

fn curves<'py>(systems: &Object<'py>, plot: Curves) -> Result<Object<'py>> {
    let (py, systems) = (systems.py(), mapping::<String>(systems)?);
    let mut named = Vec::new();
    for (name, rates) in &systems {
        named.push((
            &**name,
            &rates.cast::<ErrorRates>().map_err(PyErr::from)?.get().inner,
        ));
    }
    Ok(results::plot(py, plot(&named)?)?)
}

/// DET curves of a dict of names to `ErrorRates`.
#[pyfunction]
pub fn plot_det<'py>(systems: &Object<'py>) -> Result<Object<'py>> {
    curves(systems, plot::det)
}

/// ROC curves of a dict of names to `ErrorRates`.
#[pyfunction]
pub fn plot_roc<'py>(systems: &Object<'py>) -> Result<Object<'py>> {
    curves(systems, plot::roc)
}

/// Histograms of the genuine and the impostor scores.
#[pyfunction]
#[pyo3(signature = (scores, name="scores"))]
pub fn plot_distributions<'py>(
    py: Python<'py>,
    scores: &Scores,
    name: &str,
) -> Result<Object<'py>> {
    Ok(results::plot(py, plot::distributions(name, &scores.0)?)?)
}

/// The orientation energy of a dict of names to patches, against the direction.
#[pyfunction]
pub fn plot_wedge_response<'py>(
    filters: &WedgeFilters,
    patches: &Object<'py>,
) -> Result<Object<'py>> {
    let named = |(name, patch): (String, Object)| Ok((name, one_patch(&patch, WEDGE_PATCH)?));
    let all = mapping(patches)?
        .into_iter()
        .map(named)
        .collect::<Result<Vec<_>>>()?;
    let all = Vec::from_iter(all.iter().map(|(name, patch)| (&**name, &**patch)));
    Ok(results::plot(
        patches.py(),
        plot::wedge_response(&filters.0, &all)?,
    )?)
}

/// Every function of the expansion as a tile.
#[pyfunction]
pub fn plot_gabor_bases<'py>(py: Python<'py>, expansion: &GaborExpansion) -> Result<Object<'py>> {
    Ok(results::plot(py, plot::gabor_bases(&expansion.inner)?)?)
}

/// A patch, its reconstruction from the coefficients, and what that misses.
#[pyfunction]
pub fn plot_gabor_reconstruction<'py>(
    expansion: &GaborExpansion,
    patch: &Object<'py>,
) -> Result<Object<'py>> {
    let svg = plot::gabor_reconstruction(&expansion.inner, &one_patch(patch, GABOR_PATCH)?)?;
    Ok(results::plot(patch.py(), svg)?)
}

fn one_patch(patch: &Object, shape: [usize; 2]) -> Result<Vec<f32>> {
    let rows = Rows::of(patch, &shape)?.values;
    match rows.nrows() {
        1 => Ok(Vec::from_iter(rows)),
        count => Err(invalid(format!("{count} patches, where one is plotted"))),
    }
}
