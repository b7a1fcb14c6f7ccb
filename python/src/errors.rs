//! The library's errors as the exceptions of `minutia.errors`.

use std::io::ErrorKind;

use minutia::Error;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::results;

pub type Result<T> = std::result::Result<T, Raised>;

/// Either side's error, so that `?` takes both.
pub enum Raised {
    Library(Error),
    Python(PyErr),
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        match raised {
            Raised::Python(error) => error,
            Raised::Library(error) => Python::attach(|py| {
                exception(py, &error).map_or_else(|failure| failure, PyErr::from_value)
            }),
        }
    }
}

pub fn invalid(reason: impl Into<String>) -> Raised {
    Error::InvalidArgument(reason.into()).into()
}

pub fn wrong_type(expected: &str, found: &Bound<PyAny>) -> Raised {
    let error = |name| PyTypeError::new_err(format!("expected {expected}, not {name}"));
    found
        .get_type()
        .name()
        .map_or_else(|failure| failure, error)
        .into()
}

pub fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let cause = error.without_file();
    let class = py.import("minutia.errors")?.getattr(class_of(cause))?;
    let exception = class.call1((error.to_string(),))?;
    if let Error::InFile { path, .. } = error {
        exception.setattr("path", path)?;
    }
    match cause {
        Error::BadCapture(fault) => exception.setattr("fault", results::fault(py, *fault)?)?,
        Error::Io(error) => exception.setattr("errno", error.raw_os_error())?,
        Error::ResolutionMismatch { likely_dpi, .. } => {
            exception.setattr("likely_dpi", likely_dpi)?
        }
        Error::DuplicateFinger { person, score } => {
            exception.setattr("person", person)?;
            exception.setattr("score", score)?;
        }
        _ => {}
    }
    Ok(exception)
}

fn class_of(error: &Error) -> &'static str {
    match error {
        Error::NoFinger => "NoFingerError",
        Error::TooFewMinutiae { .. } => "TooFewMinutiaeError",
        Error::ResolutionMismatch { .. } => "ResolutionMismatchError",
        error if error.is_bad_capture() => "BadCaptureError",
        Error::ExtractionFailed(_) => "ExtractionFailedError",
        Error::InvalidArgument(_)
        | Error::XytConventionNeeded
        | Error::ImageSizeNeeded
        | Error::ModelMismatch { .. }
        | Error::Callback(_) => "InvalidArgumentError",
        Error::InvalidImage(_) => "InvalidImageError",
        Error::InvalidMinutia { .. }
        | Error::ImplausibleMinutiae(_)
        | Error::CandidatesDoNotFit(_) => "InvalidMinutiaeError",
        Error::LimitExceeded { .. } => "LimitExceededError",
        Error::InsufficientData(_) => "InsufficientDataError",
        Error::Malformed { .. } => "MalformedError",
        Error::Unsupported(_) => "UnsupportedError",
        Error::DuplicateId(_) => "DuplicateIdError",
        Error::UnknownId(_) | Error::UnknownPerson(_) => "UnknownIdError",
        Error::DuplicateFinger { .. } => "DuplicateFingerError",
        Error::RepeatedFinger(_) => "RepeatedFingerError",
        Error::NotOneFinger { .. } => "NotOneFingerError",
        Error::WrongKey(_) => "WrongKeyError",
        Error::Busy(_) => "BusyError",
        Error::FileChanged => "FileChangedError",
        Error::Io(error) => match error.kind() {
            ErrorKind::NotFound => "MissingFileError",
            ErrorKind::AlreadyExists => "ExistingFileError",
            ErrorKind::PermissionDenied => "ForbiddenFileError",
            _ => "FileError",
        },
        _ => "Error",
    }
}
