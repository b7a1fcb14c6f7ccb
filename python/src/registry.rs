//! `minutia.Registry`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use minutia::Error;
use minutia::batch::Batch;
use minutia::registry::{
    EnrolOptions, ExportFormat, Finger, Impression, PersonScore, RegistryOptions,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyTuple};

use crate::arguments::{choose, mapping};
use crate::errors::{Raised, Result, exception, invalid};
use crate::gallery::watched;
use crate::handles::Template;
use crate::impressions::Prints;
use crate::key::Key;
use crate::notes::{opened, warn_of};
use crate::options::{Keywords, STANDARDS, dedupe_options, open_options, search_options};
use crate::results::{self, Object, each, make};
use crate::running::{Watch, released};
use crate::shared::Shared;
use crate::touch::EnrolledFinger;

/// People and their fingers in one SQLite file, which any number of processes and threads may use.
///
/// With `create`, a missing file becomes a new registry that only its owner can read. A `key` seals
/// a new one, and must be that of a sealed one. A change is on the disk when its call returns.
///
/// Wherever a call takes `prints`, they are one person's: anything that `Image` takes, a file of
/// minutiae, a `Template` or an `EnrolledFinger`; a list of such; or a dict of positions to either.
/// A position is 1 to 5 from the right thumb and 6 to 10 from the left, or 0 if it is not known.
#[pyclass(frozen, mapping, module = "minutia")]
pub struct Registry {
    /// `None` once it is closed.
    open: Shared<Option<minutia::Registry>>,
    /// Its file.
    #[pyo3(get)]
    path: PathBuf,
    is_sealed: AtomicBool,
    process: u32,
}

impl Registry {
    /// SQLite's locks do not survive a fork, so a child that wrote could damage the file.
    fn usable<'a>(&self, open: &'a Option<minutia::Registry>) -> Result<&'a minutia::Registry> {
        if self.process != std::process::id() {
            return Err(invalid(
                "the registry was opened before a fork; open it again in this process",
            ));
        }
        open.as_ref()
            .ok_or_else(|| invalid("the registry is closed"))
    }

    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&minutia::Registry) -> minutia::Result<T> + Send,
    ) -> Result<T> {
        self.open.read(py, |open| Ok(work(self.usable(open)?)?))
    }
}

#[pymethods]
impl Registry {
    #[new]
    #[pyo3(signature = (path, *, create=false, key=None))]
    fn new(py: Python, path: PathBuf, create: bool, key: Option<&Key>) -> Result<Self> {
        let options = RegistryOptions {
            create,
            key: key.map(|key| key.0.clone()),
            ..RegistryOptions::default()
        };
        let registry = released(py, || Ok(minutia::Registry::open_with(&path, options)?))?;
        Ok(Self {
            open: Shared::new(Some(registry)),
            path: std::path::absolute(path).map_err(Error::from)?,
            is_sealed: key.is_some().into(),
            process: std::process::id(),
        })
    }

    /// Enrols `person`, or adds to their fingers. Prints without positions are of one finger.
    ///
    /// A refusal stores nothing. It is a `BadCaptureError`, for a quality under `min_quality` (0.1),
    /// or an `EnrolmentError`, such as `DuplicateFingerError`. `fpir` (0.001) is the share of
    /// newcomers who may be taken for somebody else.
    #[pyo3(signature = (person, prints, *, position=0, allow_duplicates=false, min_quality=None, fpir=None, **options))]
    fn enrol(
        &self,
        person: &str,
        prints: &Object,
        position: u8,
        allow_duplicates: bool,
        min_quality: Option<f32>,
        fpir: Option<f64>,
        options: Option<&Keywords>,
    ) -> Result<()> {
        let checks = enrol_options(allow_duplicates, min_quality, fpir, 1)?;
        let impressions = impressions(prints, position, options)?;
        self.with(prints.py(), |registry| {
            registry.enrol_with(person, impressions, &checks)
        })
    }

