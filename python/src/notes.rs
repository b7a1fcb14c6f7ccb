//! What was assumed about a file, or left out of it, as warnings.

use std::mem::discriminant;

use minutia::files::{Note, Noted};
use pyo3::prelude::*;

use crate::errors::Result;
use crate::running::released;

pub fn warn(py: Python, message: String) -> PyResult<()> {
    let category = py.import("minutia.errors")?.getattr("FileWarning")?;
    py.import("warnings")?
        .call_method1("warn", (message, category))?;
    Ok(())
}

/// One warning for each kind of note, so that a large batch does not give one for each file.
pub fn warn_of(py: Python, mut notes: Vec<Note>) -> PyResult<()> {
    while let Some(first) = notes.first().cloned() {
        let count = notes.len();
        notes.retain(|note| discriminant(&note.kind) != discriminant(&first.kind));
        match count - notes.len() - 1 {
            0 => warn(py, first.to_string())?,
            more => warn(py, format!("{first} (and {more} more like it)"))?,
        }
    }
    Ok(())
}

/// Runs `open` without the GIL, and warns of its notes.
pub fn opened<T: Send>(
    py: Python,
    open: impl FnOnce() -> minutia::Result<Noted<T>> + Send,
) -> Result<T> {
    let Noted { value, notes } = released(py, || Ok(open()?))?;
    warn_of(py, notes)?;
    Ok(value)
}

pub fn without_notes<T>(value: T) -> Noted<T> {
    Noted {
        value,
        notes: Vec::new(),
    }
}
