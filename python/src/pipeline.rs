//! `minutia.Pipeline`: an extractor, a verifier, a matcher and the twist.

use minutia::Angle;
use minutia::extract::Extractor;
use minutia::files::{OpenOptions, Print};
use minutia::image::STANDARD_DPI;
use minutia::pipeline::{self, Verification};
use minutia::twist::{Combine, Outcome, Report, TwistOptions};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::arguments::choose;
use crate::errors::{Result, wrong_type};
use crate::minutiae::{MinutiaArray, from_array, to_array};
use crate::notes::opened;
use crate::options::{Keywords, open_options};
use crate::results::{Object, make};
use crate::running::callable;
use crate::source::{self, Source};
use crate::stages::{Callback, with_callbacks};
use crate::verifier::Verifier;

const COMBINES: [(&str, Combine); 3] = [
    ("mean", Combine::Mean),
    ("max", Combine::Max),
    ("last", Combine::Last),
];

/// A way from two images to a score. A stage that is not given is the built-in one.
///
/// `extractor(image)` gives an array of minutiae. They pass through `verifier`, if there is one,
/// which only drops without `correct`. `matcher(probe, reference)` takes two such arrays, and gives
/// a score, or a score and the rotation in degrees. With `twist`, a pair whose score is close is
/// turned, extracted and matched again. `minutiae_only` leaves the ridges out of the built-in matcher.
///
/// An extractor gives up on one image by raising `ExtractionFailedError` or a `BadCaptureError`. Any
/// other exception ends the call that it was raised in, and comes back as itself.
#[pyclass(frozen, module = "minutia")]
pub struct Pipeline {
    pub inner: pipeline::Pipeline,
    callbacks: Vec<Callback>,
    /// What it was made of, to pickle it.
    keywords: Py<PyDict>,
}

/// A print as one `Pipeline` sees it. Keep it while the print is compared: the twist then extracts
/// each angle once.
#[pyclass(frozen, module = "minutia")]
pub struct Features {
    inner: pipeline::Features,
    /// Its callbacks are held by `inner` too, so they must live as long.
    pipeline: Py<Pipeline>,
}

#[pymethods]
impl Pipeline {
    #[new]
    #[pyo3(signature = (*, extractor=None, matcher=None, verifier=None, correct=true, twist=None, minutiae_only=false))]
    fn new(
        py: Python,
        extractor: Option<Object>,
        matcher: Option<Object>,
        verifier: Option<Bound<Verifier>>,
        correct: bool,
        twist: Option<Object>,
        minutiae_only: bool,
    ) -> Result<Self> {
        let keywords = PyDict::new(py);
        keywords.set_item("extractor", &extractor)?;
        keywords.set_item("matcher", &matcher)?;
        keywords.set_item("verifier", &verifier)?;
        keywords.set_item("correct", correct)?;
        keywords.set_item("twist", &twist)?;
        keywords.set_item("minutiae_only", minutiae_only)?;

        let callback = |function: Py<PyAny>| Callback(function.into());
        let (extractor, matcher) = (
            callable(extractor)?.map(callback),
            callable(matcher)?.map(callback),
        );
        let mut builder = pipeline::Pipeline::builder();
        if let Some(extractor) = &extractor {
            builder = builder.extractor(extractor.clone());
        }
        if let Some(matcher) = &matcher {
            builder = builder.matcher(matcher.clone());
        }
        if let Some(verifier) = verifier {
            let verification = if correct {
                Verification::DropAndCorrect
            } else {
                Verification::Drop
            };
            builder = builder
                .verifier(verifier.get().inner.clone())
                .verification(verification);
        }
        if let Some(twist) = twist {
            builder = builder.twist(twist_options(&twist)?);
        }
        if minutiae_only {
            builder = builder.minutiae_only();
        }
        Ok(Self {
            inner: builder.build()?,
            callbacks: extractor.into_iter().chain(matcher).collect(),
            keywords: keywords.unbind(),
        })
    }

    /// The features of an image. A file of minutiae or a `Template` skips the extractor.
    #[pyo3(signature = (source, **options))]
    fn extract(
        this: &Bound<Self>,
        source: &Object,
        options: Option<&Keywords>,
    ) -> Result<Features> {
        let source = Source::new(source, &open_options(options)?)?;
        let print = opened(this.py(), || source.print())?;
        Features::new(this, |pipeline| match print {
            Print::Image(image) => pipeline.extract(&image),
            Print::Minutiae(list) => pipeline.features_without_image(list.minutiae, list.dpi),
            other => {
                pipeline.features_of_template(&other.into_template(minutia::Engine::embedded())?)
            }
        })
    }

