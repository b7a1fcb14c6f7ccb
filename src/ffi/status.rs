//! Result codes, the last failure's message, and the guard that no panic passes.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;
use crate::capture::Fault;
use minutia_status::*;

/// Rises when a program that was built against an earlier header would break.
pub const MINUTIA_ABI_VERSION: u32 = 1;

/// What a call came to. The numbers never change, and lie clear of errno's and NBIS's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum minutia_status {
    #[default]
    MINUTIA_OK = 0,
    /// A pointer that is needed is NULL.
    MINUTIA_ERROR_NULL = 1001,
    /// An option or argument is outside its range.
    MINUTIA_ERROR_INVALID_ARGUMENT = 1002,
    /// The pixels, size or resolution do not describe a usable image.
    MINUTIA_ERROR_INVALID_IMAGE = 1003,
    /// A minutia is not a finite number or lies outside its image.
    MINUTIA_ERROR_INVALID_MINUTIA = 1004,
    /// The input is past a stated limit.
    MINUTIA_ERROR_LIMIT_EXCEEDED = 1005,
    /// Bytes or text do not follow their format, or fail their checksum.
    MINUTIA_ERROR_MALFORMED = 1006,
    /// The input is of a kind or version that this build does not read.
    MINUTIA_ERROR_UNSUPPORTED = 1007,
    /// There are too few samples, or too few classes, to train or measure.
    MINUTIA_ERROR_INSUFFICIENT_DATA = 1008,
    /// The candidates belong to another image, or were read in the wrong convention.
    MINUTIA_ERROR_CANDIDATES_DO_NOT_FIT = 1009,
    /// The image shows no ridges.
    MINUTIA_ERROR_NO_FINGER = 1010,
    /// There are too few minutiae to tell one finger from another.
    MINUTIA_ERROR_TOO_FEW_MINUTIAE = 1011,
    /// The ridges are too fine or too coarse for a finger even at twice or half the stated resolution.
    MINUTIA_ERROR_RESOLUTION_MISMATCH = 1012,
    /// An engine's scores were fitted to another descriptor model than its own.
    MINUTIA_ERROR_MODEL_MISMATCH = 1013,
    /// A callback failed; see `minutia_callback_code`.
    MINUTIA_ERROR_CALLBACK = 1014,
    /// Reading or writing a file failed.
    MINUTIA_ERROR_IO = 1015,
    /// A bug in the library.
    MINUTIA_ERROR_PANIC = 1016,
    /// A gallery, or another part of it, already has a template under this id.
    MINUTIA_ERROR_DUPLICATE_ID = 1017,
    /// A gallery has no template under this id.
    MINUTIA_ERROR_UNKNOWN_ID = 1018,
    /// The image shows something of a finger, but no print to go by; see `minutia_error_fault`.
    MINUTIA_ERROR_BAD_CAPTURE = 1019,
    /// No finger gives such a list of minutiae.
    MINUTIA_ERROR_IMPLAUSIBLE_MINUTIAE = 1020,
    /// A gallery's file has changed since that gallery opened or saved it.
    MINUTIA_ERROR_FILE_CHANGED = 1021,
    /// A registry has nobody of this id.
    MINUTIA_ERROR_UNKNOWN_PERSON = 1022,
    /// A registry holds this finger already; see `minutia_error_person`.
    MINUTIA_ERROR_DUPLICATE_FINGER = 1023,
    /// Impressions that are given as one finger, or for one position, do not match.
    MINUTIA_ERROR_NOT_ONE_FINGER = 1024,
    /// The key is not the registry's, or only one of them has a key.
    MINUTIA_ERROR_WRONG_KEY = 1025,
    /// Another process has held a registry for a minute, and still does.
    MINUTIA_ERROR_BUSY = 1026,
    /// One finger is given for two of a person's positions.
    MINUTIA_ERROR_REPEATED_FINGER = 1027,
}

pub(super) type Outcome<T> = Result<T, Failure>;

#[derive(Debug, Default)]
pub(super) struct Failure {
    status: minutia_status,
    message: CString,
    callback_code: c_int,
    fault: Option<Fault>,
    person: CString,
}

thread_local!(static LAST: RefCell<Failure> = RefCell::default());

impl Failure {
    fn new(status: minutia_status, message: impl fmt::Display) -> Self {
        let message = message.to_string().replace('\0', "\\0");
        Self {
            status,
            message: CString::new(message).unwrap_or_default(),
            callback_code: 0,
            fault: None,
            person: CString::default(),
        }
    }

    pub(super) fn null(name: &str) -> Self {
        Self::new(MINUTIA_ERROR_NULL, format_args!("`{name}` is NULL"))
    }

    pub(super) fn invalid(reason: impl ToString) -> Self {
        Error::InvalidArgument(reason.to_string()).into()
    }

