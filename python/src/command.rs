//! The `minutia` command.

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs a command line, whose first word is the program's name, and gives its exit status.
#[pyfunction]
pub fn run_command(py: Python, words: Vec<OsString>) -> u8 {
    let status = py.detach(|| minutia_commands::run(words));
    // Rust flushes at exit only in a program of its own. The command has reported any failure.
    let _ = std::io::stdout().flush();
    status.into()
}