    /// Enrols a dict of people to their prints in one transaction, with the checks of `enrol`.
    ///
    /// It gives the error of each person who was refused; the others are enrolled. If it raises,
    /// nobody is. `progress(done, total)` counts each person twice: as read, and as enrolled.
    #[pyo3(signature = (people, *, allow_duplicates=false, min_quality=None, fpir=None, threads=1, progress=None, **options))]
    fn enrol_many<'py>(
        &self,
        people: &Object<'py>,
        allow_duplicates: bool,
        min_quality: Option<f32>,
        fpir: Option<f64>,
        threads: isize,
        progress: Option<Object>,
        options: Option<&Keywords>,
    ) -> Result<Bound<'py, PyDict>> {
        let (py, options) = (people.py(), open_options(options)?);
        let checks = enrol_options(allow_duplicates, min_quality, fpir, threads)?;
        let (mut given, mut refused, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (person, prints) in mapping::<String>(people)? {
            match Prints::new(&prints, 0, &options) {
                Err(Raised::Library(error)) => refused.push((person, error)),
                prints => given.push((person, prints?)),
            }
        }
        let count = given.len() as u64;
        Watch::run(py, progress, |watch| {
            let progress = |done, _| watch.tick(done, 2 * count);
            let batch = Batch {
                threads: checks.search.threads,
                progress: Some(&progress),
            };
            let read = batch.map(&given, |(_, prints)| Ok(prints.impressions()))?;
            let read = Vec::from_iter(read.into_iter().map(|one| Ok(one?.noting(&mut notes))));
            Python::attach(|py| warn_of(py, notes))?;
            // Alone, since a callback that used the registry would wait for the import.
            self.open.writing(|open| {
                let mut import = self.usable(open)?.import(&checks)?;
                for (done, ((person, _), impressions)) in (count..).zip(given.iter().zip(read)) {
                    watch.check(done, 2 * count)?;
                    let outcome = match impressions {
                        Ok(impressions) => import.enrol(person, impressions)?,
                        Err(error) => Err(error),
                    };
                    refused.extend(outcome.err().map(|error| (person.clone(), error)));
                }
                watch.finish()?;
                Ok(import.commit()?)
            })
        })?;
        let errors = PyDict::new(py);
        for (person, error) in refused {
            errors.set_item(person, exception(py, &error)?)?;
        }
        Ok(errors)
    }

    /// Scores `prints` against one person, or raises `UnknownIdError`.
    #[pyo3(signature = (person, prints, *, position=0, **options))]
    fn check<'py>(
        &self,
        person: &str,
        prints: &Object<'py>,
        position: u8,
        options: Option<&Keywords>,
    ) -> Result<Object<'py>> {
        let (py, probe) = (prints.py(), impressions(prints, position, options)?);
        Ok(person_score(
            py,
            self.with(py, |registry| registry.check(person, probe))?,
        )?)
    }

    /// The people whom `prints` match, the best first, each with the score of a `check`.
    ///
    /// The options of the search are those of `Gallery.search`.
    #[pyo3(signature = (prints, *, position=0, count=None, fpir=None, min_score=None, short_list=None, threads=1, **options))]
    fn identify<'py>(
        &self,
        prints: &Object<'py>,
        position: u8,
        count: Option<usize>,
        fpir: Option<f64>,
        min_score: Option<f32>,
        short_list: Option<usize>,
        threads: isize,
        options: Option<&Keywords>,
    ) -> Result<Vec<Object<'py>>> {
        let (py, probe) = (prints.py(), impressions(prints, position, options)?);
        let search = search_options(count, fpir, min_score, short_list, threads)?;
        let people = self.with(py, |registry| registry.identify(probe, &search))?;
        Ok(each(people, |person| person_score(py, person))?)
    }

    /// Removes `person`, or raises `UnknownIdError`. No byte of their templates stays in the file.
    fn remove(&self, py: Python, person: &str) -> Result<()> {
        self.with(py, |registry| registry.remove(person))
    }

    /// Every pair of people who match, with the options of `Gallery.dedupe`.
    #[pyo3(signature = (*, fpir=None, min_score=None, threads=1, progress=None))]
    fn dedupe<'py>(
        &self,
        py: Python<'py>,
        fpir: Option<f64>,
        min_score: Option<f32>,
        threads: isize,
        progress: Option<Object>,
    ) -> Result<Vec<Object<'py>>> {
        let pairs = watched(
            py,
            dedupe_options(fpir, min_score, threads)?,
            progress,
            |options| {
                self.open
                    .reading(|open| Ok(self.usable(open)?.dedupe(options)?))
            },
        )?;
        Ok(results::pairs(py, pairs)?)
    }

    /// Writes the fingers of `person` into `folder`, unsealed, and gives the new files' paths.
    ///
    /// `to` is `"templates"`, or a standard as for `minutia.formats.to_record`.
    #[pyo3(signature = (person, folder, *, to="templates"))]
    fn export(&self, py: Python, person: &str, folder: PathBuf, to: &str) -> Result<Vec<PathBuf>> {
        let records = STANDARDS.map(|(name, standard)| (name, ExportFormat::Record(standard)));
        let format = choose(
            "to",
            to,
            &[&[("templates", ExportFormat::Templates)], &records[..]].concat(),
        )?;
        self.with(py, |registry| {
            registry
                .get(person)?
                .export(folder, format, registry.engine())
        })
    }

    /// Seals every template with `key`, or unseals them with `None`, in one transaction.
    fn change_key(&self, py: Python, key: Option<&Key>) -> Result<()> {
        self.with(py, |registry| {
            registry.change_key(key.map(|key| key.0.clone()))
        })?;
        self.is_sealed.store(key.is_some(), Ordering::Relaxed);
        Ok(())
    }

    /// Loads the templates now, so that the first search does not wait for that.
    fn load(&self, py: Python) -> Result<()> {
        self.with(py, minutia::Registry::load)
    }

    /// Closes the file and frees the templates, once the calls of other threads have ended.
    fn close(&self, py: Python) -> Result<()> {
        self.open.write(py, |open| {
            *open = None;
            Ok(())
        })
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<PyTuple>) -> Result<()> {
        self.close(py)
    }

    fn __len__(&self, py: Python) -> Result<usize> {
        Ok(self.with(py, minutia::Registry::count)? as usize)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyIterator>> {
        let people = self.with(py, minutia::Registry::list)?;
        Ok(PyList::new(py, people.into_iter().map(|person| person.id))?.try_iter()?)
    }

    fn __contains__(&self, py: Python, person: &str) -> Result<bool> {
        self.with(py, |registry| match registry.get(person) {
            Err(error) if matches!(error.without_file(), Error::UnknownPerson(_)) => Ok(false),
            found => found.map(|_| true),
        })
    }

    fn __getitem__<'py>(&self, py: Python<'py>, person: &str) -> Result<Vec<Object<'py>>> {
        let person = self.with(py, |registry| registry.get(person))?;
        Ok(each(&person.fingers, |finger| stored_finger(py, finger))?)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        if this.get().is_sealed.load(Ordering::Relaxed) {
            return Err(PyTypeError::new_err(
                "cannot pickle a sealed registry, since that would hold its key",
            ));
        }
        (this.get_type(), (&this.get().path,)).into_pyobject(this.py())
    }

    fn __repr__(&self) -> String {
        format!("<minutia.Registry {:?}>", self.path)
    }
}

fn impressions(
    prints: &Object,
    position: u8,
    options: Option<&Keywords>,
) -> Result<Vec<Impression>> {
    let given = Prints::new(prints, position, &open_options(options)?)?;
    opened(prints.py(), || given.impressions())
}

fn enrol_options(
    allow_duplicates: bool,
    min_quality: Option<f32>,
    fpir: Option<f64>,
    threads: isize,
) -> Result<EnrolOptions> {
    Ok(EnrolOptions {
        allow_duplicates,
        min_quality: min_quality.unwrap_or(EnrolOptions::default().min_quality),
        search: search_options(None, fpir, None, None, threads)?,
    })
}

fn person_score(py: Python<'_>, found: PersonScore) -> PyResult<Object<'_>> {
    make(py, "PersonScore", (found.person, found.score))
}

fn stored_finger<'py>(py: Python<'py>, finger: &Finger) -> PyResult<Object<'py>> {
    let templates = finger.impressions.iter().filter_map(Impression::template);
    let templates = Vec::from_iter(templates.cloned().map(Template));
    let touches = finger.touches().cloned().map(EnrolledFinger::from);
    make(py, "StoredFinger", (finger.position, templates, touches))
}