    /// The same failure, in what a callback handed over.
    pub(super) fn of_callback(self) -> Error {
        Error::Callback(self.message.to_string_lossy().into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let returned = match &error {
            Error::Callback(cause) => cause.downcast_ref::<Returned>(),
            _ => None,
        };
        Self {
            callback_code: returned.map_or(0, |returned| returned.code),
            fault: match error.without_file() {
                Error::BadCapture(fault) => Some(*fault),
                _ => None,
            },
            person: match error.without_file() {
                Error::DuplicateFinger { person, .. } => {
                    CString::new(&**person).unwrap_or_default()
                }
                _ => CString::default(),
            },
            ..Self::new(status_of(&error), &error)
        }
    }
}

/// What was wrong with the capture, if that was this thread's last failure.
pub(super) fn last_fault() -> Option<Fault> {
    LAST.try_with(|last| last.borrow().fault).ok().flatten()
}

pub(super) fn status_of(error: &Error) -> minutia_status {
    match error {
        Error::InvalidArgument(_) | Error::XytConventionNeeded | Error::ImageSizeNeeded => {
            MINUTIA_ERROR_INVALID_ARGUMENT
        }
        Error::InvalidImage(_) => MINUTIA_ERROR_INVALID_IMAGE,
        Error::InvalidMinutia { .. } => MINUTIA_ERROR_INVALID_MINUTIA,
        Error::LimitExceeded { .. } => MINUTIA_ERROR_LIMIT_EXCEEDED,
        Error::Malformed { .. } => MINUTIA_ERROR_MALFORMED,
        Error::Unsupported(_) => MINUTIA_ERROR_UNSUPPORTED,
        Error::InsufficientData(_) => MINUTIA_ERROR_INSUFFICIENT_DATA,
        Error::CandidatesDoNotFit(_) => MINUTIA_ERROR_CANDIDATES_DO_NOT_FIT,
        Error::NoFinger => MINUTIA_ERROR_NO_FINGER,
        Error::BadCapture(_) | Error::PoorQuality { .. } => MINUTIA_ERROR_BAD_CAPTURE,
        Error::ImplausibleMinutiae(_) => MINUTIA_ERROR_IMPLAUSIBLE_MINUTIAE,
        Error::TooFewMinutiae { .. } => MINUTIA_ERROR_TOO_FEW_MINUTIAE,
        Error::ResolutionMismatch { .. } => MINUTIA_ERROR_RESOLUTION_MISMATCH,
        Error::ModelMismatch { .. } => MINUTIA_ERROR_MODEL_MISMATCH,
        Error::DuplicateId(_) => MINUTIA_ERROR_DUPLICATE_ID,
        Error::UnknownId(_) => MINUTIA_ERROR_UNKNOWN_ID,
        Error::FileChanged => MINUTIA_ERROR_FILE_CHANGED,
        Error::UnknownPerson(_) => MINUTIA_ERROR_UNKNOWN_PERSON,
        Error::DuplicateFinger { .. } => MINUTIA_ERROR_DUPLICATE_FINGER,
        Error::NotOneFinger { .. } => MINUTIA_ERROR_NOT_ONE_FINGER,
        Error::RepeatedFinger(_) => MINUTIA_ERROR_REPEATED_FINGER,
        Error::WrongKey(_) => MINUTIA_ERROR_WRONG_KEY,
        Error::Busy(_) => MINUTIA_ERROR_BUSY,
        Error::Callback(_) | Error::ExtractionFailed(_) => MINUTIA_ERROR_CALLBACK,
        Error::Io(_) => MINUTIA_ERROR_IO,
        Error::InFile { cause, .. } => status_of(cause),
    }
}

/// What a callback returned, and the library's own message if it passed a status on.
#[derive(Debug, thiserror::Error)]
#[error("it returned {code}{cause}")]
struct Returned {
    code: c_int,
    cause: String,
}

/// The error that a callback's return value stands for.
pub(super) fn returned(code: c_int) -> Result<(), Error> {
    let unusable = [MINUTIA_ERROR_NO_FINGER, MINUTIA_ERROR_TOO_FEW_MINUTIAE];
    if code == 0 {
        return Ok(());
    } else if unusable.iter().any(|&status| status as c_int == code) {
        return Err(Error::NoFinger);
    }
    let passed_on = |last: &Failure| {
        (last.status as c_int == code).then(|| format!(" ({})", last.message.to_string_lossy()))
    };
    let cause = last(passed_on).flatten().unwrap_or_default();
    Err(Error::Callback(Box::new(Returned { code, cause })))
}

/// `None` only while the thread is ending.
fn last<T>(read: impl FnOnce(&Failure) -> T) -> Option<T> {
    LAST.try_with(|last| read(&last.borrow())).ok()
}

/// Runs the body of an exported function.
pub(super) fn guard(body: impl FnOnce() -> Outcome<()>) -> minutia_status {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return MINUTIA_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => panicked(&*panic),
    };
    record(failure)
}

fn panicked(panic: &(dyn std::any::Any + Send)) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(panic.downcast_ref::<&str>().copied());
    let message = format!("a bug in minutia: {}", text.unwrap_or("a panic"));
    Failure::new(MINUTIA_ERROR_PANIC, message)
}

fn record(failure: Failure) -> minutia_status {
    let status = failure.status;
    LAST.try_with(|last| last.replace(failure)).ok();
    status
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn minutia_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The `MINUTIA_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_abi_version() -> u32 {
    MINUTIA_ABI_VERSION
}

/// One line on why this thread's last failing call failed, or "". It is valid until the next
/// failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_error_message() -> *const c_char {
    last(|last| last.message.as_ptr()).unwrap_or(c"".as_ptr())
}

/// Who has the finger, if this thread's last failure was `MINUTIA_ERROR_DUPLICATE_FINGER`; otherwise
/// "". It is valid until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_error_person() -> *const c_char {
    last(|last| last.person.as_ptr()).unwrap_or(c"".as_ptr())
}

/// What the callback returned, if that was this thread's last failure; otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_callback_code() -> c_int {
    last(|last| last.callback_code).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("out of range")), MINUTIA_ERROR_PANIC);
        let message = last(|last| last.message.clone()).unwrap();
        assert_eq!(message.as_c_str(), c"a bug in minutia: out of range");
    }
}