    /// The features of minutiae that were found already. Without their `image`, they cannot be turned.
    #[pyo3(signature = (minutiae, *, image=None, dpi=None))]
    fn features_of(
        this: &Bound<Self>,
        minutiae: &Object,
        image: Option<&Object>,
        dpi: Option<f32>,
    ) -> Result<Features> {
        let (minutiae, options) = (
            from_array(minutiae)?,
            OpenOptions {
                dpi,
                ..OpenOptions::default()
            },
        );
        let image = image
            .map(|image| source::image(image, &options))
            .transpose()?;
        Features::new(this, |pipeline| match image {
            Some(image) => pipeline.features_of(&image, minutiae),
            None => pipeline.features_without_image(minutiae, dpi.unwrap_or(STANDARD_DPI)),
        })
    }

    /// Compares two prints: this pipeline's `Features`, or anything that `extract` takes.
    fn compare<'py>(
        this: &Bound<'py, Self>,
        probe: &Object<'py>,
        reference: &Object<'py>,
    ) -> Result<Object<'py>> {
        let py = this.py();
        let features = |print: &Object<'py>| -> Result<_> {
            Ok(match print.cast::<Features>() {
                Ok(features) => features.clone(),
                Err(_) => Bound::new(py, Self::extract(this, print, None)?)?,
            })
        };
        let (probe, reference) = (features(probe)?, features(reference)?);
        let (pipeline, probe, reference) = (
            &this.get().inner,
            &probe.get().inner,
            &reference.get().inner,
        );
        let compared = with_callbacks(py, || Ok(pipeline.compare(probe, reference)?))?;
        Ok(twist_report(py, &compared.reports[0])?)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (PyTuple::empty(py), self.keywords.bind(py).copy()?).into_pyobject(py)
    }

    fn __traverse__(&self, visit: PyVisit) -> std::result::Result<(), PyTraverseError> {
        self.callbacks
            .iter()
            .try_for_each(|callback| visit.call(&*callback.0))?;
        visit.call(&self.keywords)
    }

    fn __repr__(&self, py: Python) -> String {
        format!("<minutia.Pipeline {}>", self.keywords.bind(py))
    }
}

impl Features {
    fn new(
        pipeline: &Bound<Pipeline>,
        make: impl FnOnce(&pipeline::Pipeline) -> minutia::Result<pipeline::Features> + Send,
    ) -> Result<Self> {
        let inner = &pipeline.get().inner;
        Ok(Self {
            inner: with_callbacks(pipeline.py(), || Ok(make(inner)?))?,
            pipeline: pipeline.clone().unbind(),
        })
    }
}

#[pymethods]
impl Features {
    /// Those that the matcher gets first, as for `Template.minutiae`.
    #[getter]
    fn minutiae<'py>(&self, py: Python<'py>) -> MinutiaArray<'py> {
        to_array(py, self.inner.as_ref())
    }

    fn __traverse__(&self, visit: PyVisit) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.pipeline)
    }

    fn __repr__(&self) -> String {
        format!(
            "<minutia.Features of {} minutiae>",
            self.inner.as_ref().len()
        )
    }
}

fn twist_options(twist: &Object) -> Result<TwistOptions> {
    if !twist.is_instance(&twist.py().import("minutia._twist")?.getattr("Twist")?)? {
        return Err(wrong_type("a minutia.Twist", twist));
    }
    let default = TwistOptions::for_threshold(twist.getattr("threshold")?.extract()?);
    let or = |name, default| -> PyResult<f32> {
        Ok(twist
            .getattr(name)?
            .extract::<Option<_>>()?
            .unwrap_or(default))
    };
    Ok(TwistOptions {
        low: or("low", default.low)?,
        high: or("high", default.high)?,
        min_support: or("min_support", default.min_support)?,
        step_degrees: or("step_degrees", default.step_degrees)?,
        combine: choose(
            "combine",
            &twist.getattr("combine")?.extract::<String>()?,
            &COMBINES,
        )?,
    })
}

fn twist_report<'py>(py: Python<'py>, report: &Report) -> PyResult<Object<'py>> {
    let outcome = match report.outcome {
        Outcome::Twisted => "twisted",
        Outcome::BelowBand => "below band",
        Outcome::AboveBand => "above band",
        Outcome::NoImage => "no image",
        Outcome::NoAlignment => "no alignment",
        Outcome::NothingExtracted => "nothing extracted",
    };
    let rotation = report.rotation.map(Angle::signed_degrees);
    let fields = (
        report.score,
        report.first,
        report.second,
        rotation,
        report.support,
        report.extractions,
        outcome,
    );
    make(py, "TwistReport", fields)
}
