//! What the examples, benchmarks and tests share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod data;
pub mod drawing;

pub mod inputs;

pub mod measure;

pub mod nbis;

pub mod pipeline;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

/// Writes a result to stdout. Unlike `print!`, it does not panic when the reader has gone.
pub fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout();
    stdout.write_all(output.as_ref())?;
    Ok(stdout.flush()?)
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
