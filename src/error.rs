//! The one error type.

use std::path::{Path, PathBuf};

use crate::fault::Fault;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or argument is outside its range.
    #[error("invalid argument: {0}")]
    InvalidArgument(String),
    /// The pixels, size or resolution do not describe a usable image.
    #[error("invalid image: {0}")]
    InvalidImage(String),
    /// A minutia is not a finite number or lies outside its image.
    #[error("invalid minutia at index {index}: {reason}")]
    InvalidMinutia {
        /// Its place in the caller's list, from 0.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// The input is past a stated limit.
    #[error("{what} is {found}, over the limit of {limit}")]
    LimitExceeded {
        /// The quantity that is limited.
        what: &'static str,
        /// Its value in the input.
        found: u64,
        /// The largest value allowed.
        limit: u64,
    },
    /// Bytes or text do not follow their format, or fail their checksum.
    #[error("damaged or malformed {format}: {reason}")]
    Malformed {
        /// The format that was expected.
        format: &'static str,
        /// What is wrong, and where.
        reason: String,
    },
    /// The input is well formed, but of a kind or version that this build does not read.
    #[error("unsupported: {0}")]
    Unsupported(String),
    /// An xyt file looks like MINDTCT's `-m1`, and its convention was not stated.
    #[error("these minutiae do not fit the native convention: no theta reaches 180, as in -m1")]
    XytConventionNeeded,
    /// The result needs the size of a file's image, and neither the file nor the caller states it.
    #[error("it does not state its image's size")]
    ImageSizeNeeded,
    /// There are too few samples, or too few classes, to train or measure.
    #[error("insufficient data: {0}")]
    InsufficientData(String),
    /// The candidates belong to another image, or were read in the wrong convention.
    #[error(
        "the candidates do not fit the image: {0}; are they another image's, or in another convention such as -m1?"
    )]
    CandidatesDoNotFit(String),
    /// The image shows no ridges.
    #[error("no finger found in the image")]
    NoFinger,
    /// The image shows something of a finger, but no print to go by.
    #[error("bad capture: {0}; {advice}", advice = .0.advice())]
    BadCapture(Fault),
    /// No finger gives such a list of minutiae, and two such lists would match each other.
    #[error("these are no finger's minutiae: {0}")]
    ImplausibleMinutiae(&'static str),
    /// There are too few minutiae to tell one finger from another.
    #[error("too few minutiae: {found}, where {needed} are needed")]
    TooFewMinutiae {
        /// How many there are.
        found: usize,
        /// The fewest that will do.
        needed: usize,
    },
    /// The ridges are too fine or too coarse for a finger even at twice or half the stated resolution.
    #[error(
        "a ridge period of {period:.1} px contradicts the stated {stated_dpi:.0} dpi; it suggests about {likely_dpi:.0} dpi"
    )]
    ResolutionMismatch {
        /// The measured distance between ridges, in the image's pixels.
        period: f32,
        /// The image's resolution.
        stated_dpi: f32,
        /// The resolution at which that period is usual.
        likely_dpi: f32,
    },
    /// An engine's scores were fitted to another descriptor model than its own.
    #[error(
        "the scores were fitted to the descriptor model {expected:08x}, not to {found:08x}; fit them again"
    )]
    ModelMismatch {
        /// The model that the scores were fitted to.
        expected: u32,
        /// The engine's.
        found: u32,
    },
    /// A gallery, or another part of it, already has a template under this id.
    #[error("the id {0} is already taken")]
    DuplicateId(u64),
    /// A gallery has no template under this id.
    #[error("no template has the id {0}")]
    UnknownId(u64),
    /// A gallery's file has changed since that gallery opened or saved it.
    #[error(
        "it has changed since this gallery opened or saved it; open it again, and repeat the change"
    )]
    FileChanged,
    /// A registry has nobody of this id.
    #[error("nobody is enrolled as {0:?}")]
    UnknownPerson(String),
    /// A registry holds this finger already, for another person.
    #[error("this finger is already enrolled for {person:?}, with a score of {score:.0}")]
    DuplicateFinger {
        /// Who has it.
        person: String,
        /// How well it matches theirs.
        score: f32,
    },
    /// One finger is given for two of a person's positions.
    #[error("positions {} and {} have the same finger", .0[0], .0[1])]
    RepeatedFinger([u8; 2]),
    /// Impressions that are given as one finger, or for one position, do not match.
    #[error("the impressions {}are not of one finger", match .position {
        0 => String::new(),
        position => format!("for position {position}, new or enrolled, "),
    })]
    NotOneFinger {
        /// The position that they are given for, or 0.
        position: u8,
    },
    /// A print is too poor to enrol, and no fault of its capture is known.
    #[error("bad capture: its quality is {quality:.2}, where {least} is needed")]
    PoorQuality {
        /// Its template's.
        quality: f32,
        /// The least that is enrolled.
        least: f32,
    },
    /// The key is not the registry's, or only one of them has a key.
    #[error("wrong key: {0}")]
    WrongKey(&'static str),
    /// Another process or handle has held a registry for this many seconds, and still does.
    #[error("it is busy: another process has held it for {0} seconds")]
    Busy(u64),
    /// The caller's extractor gave up on one image, and can go on with others.
    #[error("the extractor gave up on the image: {0}")]
    ExtractionFailed(String),
    /// The caller's extractor or matcher failed.
    #[error("the caller's extractor or matcher failed: {0}")]
    Callback(Box<dyn std::error::Error + Send + Sync>),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Another error, with the file that it is about.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    /// The same error, with a message that starts with `path`.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self::InFile {
            path: path.as_ref().to_owned(),
            cause: Box::new(self),
        }
    }

    /// The error itself, without the file that it is about.
    pub fn without_file(&self) -> &Self {
        match self {
            Self::InFile { cause, .. } => cause.without_file(),
            _ => self,
        }
    }

    /// Whether the print itself is unusable, so that another capture may succeed.
    pub fn is_bad_capture(&self) -> bool {
        matches!(
            self.without_file(),
            Self::NoFinger
                | Self::BadCapture(_)
                | Self::PoorQuality { .. }
                | Self::TooFewMinutiae { .. }
                | Self::ResolutionMismatch { .. }
        )
    }

    pub(crate) fn malformed(format: &'static str, reason: impl ToString) -> Self {
        Self::Malformed {
            format,
            reason: reason.to_string(),
        }
    }
}

pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found > limit {
        return Err(Error::LimitExceeded {
            what,
            found: found as u64,
            limit: limit as u64,
        });
    }
    Ok(())
}

/// Refuses an option outside `range`, or NaN.
pub(crate) fn check_range<T: PartialOrd + std::fmt::Display>(
    what: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    let message = format!("{what} is {value}, outside {low} to {high}");
    Err(Error::InvalidArgument(message))
}
