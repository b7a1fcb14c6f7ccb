//! What the examples, benchmarks and tests share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod data;

pub mod inputs;

pub mod measure;

pub mod nbis;

pub mod pipeline;

use std::process::ExitCode;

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
