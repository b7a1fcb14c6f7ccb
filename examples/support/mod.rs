//! What the examples, benchmarks and tests share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod data;
#[cfg(feature = "plots")]
pub mod drawing;
pub mod inputs;
pub mod measure;
pub mod nbis;
pub mod pipeline;
pub mod table;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;

/// Writes a result to stdout. Unlike `print!`, it does not panic when the reader has gone.
pub fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout();
    let written = stdout.write_all(output.as_ref());
    written.and_then(|()| stdout.flush()).context("stdout")
}

/// Lets `writeln!` go through [`print`].
pub struct Stdout;

impl Stdout {
    pub fn write_fmt(&self, text: std::fmt::Arguments) -> anyhow::Result<()> {
        print(text.to_string())
    }
}

/// Reads a stored model, with errors that name its file.
pub fn load<T>(path: &Path, parse: fn(&[u8]) -> minutia::Result<T>) -> minutia::Result<T> {
    let (_, bytes) = minutia::formats::read_file(path)?;
    parse(&bytes).map_err(|error| error.in_file(path))
}

/// Ends a program: on failure with one line on stderr and status 1.
pub fn exit(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
