//! Many files to templates, and many templates to scores.

use minutia::Engine;
use minutia::batch::Batch;
use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arguments::{collect, extract_all, thread_count};
use crate::errors::{Raised, Result};
use crate::handles::Template;
use crate::notes::warn_of;
use crate::options::{Keywords, open_options};
use crate::results::Object;
use crate::running::Watch;
use crate::source::Source;

/// Runs `work` without the GIL, with a batch that reports to `progress` and stops on Ctrl-C.
pub fn in_batch<T: Send>(
    py: Python,
    threads: isize,
    progress: Option<Object>,
    work: impl FnOnce(Batch) -> Result<T> + Send,
) -> Result<T> {
    let threads = thread_count(threads)?;
    Watch::run(py, progress, |watch| {
        work(Batch {
            threads,
            progress: Some(&|done, total| watch.tick(done, total)),
        })
    })
}

/// The template of each of `sources`, in their order: paths, files' bytes, arrays or images.
///
/// The first that fails raises its error. With `return_errors`, the error takes its place in the
/// list. `threads=0` uses every core, and `progress(done, total)` is called up to ten times a second.
#[pyfunction]
#[pyo3(signature = (sources, *, return_errors=false, threads=1, progress=None, **options))]
pub fn extract_many<'py>(
    sources: &Object<'py>,
    return_errors: bool,
    threads: isize,
    progress: Option<Object>,
    options: Option<&Keywords>,
) -> Result<Vec<Object<'py>>> {
    let (py, options) = (sources.py(), open_options(options)?);
    let sources = collect(sources, |source| match Source::new(&source, &options) {
        Err(Raised::Library(error)) if return_errors => Ok(Err(error)),
        source => source.map(Ok),
    })?;
    let extracted = in_batch(py, threads, progress, |batch| {
        let usable = Vec::from_iter(sources.iter().flatten());
        Ok(batch.map(&usable, |source| match source.template() {
            Err(error) if !return_errors => Err(error),
            outcome => Ok(outcome),
        })?)
    })?;
    let (mut extracted, mut notes, mut all) = (extracted.into_iter(), Vec::new(), Vec::new());
    for source in sources {
        all.push(
            match source.and_then(|_| extracted.next().expect("one for each source")) {
                Ok(template) => Bound::new(py, Template(template.noting(&mut notes)))?.into_any(),
                Err(error) => crate::errors::exception(py, &error)?,
            },
        );
    }
    warn_of(py, notes)?;
    Ok(all)
}

/// The score of each of `probes`, a row each, against each of `references`, or against each other.
///
/// `threads=0` uses every core, and `progress(done, total)` counts pairs.
#[pyfunction]
#[pyo3(signature = (probes, references=None, *, threads=1, progress=None))]
pub fn score_matrix<'py>(
    probes: &Object<'py>,
    references: Option<&Object>,
    threads: isize,
    progress: Option<Object>,
) -> Result<Bound<'py, PyArray2<f32>>> {
    let (py, probes) = (probes.py(), extract_all(probes)?);
    let references = references.map(extract_all).transpose()?;
    let (probes, references) = (
        inner(&probes),
        inner(references.as_ref().unwrap_or(&probes)),
    );
    // NumPy raises `MemoryError` where Rust would end the process.
    let shape = (probes.len(), references.len());
    let matrix = py
        .import("numpy")?
        .call_method1("empty", (shape, "float32"))?;
    let matrix = matrix.cast_into::<PyArray2<f32>>().map_err(PyErr::from)?;
    let mut writable = matrix.readwrite();
    let scores = writable.as_slice_mut().map_err(PyErr::from)?;
    in_batch(py, threads, progress, |batch| {
        Ok(batch.score_matrix(Engine::embedded(), &probes, &references, scores)?)
    })?;
    Ok(matrix)
}

fn inner(templates: &[Py<Template>]) -> Vec<&minutia::Template> {
    templates.iter().map(|template| &template.get().0).collect()
}
