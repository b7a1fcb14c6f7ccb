//! A pipeline, run over a set of prints.

use minutia::evaluate::{Progress, Protocol, System};
use minutia::files::Wanted;
use minutia::pipeline;
use pyo3::prelude::*;

use crate::arguments::thread_count;
use crate::errors::Result;
use crate::options::Keywords;
use crate::pipeline::Pipeline;
use crate::results::Object;
use crate::running::Watch;
use crate::samples::samples;
use crate::scores::Scores;
use crate::stages::forget_giving_up;

/// Runs `work` without the GIL, on a system that reports to `progress` and stops on Ctrl-C.
pub fn measure<T: Send>(
    py: Python,
    pipeline: Option<&Pipeline>,
    threads: isize,
    progress: Option<Object>,
    work: impl FnOnce(
        &System<pipeline::Pipeline, pipeline::Pipeline>,
        &pipeline::Pipeline,
    ) -> minutia::Result<T>
    + Send,
) -> Result<T> {
    let pipeline = pipeline
        .map(|pipeline| pipeline.inner.clone())
        .unwrap_or_default();
    let threads = thread_count(threads)?;
    let measured = Watch::run(py, progress, |watch| {
        let progress = |step: Progress| watch.tick(step.done as u64, step.total as u64);
        let system = System::new(&pipeline, &pipeline).with_threads(threads)?;
        Ok(work(&system.with_progress(&progress), &pipeline)?)
    });
    forget_giving_up();
    measured
}

/// Scores every pair of `prints` with `pipeline`, or with the built-in extractor and matcher.
///
/// `prints` is a folder, or a dict of names to prints. A name is `<finger>_<impression>` or
/// `<finger>/<impression>`; `by_folder` takes the folder whatever the file's name. With `fvc`, the
/// impostors are the fingers' first impressions alone. A print that fails to extract is listed, and
/// its pairs count as non-matches. `progress(done, total)` counts prints, and then pairs.
#[pyfunction]
#[pyo3(signature = (prints, pipeline=None, *, fvc=false, by_folder=false, threads=1, progress=None, **options))]
pub fn score_prints(
    prints: &Object,
    pipeline: Option<&Pipeline>,
    fvc: bool,
    by_folder: bool,
    threads: isize,
    progress: Option<Object>,
    options: Option<&Keywords>,
) -> Result<Scores> {
    let samples = samples(prints, Wanted::Any, by_folder, threads, options)?;
    let protocol = if fvc {
        Protocol::Fvc
    } else {
        Protocol::AllPairs
    };
    measure(prints.py(), pipeline, threads, progress, |system, _| {
        Ok(Scores(system.score_samples(&samples, protocol)?.0))
    })
}
