//! Any file as prints: opening it, listing a folder of them, and converting minutiae.
//!
//! What had to be assumed or left out comes back beside the result, as [`Note`]s.

mod convert;
mod folder;
mod note;
mod open;
mod options;
mod print;
mod reader;

pub use convert::{Target, convert};
pub use folder::PrintFile;
pub(crate) use folder::finger_of;
pub use note::{Note, NoteKind, Noted};
pub use options::{OpenOptions, XytConvention};
pub use print::{MinutiaList, Print};
