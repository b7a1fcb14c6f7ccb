//! Telling files apart by content, and reading them within their limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::kind::{FileKind, Limit};
use super::{min, text, unknown, wrapped, xyt};
use crate::error::{Result, check_limit};

/// How much of a file's start decides its kind.
const HEAD_BYTES: usize = 4096;

impl FileKind {
    /// The kind of a file that starts with `bytes`. Raw pixels and card records have none.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Self::by_signature(bytes).or_else(|| {
            let head = text::plain(head_of(bytes))?;
            if wrapped::is_start(&head) {
                Some(Self::Wrapped)
            } else if text::lines(&head).any(min::is_header) {
                Some(Self::Min)
            } else {
                xyt::is_start(&head).then_some(Self::Xyt)
            }
        })
    }

    /// The kind of the file at `path`, of which only the start is read. Errors name it.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Self> {
        let kind = open_head(path.as_ref()).and_then(|(_, head)| Self::known(&head));
        kind.map_err(|error| error.in_file(path))
    }

    /// As [`of`](Self::of), with an error that says what the file looks like.
    pub(crate) fn known(bytes: &[u8]) -> Result<Self> {
        Self::of(bytes).ok_or_else(|| unknown::refusal(head_of(bytes)))
    }
}

fn head_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(HEAD_BYTES)]
}

/// Reads a file or pipe of any known kind. One past its kind's limit is refused from its first
/// bytes and its length. Errors name the file.
pub fn read_file(path: impl AsRef<Path>) -> Result<(FileKind, Vec<u8>)> {
    let read = || -> Result<_> {
        let bytes = read_within(path.as_ref(), |head, _| Ok(FileKind::known(head)?.limit()))?;
        Ok((FileKind::known(&bytes)?, bytes))
    };
    read().map_err(|error| error.in_file(&path))
}

/// Reads a file within the limit that its first bytes and its length give. A pipe has no length.
pub(crate) fn read_within(
    path: &Path,
    limit_of: impl FnOnce(&[u8], Option<usize>) -> Result<Limit>,
) -> Result<Vec<u8>> {
    let (file, mut bytes) = open_head(path)?;
    let metadata = file.metadata()?;
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    let (what, limit) = limit_of(&bytes, metadata.is_file().then_some(length))?;
    check_limit(what, length, limit)?;
    bytes.reserve(length);
    file.take(limit as u64).read_to_end(&mut bytes)?;
    check_limit(what, bytes.len(), limit)?;
    Ok(bytes)
}

fn open_head(path: &Path) -> Result<(File, Vec<u8>)> {
    let (mut file, mut head) = (File::open(path)?, Vec::with_capacity(HEAD_BYTES));
    (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok((file, head))
}
