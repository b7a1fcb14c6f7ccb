//! The SQLite file: opening it, its schema, and its errors.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::key::Key;
use super::padding::PAGE_BYTES;
use super::private_file;
use super::seal::Seal;
use crate::error::{Error, Result};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"MNTA");
const VERSION: i32 = 1;
/// How long a call waits for other processes.
const PATIENCE: Duration = Duration::from_secs(60);

/// A finger's row never changes but for its seal: it is removed, and another is added. Both count
/// as a revision, so the changes since any revision are two ranges of keys.
const SCHEMA: &str = "
CREATE TABLE registry (
    revision INTEGER NOT NULL,
    people INTEGER NOT NULL,
    key_check BLOB
) STRICT;
CREATE TABLE fingers (
    revision INTEGER PRIMARY KEY,
    person TEXT NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('impressions', 'touches')),
    captures INTEGER NOT NULL,
    padding BLOB NOT NULL,
    content BLOB NOT NULL
) STRICT;
CREATE INDEX fingers_of_people ON fingers (person, position, captures);
CREATE TABLE removals (
    revision INTEGER PRIMARY KEY,
    finger INTEGER NOT NULL
) STRICT;";

/// The rollback journal, which is the default, is gone after each commit with all that it held.
/// `EXTRA` puts that on the disk too. Until `cache_spill` pages have changed, a long transaction
/// leaves the file to readers.
const SETTINGS: &str = "
PRAGMA synchronous = EXTRA;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
PRAGMA trusted_schema = OFF;
PRAGMA cache_spill = 500000;";

/// A connection, and the key that it was opened with.
pub(super) struct Database {
    pub connection: Connection,
    pub key: Option<Key>,
}

impl Database {
    pub fn open(path: &Path, may_create: bool, key: Option<Key>) -> Result<Self> {
        // SQLite takes some relative names, such as `:memory:`, for no file.
        let path = std::path::absolute(path)?;
        if may_create && !path.exists() {
            // The journal of a deleted registry would be played into any file but an empty one.
            let mut journal = path.clone().into_os_string();
            journal.push("-journal");
            let fill = |draft: &Path| match Path::new(&journal).exists() {
                true => Ok(()),
                false => Self::open(draft, true, key.clone()).map(drop),
            };
            match private_file::create(&path, fill) {
                // Another process came first.
                Err(Error::Io(error)) if error.kind() == ErrorKind::AlreadyExists => (),
                created => created?,
            }
        }
        if !path.metadata()?.is_file() {
            return Err(malformed("it is not a regular file"));
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch(SETTINGS)?;
        let mut database = Self { connection, key };
        // The first read has undone any creation that was killed.
        if pragma(&database.connection, "page_count")? == 0 && path.metadata()?.len() == 0 {
            match may_create {
                true => database.create(&path)?,
                false => return Err(malformed("the file is empty")),
            }
        }
        if pragma(&database.connection, "application_id")? != APPLICATION_ID {
            return Err(malformed(
                "it is not a registry, but another SQLite database",
            ));
        }
        match pragma(&database.connection, "user_version")? {
            VERSION => Ok(database),
            other => Err(Error::Unsupported(format!(
                "registry of version {other}; this build reads up to version {VERSION}"
            ))),
        }
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn create(&mut self, path: &Path) -> Result<()> {
        // The empty file may be the caller's own. A journal gets the same mode.
        #[cfg(unix)]
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        self.connection
            .pragma_update(None, "page_size", PAGE_BYTES as i32)?;
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have come first.
        if pragma(&transaction, "application_id")? == 0 {
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
            transaction.execute_batch(SCHEMA)?;
            let seal = Seal::new(self.key.as_ref())?;
            transaction.execute("INSERT INTO registry VALUES (0, 0, ?)", [seal.check()])?;
        }
        Ok(transaction.commit()?)
    }
}

fn pragma(connection: &Connection, name: &str) -> Result<i32> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

pub(super) fn malformed(reason: impl ToString) -> Error {
    Error::malformed("registry", reason)
}

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let kind = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => return Self::Busy(PATIENCE.as_secs()),
            Some(ErrorCode::NotADatabase) => {
                return malformed("it does not start as a registry does");
            }
            None
            | Some(
                ErrorCode::DatabaseCorrupt | ErrorCode::ConstraintViolation | ErrorCode::Unknown,
            ) => {
                return malformed(error);
            }
            Some(ErrorCode::DiskFull) => ErrorKind::StorageFull,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => ErrorKind::PermissionDenied,
            Some(_) => ErrorKind::Other,
        };
        std::io::Error::new(kind, error.to_string()).into()
    }
}
