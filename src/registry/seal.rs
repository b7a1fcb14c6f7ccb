//! A row's content under a key, or in the clear.
//!
//! Sealed bytes are a random nonce, AES-256-GCM's ciphertext and its tag. Random nonces serve for
//! 2³² rows under one key.

use std::borrow::Cow;

use aes_gcm::AeadInOut;

use super::key::{Key, random};
use crate::error::{Error, Result};

const NONCE_BYTES: usize = 12;
const TAG_BYTES: usize = 16;

/// A key that is known to be the registry's, with its check; or none, for a registry in the clear.
pub(super) struct Seal(Option<(Key, Vec<u8>)>);

impl Seal {
    /// For a registry that is sealed anew.
    pub fn new(key: Option<&Key>) -> Result<Self> {
        let with_check = |key: &Key| Ok((key.clone(), encrypt(key, &[], &[])?));
        key.map(with_check).transpose().map(Self)
    }

    /// For a registry that holds `check`.
    pub fn checked(key: Option<&Key>, check: Option<Vec<u8>>) -> Result<Self> {
        let reason = match (key, check) {
            (None, None) => return Ok(Self(None)),
            (Some(key), Some(check)) if decrypt(key, &[], &check).is_some() => {
                return Ok(Self(Some((key.clone(), check))));
            }
            (Some(_), Some(_)) => "the registry is sealed with another",
            (None, Some(_)) => "the registry is sealed, and no key was given",
            (Some(_), None) => "the registry is not sealed; seal it by changing its key",
        };
        Err(Error::WrongKey(reason))
    }

    /// Nothing, sealed. It tells the right key, and differs for each registry.
    pub fn check(&self) -> Option<&[u8]> {
        self.0.as_ref().map(|(_, check)| &check[..])
    }

    /// `content`, bound to this registry and to `owner`.
    pub fn close<'a>(&self, owner: &[u8], content: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        match &self.0 {
            Some((key, check)) => encrypt(key, &[check, owner].concat(), content).map(Cow::Owned),
            None => Ok(content.into()),
        }
    }

    pub fn open<'a>(&self, owner: &[u8], stored: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        match &self.0 {
            Some((key, check)) => decrypt(key, &[check, owner].concat(), stored).map(Cow::Owned),
            None => Some(stored.into()),
        }
    }
}

fn encrypt(key: &Key, bound_to: &[u8], content: &[u8]) -> Result<Vec<u8>> {
    let nonce = random::<NONCE_BYTES>()?;
    let mut sealed = [&nonce, content].concat();
    let body = (&mut sealed[NONCE_BYTES..]).into();
    let tag = key.0.encrypt_inout_detached(&nonce.into(), bound_to, body);
    sealed.extend(tag.expect("a row is far below the cipher's limit"));
    Ok(sealed)
}

fn decrypt(key: &Key, bound_to: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
    let (nonce, rest) = sealed.split_first_chunk::<NONCE_BYTES>()?;
    let (body, tag) = rest.split_last_chunk::<TAG_BYTES>()?;
    let mut content = body.to_vec();
    let buffer = content.as_mut_slice().into();
    let opened = key
        .0
        .decrypt_inout_detached(nonce.into(), bound_to, buffer, tag.into());
    opened.ok().map(|()| content)
}
