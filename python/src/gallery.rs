//! `minutia.Gallery`, and clusters.

use std::path::PathBuf;

use minutia::gallery::{DedupeOptions, Pair};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyTuple, PyType};

use crate::arguments::{Bytes, collect, extract_all, items_of};
use crate::errors::Result;
use crate::handles::Template;
use crate::options::{dedupe_options, search_options};
use crate::results::{self, Object, pickled};
use crate::running::{Watch, released};
use crate::shared::Shared;
use crate::short_list::ShortList;

/// Templates under integer ids, kept in memory to be searched and deduplicated.
///
/// `templates` is a dict of ids to templates, or a list, whose places become the ids. Threads may
/// share a gallery.
#[pyclass(frozen, mapping, module = "minutia")]
pub struct Gallery(pub Shared<minutia::Gallery>);

#[pymethods]
impl Gallery {
    #[new]
    #[pyo3(signature = (templates=None))]
    fn new(py: Python, templates: Option<&Object>) -> Result<Self> {
        let entries = templates.map_or(Ok(Vec::new()), with_ids)?;
        Watch::run(py, None, |watch| {
            let mut gallery = minutia::Gallery::new();
            for (id, template) in &entries {
                watch.check(gallery.len() as u64, entries.len() as u64)?;
                gallery.add(*id, &template.get().0)?;
            }
            Ok(Self(Shared::new(gallery)))
        })
    }

    /// Reads what `save` wrote.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> Result<Self> {
        released(py, || Ok(Self(Shared::new(minutia::Gallery::open(path)?))))
    }

    /// Writes the gallery in one step. A new file is its owner's alone, and is not encrypted.
    ///
    /// A file that has changed since this gallery opened or saved it raises `FileChangedError`.
    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        self.0.read(py, |gallery| Ok(gallery.save(path)?))
    }

    /// Reads what `to_bytes` or `save` wrote.
    #[classmethod]
    fn from_bytes(class: &Bound<PyType>, data: Bytes) -> Result<Self> {
        released(class.py(), || {
            Ok(Self(Shared::new(minutia::Gallery::from_bytes(&data.0)?)))
        })
    }

    /// The bytes of the file that `save` writes.
    fn to_bytes(&self, py: Python) -> Result<Vec<u8>> {
        self.0.read(py, |gallery| Ok(gallery.to_bytes()))
    }

    /// Adds a template. An id that is taken raises `DuplicateIdError`.
    fn add(&self, py: Python, id: u64, template: &Template) -> Result<()> {
        self.0
            .write(py, |gallery| Ok(gallery.add(id, &template.0)?))
    }

    /// Puts `template` in place of the one under `id`, or raises `UnknownIdError`.
    fn replace(&self, py: Python, id: u64, template: &Template) -> Result<()> {
        self.0
            .write(py, |gallery| Ok(gallery.replace(id, &template.0)?))
    }

    /// Removes the template under `id`, or raises `UnknownIdError`.
    fn remove(&self, py: Python, id: u64) -> Result<()> {
        self.0.write(py, |gallery| Ok(gallery.remove(id)?))
    }

    /// The templates that match `probe`, the best first, and at most `count` (10).
    ///
    /// `fpir` (0.001) is the share of strangers that may get a hit; or give a `min_score`.
    /// `short_list` (1,000) is how many templates reach the matcher.
    #[pyo3(signature = (probe, *, count=None, fpir=None, min_score=None, short_list=None, threads=1))]
    fn search<'py>(
        &self,
        probe: &Bound<'py, Template>,
        count: Option<usize>,
        fpir: Option<f64>,
        min_score: Option<f32>,
        short_list: Option<usize>,
        threads: isize,
    ) -> Result<Vec<Object<'py>>> {
        let list = self.search_part(probe, count, fpir, min_score, short_list, threads)?;
        Ok(list.hits(probe.py())?)
    }

    /// As `search`, in one part of a larger gallery. Merge the parts' lists for the whole's answer.
    #[pyo3(signature = (probe, *, count=None, fpir=None, min_score=None, short_list=None, threads=1))]
    fn search_part(
        &self,
        probe: &Bound<Template>,
        count: Option<usize>,
        fpir: Option<f64>,
        min_score: Option<f32>,
        short_list: Option<usize>,
        threads: isize,
    ) -> Result<ShortList> {
        let options = search_options(count, fpir, min_score, short_list, threads)?;
        let (py, probe) = (probe.py(), &probe.get().0);
        self.0.read(py, |gallery| {
            Ok(ShortList(gallery.search_part(probe, &options)?))
        })
    }

    /// Every pair of its templates that match, once, in the order of their ids.
    ///
    /// The threshold is that of a `search` for each. `threads=0` uses every core, and
    /// `progress(done, total)` counts pairs.
    #[pyo3(signature = (*, fpir=None, min_score=None, threads=1, progress=None))]
    fn dedupe<'py>(
        &self,
        py: Python<'py>,
        fpir: Option<f64>,
        min_score: Option<f32>,
        threads: isize,
        progress: Option<Object>,
    ) -> Result<Vec<Object<'py>>> {
        let options = dedupe_options(fpir, min_score, threads)?;
        let pairs = watched(py, options, progress, |options| {
            self.0.reading(|gallery| Ok(gallery.dedupe(options)?))
        })?;
        Ok(results::pairs(py, pairs)?)
    }

    fn __len__(&self, py: Python) -> Result<usize> {
        self.0.read(py, |gallery| Ok(gallery.len()))
    }

    fn __contains__(&self, id: &Object) -> Result<bool> {
        let (py, id) = (id.py(), id.extract().ok());
        self.0
            .read(py, |gallery| Ok(id.is_some_and(|id| gallery.contains(id))))
    }

    fn __getitem__(&self, py: Python, id: u64) -> Result<Template> {
        self.0.read(py, |gallery| Ok(Template(gallery.get(id)?)))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyIterator>> {
        let ids = self
            .0
            .read(py, |gallery| Ok(Vec::from_iter(gallery.ids())))?;
        Ok(PyList::new(py, ids)?.try_iter()?)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<Bound<'py, PyTuple>> {
        Ok(pickled(this, &this.get().to_bytes(this.py())?)?)
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        Ok(format!(
            "<minutia.Gallery of {} templates>",
            self.__len__(py)?
        ))
    }
}

