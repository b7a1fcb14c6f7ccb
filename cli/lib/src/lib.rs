//! The `minutia` command as a function. It parses and presents, and the library does the work.

mod commands;
mod inputs;
mod manual;
mod output;
mod progress;
mod status;

use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use crate::commands::{
    audit, compare, convert, evaluate, extract, identify, inspect, rist, train, verify,
};
pub use crate::status::Status;

/// Fingerprint verification, extraction, matching and search.
///
/// Results go to stdout, and notes and progress to stderr. The exit status is 0 when done, 1 when
/// done with files left out, and 2 when not done. A non-match is a result, and gives 0.
#[derive(Parser)]
#[command(
    name = "minutia",
    bin_name = "minutia",
    version,
    propagate_version = true
)]
enum Command {
    Verify(verify::Args),
    Inspect(inspect::Args),
    Extract(extract::Args),
    Compare(compare::Args),
    Identify(identify::Args),
    Convert(convert::Args),
    Evaluate(evaluate::Args),
    Rist(rist::Args),
    Audit(audit::Args),
    #[command(subcommand)]
    Train(train::Model),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs a command line, whose first word is the program's name. It does not end the process.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Status {
    let outcome = match Command::try_parse_from(words) {
        Ok(command) => command.run(),
        Err(usage) => show_usage(&usage),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error);
        Status::NotDone
    })
}

/// The parser gives `--help` and `--version` as errors too.
fn show_usage(usage: &clap::Error) -> Result<Status> {
    usage.print().context("stdout")?;
    Ok(match usage.use_stderr() {
        true => Status::NotDone,
        false => Status::Done,
    })
}

impl Command {
    fn run(&self) -> Result<Status> {
        match self {
            Self::Verify(args) => verify::run(args)?,
            Self::Inspect(args) => return inspect::run(args),
            Self::Extract(args) => extract::run(args)?,
            Self::Compare(args) => compare::run(args)?,
            Self::Identify(args) => return identify::run(args),
            Self::Convert(args) => convert::run(args)?,
            Self::Evaluate(args) => evaluate::run(args)?,
            Self::Rist(args) => rist::run(args)?,
            Self::Audit(args) => audit::run(args)?,
            Self::Train(model) => train::run(model)?,
            Self::Completions(args) => manual::completions(args, Self::command())?,
            Self::Man(args) => manual::man(args, Self::command())?,
        }
        Ok(Status::Done)
    }
}

#[test]
fn the_arguments_of_every_subcommand_are_consistent() {
    Command::command().debug_assert();
}
