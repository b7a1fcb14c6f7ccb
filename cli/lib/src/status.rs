//! How a command ended.

use std::process::ExitCode;

/// How a command ended. It converts to the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It gave its result, which may be a non-match.
    Done,
    /// It gave its result, without some files that it named on stderr.
    FilesLeftOut,
    /// It gave no result, or not all of it, and said why on stderr.
    NotDone,
    /// `mindtct` or `bozorth3` failed, for which NBIS has the status 1.
    NbisError,
}

impl From<Status> for u8 {
    fn from(status: Status) -> Self {
        match status {
            Status::Done => 0,
            Status::FilesLeftOut | Status::NbisError => 1,
            Status::NotDone => 2,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        u8::from(status).into()
    }
}
