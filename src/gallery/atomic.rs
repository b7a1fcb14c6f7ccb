//! Replacing a file in one step.

use std::fs::{self, File, Metadata};
use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};

/// Lets `write` fill a private draft beside `path`, and moves it there once it is on the disk.
pub(super) fn replace(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let (path, previous) = resolve(path)?;
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return Err(ErrorKind::IsADirectory.into());
    };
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
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    if let Some(previous) = previous {
        inherit_access(draft.as_file(), &previous)?;
    }
    draft.persist(&path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}

/// The file that `path` stands for, through any links, and its metadata if it exists.
fn resolve(path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok((fs::canonicalize(path)?, Some(metadata))),
        Ok(_) => Err(Error::other("it is not a regular file")),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(path) {
            Ok(target) => resolve(&path.with_file_name(target)),
            Err(_) => Ok((std::path::absolute(path)?, None)),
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
