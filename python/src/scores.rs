//! `minutia.evaluate.Scores`.

use std::path::PathBuf;

use minutia::evaluate::{self, Bootstrap, Failure, ScoredPair};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::arguments::{extract_all, mapping};
use crate::errors::Result;
use crate::rates::ErrorRates;
use crate::results::{self, Object, each, estimate, make};
use crate::running::released;

/// What a system scored on a set of prints: from `score_prints`, or from any system's file by `open`.
#[pyclass(frozen, eq, module = "minutia.evaluate")]
#[derive(PartialEq)]
pub struct Scores(pub evaluate::Scores);

#[pymethods]
impl Scores {
    /// Reads lines of `a b score`, or of `score a b`. With `distances`, lower means more alike.
    #[staticmethod]
    #[pyo3(signature = (path, *, distances=false))]
    fn open(py: Python, path: PathBuf, distances: bool) -> Result<Self> {
        let scores = released(py, || Ok(evaluate::Scores::open(path)?))?;
        Ok(Self(if distances { scores.negated() } else { scores }))
    }

    /// A line for each pair: both names and the score, parted by tabs.
    fn to_tsv(&self) -> Result<String> {
        Ok(self.0.to_tsv()?)
    }

    /// The prints' names.
    #[getter]
    fn names(&self) -> &[String] {
        self.0.names()
    }

    /// The columns `probe` and `reference`, which are places in `names`, `genuine`, `score` and
    /// `failed`, with a row for each pair. `pandas.DataFrame` takes them as they are.
    #[getter]
    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        columns.set_item("probe", self.column(py, |pair| pair.probe.cast_signed()))?;
        columns.set_item(
            "reference",
            self.column(py, |pair| pair.reference.cast_signed()),
        )?;
        columns.set_item("genuine", self.column(py, |pair| pair.genuine))?;
        columns.set_item("score", self.column(py, |pair| pair.score))?;
        columns.set_item("failed", self.column(py, |pair| pair.failed))?;
        Ok(columns)
    }

    /// The reason for each print that failed to extract, by its name.
    #[getter]
    fn failures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        results::failures(py, self.0.failures())
    }

    /// The error rates at every threshold.
    fn rates(&self, py: Python) -> Result<ErrorRates> {
        let side = |genuine| {
            let pairs = self.0.pairs().iter().filter(|pair| pair.genuine == genuine);
            Vec::from_iter(pairs.map(|pair| pair.score))
        };
        Ok(ErrorRates {
            inner: released(py, || Ok(self.0.rates()?))?,
            scores: [true, false].map(side),
        })
    }

    /// The figures of the FVC protocol, with 95% intervals from `resamples` (1,000) of the fingers.
    #[pyo3(signature = (*, resamples=None, seed=None))]
    fn report<'py>(
        &self,
        py: Python<'py>,
        resamples: Option<usize>,
        seed: Option<u64>,
    ) -> Result<Object<'py>> {
        let default = Bootstrap::default();
        let bootstrap = Bootstrap {
            resamples: resamples.unwrap_or(default.resamples),
            seed: seed.unwrap_or(default.seed),
        };
        let report = released(py, || Ok(self.0.report(&bootstrap)?))?;
        let (summary, if_resolved) = (&report.summary, |rate: Option<_>| {
            rate.map(|rate| estimate(py, rate)).transpose()
        });
        let fields = (
            report.to_string(),
            summary.genuine,
            summary.impostor,
            estimate(py, summary.eer)?,
            if_resolved(summary.fmr100)?,
            if_resolved(summary.fmr1000)?,
            if_resolved(report.fmr10000)?,
            estimate(py, summary.zero_fmr)?,
        );
        Ok(make(py, "Report", fields)?)
    }

    /// The `count` genuine pairs of lowest score, and then the `count` impostor pairs of highest.
    #[pyo3(signature = (count=5))]
    fn worst_pairs<'py>(&self, py: Python<'py>, count: usize) -> PyResult<Vec<Object<'py>>> {
        each(self.0.worst_pairs(count), |pair| {
            let (names, doubt) = (
                <(_, _)>::from(pair.names),
                pair.doubt.map(|doubt| doubt.to_string()),
            );
            make(py, "WorstPair", (names, pair.genuine, pair.score, doubt))
        })
    }

    #[classmethod]
    fn _restore(
        _class: &Bound<PyType>,
        prints: &Object,
        pairs: &Object,
        failures: &Object,
    ) -> Result<Self> {
        let prints = extract_all::<(String, String)>(prints)?;
        let failure = |(name, reason): (String, Object)| Failure {
            name,
            reason: reason.to_string(),
        };
        Ok(Self(evaluate::Scores::from_pairs(
            prints.iter().map(|(name, finger)| (&**name, &**finger)),
            extract_all(pairs)?,
            mapping(failures)?.into_iter().map(failure).collect(),
        )?))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, scores) = (this.py(), &this.get().0);
        let prints = scores
            .names()
            .iter()
            .zip(scores.fingers().iter().map(usize::to_string));
        let pair = |pair: &ScoredPair| {
            (
                (pair.probe, pair.reference),
                (!pair.failed).then_some(pair.score),
            )
        };
        let parts = (
            Vec::from_iter(prints),
            Vec::from_iter(scores.pairs().iter().map(pair)),
            this.get().failures(py)?,
        );
        (this.get_type().getattr("_restore")?, parts).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!(
            "<minutia.evaluate.Scores of {} pairs of {} prints>",
            self.0.pairs().len(),
            self.names().len()
        )
    }
}

impl Scores {
    fn column<'py, T: Element>(
        &self,
        py: Python<'py>,
        of: fn(&ScoredPair) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_iter(py, self.0.pairs().iter().map(of))
    }
}
