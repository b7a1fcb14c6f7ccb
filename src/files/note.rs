//! What was decided for the caller about a file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::formats::MAX_VIEW_MINUTIAE;
use crate::image::STANDARD_DPI;

/// A result, and what its user should be told about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Noted<T> {
    /// The result.
    pub value: T,
    /// In the order in which they arose.
    pub notes: Vec<Note>,
}

impl<T> Noted<T> {
    /// The value, with its notes added to `notes`.
    pub fn noting(self, notes: &mut Vec<Note>) -> T {
        notes.extend(self.notes);
        self.value
    }
}

/// Something that was assumed about a file, or left out of it. It prints as one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The file.
    pub path: PathBuf,
    /// What was decided.
    pub kind: NoteKind,
}

/// What a [`Note`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoteKind {
    /// There is no usable resolution, so it is taken as 500 dpi.
    ResolutionAssumed,
    /// The file states two resolutions, and the image was stretched to the finer.
    Resampled {
        /// The file's resolution across and down.
        dpi: (f32, f32),
        /// The stretched image's width and height.
        size: (usize, usize),
    },
    /// There is no image size, so it is taken as this width and height.
    SizeAssumed(usize, usize),
    /// Only the first was used of this many views.
    FirstViewOnly(usize),
    /// The file holds no minutiae.
    NoMinutiae,
    /// This many minutiae did not fit into a record.
    MinutiaeDropped(usize),
    /// This many of a record's extension blocks have no place in the other standard.
    ExtensionsDropped(usize),
    /// A data set lacks this table of candidates.
    NoCandidates,
    /// A data set's table has rows for images that are not there.
    RowsWithoutImage {
        /// The names of those images.
        names: Vec<String>,
        /// Where they were looked for.
        folder: PathBuf,
    },
}

impl NoteKind {
    pub(crate) fn about(self, path: &Path) -> Note {
        Note {
            path: path.to_owned(),
            kind: self,
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.kind)
    }
}

impl fmt::Display for NoteKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ResolutionAssumed => {
                write!(f, "no usable resolution, so {STANDARD_DPI} dpi is assumed")
            }
            Self::Resampled {
                dpi: (x, y),
                size: (width, height),
            } => {
                write!(
                    f,
                    "{x}x{y} dpi; positions are in square pixels, {width}x{height}"
                )
            }
            Self::SizeAssumed(width, height) => {
                write!(f, "no image size, so {width}x{height} is assumed")
            }
            Self::FirstViewOnly(views) => write!(f, "using the first of {views} views"),
            Self::NoMinutiae => f.write_str("it holds no minutiae"),
            Self::MinutiaeDropped(count) => write!(
                f,
                "a view holds {MAX_VIEW_MINUTIAE} minutiae, so the {count} of lowest quality were dropped"
            ),
            Self::ExtensionsDropped(count) => {
                write!(
                    f,
                    "{count} standard extension block(s) could not be carried over"
                )
            }
            Self::NoCandidates => {
                f.write_str("no such table, so the built-in extractor's candidates are used")
            }
            Self::RowsWithoutImage { names, folder } => {
                let (count, folder) = (names.len(), folder.display());
                write!(f, "left out {count} name(s) with no image in {folder}")?;
                names
                    .first()
                    .map_or(Ok(()), |name| write!(f, ", such as {name:?}"))
            }
        }
    }
}
