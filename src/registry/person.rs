//! A person, as a registry gives them back.

use super::finger::Finger;
use crate::error::{Error, Result, check_limit};

/// The longest id, in bytes of UTF-8.
pub const MAX_ID_BYTES: usize = 1024;

/// An enrolled person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Person {
    /// As it was given.
    pub id: String,
    /// In the order of their positions.
    pub fingers: Vec<Finger>,
}

/// What a list says of a person.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// As it was given.
    pub id: String,
    /// Each finger's position, or 0 if that is not known.
    pub positions: Vec<u8>,
    /// How many captures those fingers were made of.
    pub captures: usize,
}

/// An empty id is more likely an unset variable, and C could not read one with a zero.
pub(super) fn check_id(id: &str) -> Result<()> {
    check_limit(
        "the length of a person's id in bytes",
        id.len(),
        MAX_ID_BYTES,
    )?;
    match id.is_empty() || id.contains('\0') {
        true => Err(Error::InvalidArgument(
            "a person's id is empty, or has the character 0".into(),
        )),
        false => Ok(()),
    }
}
