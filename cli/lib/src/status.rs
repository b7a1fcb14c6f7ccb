//! How a command ended.

use std::process::ExitCode;

/// How a command ended. Its number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// It gave its result, which may be a non-match.
    Done = 0,
    /// It gave its result, without some files that it named on stderr.
    FilesLeftOut = 1,
    /// It gave no result, or not all of it, and said why on stderr.
    NotDone = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
