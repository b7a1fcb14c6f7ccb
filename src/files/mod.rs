//! Any file as prints or fingers: opening it, finding them in folders, and converting minutiae.
//!
//! What had to be assumed or left out comes back beside the result, as [`Note`]s.

mod best;
#[cfg(feature = "registry")]
pub(crate) mod captures;
mod convert;
mod find;
mod finger;
mod folder;
mod input;
mod layout;
mod located;
mod note;
mod open;
mod options;
mod print;
mod reader;

pub use best::{BestPair, FileSample};
pub use convert::{Conversion, Converted, Target};
pub use finger::{FileFinger, numbered_name};
pub use folder::PrintFile;
#[cfg(feature = "evaluate")]
pub(crate) use folder::finger_of;
pub use input::{AsInput, Input};
pub use located::{Inspection, Located};
pub use note::{Note, NoteKind, Noted};
pub use options::{OpenOptions, Wanted, XytConvention};
pub use print::{Entry, MinutiaList, Print};
