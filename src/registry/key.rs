//! The secret that seals a registry.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

use aes_gcm::{Aes256Gcm, KeyInit};
use base64::prelude::*;

use super::private_file;
use crate::error::{Error, Result};

/// Far more than a key takes in any form.
const MAX_FILE_BYTES: u64 = 1024;

/// 32 random bytes that seal a registry's templates. Without them the templates are lost.
#[derive(Clone)]
pub struct Key(pub(super) Arc<Aes256Gcm>);

impl Key {
    /// The length of a key.
    pub const BYTES: usize = 32;

    /// The bytes must be random: a password is no key.
    pub fn new(bytes: [u8; Self::BYTES]) -> Self {
        Self(Aes256Gcm::new(&bytes.into()).into())
    }

    /// Makes a random key, and writes it in hexadecimal to a new file that only its owner can read.
    /// A file that is there already stays, and is an error.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let (bytes, path) = (random()?, path.as_ref());
        let digits = String::from_iter(bytes.map(|byte| format!("{byte:02x}")));
        let write = |draft: &Path| {
            let mut file = File::create(draft)?;
            writeln!(file, "{digits}")?;
            Ok(file.sync_all()?)
        };
        private_file::create(path, write).map_err(|error| error.in_file(path))?;
        // Not every folder can be opened, and the file is there by now.
        let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(Self::new(bytes))
    }

    /// Reads a file or pipe of 32 bytes: as they are, in hexadecimal or in base64.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(&path)?
                .take(MAX_FILE_BYTES)
                .read_to_end(&mut bytes)?;
            let reason = "it must hold 32 random bytes: as they are, in hexadecimal or in base64";
            parse(&bytes)
                .map(Self::new)
                .ok_or_else(|| Error::malformed("key", reason))
        };
        read().map_err(|error| error.in_file(&path))
    }
}

fn parse(bytes: &[u8]) -> Option<[u8; Key::BYTES]> {
    if let Ok(raw) = bytes.try_into() {
        return Some(raw);
    }
    let text = String::from_iter(encoding_rs::UTF_8.decode(bytes).0.split_whitespace());
    let digits = Option::<Vec<u32>>::from_iter(text.chars().map(|digit| digit.to_digit(16)));
    let decoded = match digits.as_ref().map(|digits| digits.as_chunks()) {
        Some((pairs, [])) => pairs
            .iter()
            .map(|[high, low]| (16 * high + low) as u8)
            .collect(),
        _ => BASE64_STANDARD.decode(text).ok()?,
    };
    decoded.try_into().ok()
}

pub(super) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(std::io::Error::from)?;
    Ok(bytes)
}

impl std::fmt::Debug for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}
