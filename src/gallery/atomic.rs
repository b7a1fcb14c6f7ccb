//! Replacing a file in one step.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};

/// The sole right to replace a file, among those who ask for it here.
pub(super) struct Replacement {
    path: PathBuf,
    previous: Option<Metadata>,
    _lock: Option<File>,
}

impl Replacement {
    /// Waits until no other replacement of the file is under way.
    pub fn begin(path: &Path) -> Result<Self> {
        loop {
            let (path, previous) = resolve(path)?;
            // No lock can be had on a file that is missing or unreadable, or on some file systems.
            // Windows' locks would shut readers out.
            let lock = File::open(&path)
                .ok()
                .filter(|file| cfg!(unix) && file.lock().is_ok());
            if lock.as_ref().is_none_or(|file| is_at(file, &path)) {
                return Ok(Self {
                    path,
                    previous,
                    _lock: lock,
                });
            }
        }
    }

    /// The file's canonical path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Lets `write` fill a private draft beside the file, and moves it there once it is on the disk.
    pub fn finish<T>(self, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let (folder, name) = folder_and_name(&self.path)?;
        // Not the name itself, which may leave no room for more.
        let prefix = format!(
            ".minutia-draft-{:08x}-",
            crc32fast::hash(name.as_encoded_bytes())
        );
        remove_abandoned_drafts(folder, &prefix);

        let mut draft = tempfile::Builder::new()
            .prefix(&prefix)
            .tempfile_in(folder)?;
        // The lock ends with the process, and so tells a draft in use from an abandoned one. Where
        // the file system has no locks, drafts are never taken for abandoned.
        let _ = draft.as_file().lock();
        let written = write(draft.as_file_mut())?;
        if let Some(previous) = &self.previous {
            inherit_access(draft.as_file(), previous)?;
        }
        draft.as_file().sync_all()?;
        let file = draft.persist(&self.path)?;
        // The file is replaced, so no error may say otherwise. A folder that cannot be listed
        // cannot be opened either; most file systems then commit the move with the file.
        let _ = File::open(folder).unwrap_or(file).sync_all();
        Ok(written)
    }
}

fn folder_and_name(path: &Path) -> Result<(&Path, &OsStr)> {
    path.parent()
        .zip(path.file_name())
        .ok_or(ErrorKind::IsADirectory.into())
}

/// Whether `file` was not replaced while its lock was awaited.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: Result<Metadata>| metadata.ok().map(|file| (file.dev(), file.ino()));
    identity(file.metadata()) == identity(path.metadata())
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}

/// The file that `path` stands for, through any links, and its metadata if it exists.
fn resolve(path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok((fs::canonicalize(path)?, Some(metadata))),
        Ok(_) => Err(Error::other("it is not a regular file")),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(path) {
            Ok(target) => resolve(&path.with_file_name(target)),
            Err(_) => {
                let path = std::path::absolute(path)?;
                let (folder, name) = folder_and_name(&path)?;
                Ok((folder.canonicalize()?.join(name), None))
            }
        },
    }
}

/// A killed save leaves its draft, with templates that may since have been removed.
fn remove_abandoned_drafts(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = (entry.file_name().as_encoded_bytes()).starts_with(prefix.as_bytes());
        // An empty one may be about to be locked.
        let has_content = || (entry.metadata()).is_ok_and(|file| file.is_file() && file.len() > 0);
        let is_free = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if is_draft && has_content() && is_free() {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn inherit_access(draft: &File, previous: &Metadata) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // Only a privileged process can give a file away.
    let _ = fchown(draft, Some(previous.uid()), None);
    // What one group was allowed does not pass to another.
    let allowed = fchown(draft, None, Some(previous.gid())).map_or(0o707, |()| 0o777);
    draft.set_permissions(fs::Permissions::from_mode(previous.mode() & allowed))
}

#[cfg(not(unix))]
fn inherit_access(draft: &File, previous: &Metadata) -> Result<()> {
    draft.set_permissions(previous.permissions())
}
