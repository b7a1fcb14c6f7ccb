//! What a gallery remembers of the files that it opened or saved.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Result, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file's length and its last checksum, which depends on all the pages before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp(u64, [u8; 4]);

impl Stamp {
    pub fn of(mut file: &File) -> Result<Self> {
        let (length, mut checksum) = (file.metadata()?.len(), [0; 4]);
        if let Some(start) = length.checked_sub(checksum.len() as u64) {
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut checksum)?;
        }
        Ok(Self(length, checksum))
    }
}

/// By the files' canonical paths.
#[derive(Default)]
pub(super) struct Stamps(Mutex<HashMap<PathBuf, Stamp>>);

impl Stamps {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Stamps {
    fn clone(&self) -> Self {
        Self(self.lock().clone().into())
    }
}
