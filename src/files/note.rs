//! What was decided for the caller about a file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::capture::Bounds;
use crate::formats::{MAX_VIEW_MINUTIAE, Standard};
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
    /// One of a file's several prints was left out.
    PrintLeftOut {
        /// Its place among the file's fingers, from 1.
        number: usize,
        /// Why.
        reason: String,
        /// Whether it could not be decoded. If not, it has no usable finger.
        is_unreadable: bool,
    },
    /// A slap shows more or fewer fingers than it should, so none has a position.
    PositionsUnknown {
        /// The slap's code.
        slap: u8,
        /// How many fingers were found.
        found: usize,
    },
    /// A finger in this box of an image shows too few minutiae, and was left out.
    FingerLeftOut(Bounds),
    /// The file is half as long as the stated size, so it was read as pixels of 4 bits.
    TwoPixelsAByte,
    /// Minutiae at this resolution were written to a format that states none.
    ResolutionNotWritten(f32),
    /// This many finger and impression codes are not in the standard, and became vaguer ones.
    CodesReplaced(usize, Standard),
    /// This many files in a folder have the name of another, which was used.
    SameNamePassedOver(usize),
    /// A verifier kept none of the image's candidates.
    NoneKept,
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
    /// This as a note on the file at `path`.
    pub fn about(self, path: &Path) -> Note {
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
            Self::PrintLeftOut { number, reason, .. } => {
                write!(f, "print {number} is left out: {reason}")
            }
            Self::PositionsUnknown { slap, found } => write!(
                f,
                "slap {slap} shows {found} finger(s), so their positions are not known"
            ),
            Self::FingerLeftOut(Bounds { x, y, .. }) => {
                write!(
                    f,
                    "the finger at ({x}, {y}) is left out: it shows too few minutiae"
                )
            }
            Self::TwoPixelsAByte => f.write_str("read as two pixels a byte, the high half first"),
            Self::ResolutionNotWritten(dpi) => write!(
                f,
                "the minutiae are at {dpi} dpi, a resolution that this format cannot state, and \
                 would be read at {STANDARD_DPI}"
            ),
            Self::CodesReplaced(count, standard) => write!(
                f,
                "{} lacks {count} finger or impression code(s), so a vaguer one was written",
                standard.name()
            ),
            Self::SameNamePassedOver(count) => {
                write!(
                    f,
                    "passed over {count} file(s) with the name of another print"
                )
            }
            Self::NoneKept => f.write_str("no finger found, so no minutiae are kept"),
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
