//! The rotation test.

use minutia::evaluate::{self, CountTest, QUARTER_TURNS, Rebuild, TurnTest, Turned, Verdict, plot};
use pyo3::prelude::*;

use crate::arrays::vector;
use crate::errors::Result;
use crate::evaluate::measure;
use crate::handles::Image;
use crate::options::Keywords;
use crate::pipeline::Pipeline;
use crate::results::{self, Object, each, estimate, make};
use crate::running::{released, stop};
use crate::samples::images;

/// The rotational invariance statistical test: whether turning the probes changes the scores.
///
/// `prints` are images, as for `score_prints`. The `angles` are the lossless 90, 180 and 270 degrees
/// unless others are given. The `control` turns the minutiae and does not extract again.
/// `progress(done, total)` starts again for each extraction and matching.
#[pyfunction]
#[pyo3(signature = (prints, pipeline=None, *, angles=None, control=true, by_folder=false, threads=1, progress=None, **options))]
pub fn rist<'py>(
    prints: &Object<'py>,
    pipeline: Option<&Pipeline>,
    angles: Option<&Object>,
    control: bool,
    by_folder: bool,
    threads: isize,
    progress: Option<Object>,
    options: Option<&Keywords>,
) -> Result<Object<'py>> {
    let angles = angles.map_or(Ok(QUARTER_TURNS.to_vec()), vector)?;
    let (py, prints) = (prints.py(), images(prints, by_folder, threads, options)?);
    let rist = measure(py, pipeline, threads, progress, |system, pipeline| {
        let rebuild: Rebuild<_> = &|image, minutiae| pipeline.features_of(image, minutiae);
        system.sweep(&prints, &angles, control.then_some(rebuild))
    })?;
    let fields = (
        rist.to_string(),
        rist.rejects(),
        each(&rist.turns, |turn| turned(py, turn))?,
        results::failures(py, &rist.failures)?,
        results::plot(py, plot::score_against_angle(&[("genuine pairs", &rist)])?)?,
    );
    Ok(make(py, "Rist", fields)?)
}

/// Tests any detector by the number of features that `count(image)` finds at 90, 180 and 270 degrees.
#[pyfunction]
#[pyo3(signature = (prints, count, *, by_folder=false, **options))]
pub fn rist_on_counts<'py>(
    prints: &Object<'py>,
    count: Py<PyAny>,
    by_folder: bool,
    options: Option<&Keywords>,
) -> Result<Vec<Object<'py>>> {
    let (py, prints) = (prints.py(), images(prints, by_folder, 1, options)?);
    let count = |image: &minutia::Image| {
        let counted =
            Python::attach(|py| count.call1(py, (Image::from(image.clone()),))?.extract(py));
        Ok(counted.unwrap_or_else(|error| stop(error)))
    };
    let tests = released(py, || Ok(evaluate::rist_on_counts(&prints, count)?))?;
    Ok(each(&tests, |test| count_test(py, test))?)
}

fn turned<'py>(py: Python<'py>, turn: &Turned) -> PyResult<Object<'py>> {
    let fields = (
        turn.degrees,
        turn_test(py, &turn.scores)?,
        turn.control.map(|test| turn_test(py, &test)).transpose()?,
        count_test(py, &turn.counts)?,
        turn.returned,
        turn.returned_exactly,
        results::failures(py, &turn.failures)?,
    );
    make(py, "Turned", fields)
}

fn count_test<'py>(py: Python<'py>, test: &CountTest) -> PyResult<Object<'py>> {
    make(
        py,
        "CountTest",
        (
            test.degrees,
            turn_test(py, &test.signed)?,
            test.absolute.p.log10(),
            test.changed,
        ),
    )
}

fn turn_test<'py>(py: Python<'py>, test: &TurnTest) -> PyResult<Object<'py>> {
    let verdict = match test.verdict() {
        Verdict::Rejected => "rejected",
        Verdict::NotRejected => "not rejected",
        Verdict::TooFewFingers => "too few fingers",
    };
    let fields = (
        verdict,
        test.upright,
        test.turned,
        estimate(py, test.percent_change())?,
        estimate(py, test.fingers.effect)?,
        test.corrected.log10(),
        test.each.p.log10(),
    );
    make(py, "TurnTest", fields)
}