fn with_ids(templates: &Object) -> Result<Vec<(u64, Py<Template>)>> {
    let template = |object: Object| Ok(object.extract().map_err(PyErr::from)?);
    match items_of(templates)? {
        Some(entries) => entries
            .into_iter()
            .map(|(id, one)| Ok((id, template(one)?)))
            .collect(),
        None => Ok((0..).zip(collect(templates, template)?).collect()),
    }
}

/// Runs a deduplication without the GIL, with options that report to `progress` and stop on Ctrl-C.
pub fn watched<T: Send>(
    py: Python,
    options: DedupeOptions,
    progress: Option<Object>,
    work: impl FnOnce(&DedupeOptions) -> Result<T> + Send,
) -> Result<T> {
    Watch::run(py, progress, |watch| {
        work(&DedupeOptions {
            progress: Some(&|done, total| watch.tick(done, total)),
            ..options
        })
    })
}

#[derive(FromPyObject, IntoPyObject, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    Number(u64),
    Person(String),
}

/// The groups of ids that chains of `pairs` join, each sorted. One false pair joins two groups.
#[pyfunction]
pub fn clusters(pairs: &Object) -> Result<Vec<Vec<Id>>> {
    let pairs = extract_all::<(Id, Id, f32)>(pairs)?.into_iter();
    let pairs = Vec::from_iter(pairs.map(|(a, b, score)| Pair::new([a, b], score)));
    Ok(minutia::gallery::clusters(&pairs))
}
