//! The `minutia` command as a function. It parses and presents, and the library does the work.

mod batch;
mod commands;
mod galleries;
mod inputs;
mod json;
mod manual;
mod output;
mod progress;
mod registries;
mod sets;
mod status;
mod thresholds;

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use crate::commands::{
    audit, bozorth3, check, compare, convert, dedupe, enrol, evaluate, export, extract, identify,
    import, inspect, keys, list, mindtct, remove, rist, train, verify,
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
    #[command(alias = "enroll")]
    Enrol(enrol::Args),
    Check(check::Args),
    Identify(identify::Args),
    List(list::Args),
    Remove(remove::Args),
    Dedupe(dedupe::Args),
    Import(import::Args),
    Export(export::Args),
    Keygen(keys::KeygenArgs),
    Rekey(keys::RekeyArgs),
    Convert(convert::Args),
    Evaluate(evaluate::Args),
    Rist(rist::Args),
    Audit(audit::Args),
    Mindtct(mindtct::Args),
    Bozorth3(bozorth3::Args),
    #[command(subcommand)]
    Train(train::Model),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// The subcommands that stand in for NBIS's programs.
const NBIS_PROGRAMS: [&str; 2] = ["mindtct", "bozorth3"];

/// Runs a command line, whose first word is the program's name. It does not end the process.
///
/// A program named `mindtct` or `bozorth3` runs that subcommand.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>) -> Status {
    let mut words = Vec::from_iter(words.into_iter().map(Into::into));
    let program = words.first().and_then(|word| Path::new(word).file_stem());
    if let Some(name) = NBIS_PROGRAMS
        .iter()
        .find(|&&name| program == Some(name.as_ref()))
    {
        words.insert(1, name.into());
    }
    let is_nbis = (words.get(1)).is_some_and(|word| NBIS_PROGRAMS.iter().any(|name| word == name));
    if is_nbis && words[2..] == ["-version"] {
        words[2] = "--version".into();
    }
    let outcome = match Command::try_parse_from(words) {
        Ok(command) => command.run(),
        Err(usage) => show_usage(&usage),
    };
    let status = outcome.unwrap_or_else(|error| {
        output::error(&error);
        Status::NotDone
    });
    match status {
        Status::NotDone if is_nbis => Status::NbisError,
        _ => status,
    }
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
            Self::Verify(args) => return verify::run(args),
            Self::Inspect(args) => return inspect::run(args),
            Self::Extract(args) => return extract::run(args),
            Self::Compare(args) => return compare::run(args),
            Self::Identify(args) => return identify::run(args),
            Self::Enrol(args) => return enrol::run(args),
            Self::Check(args) => return check::run(args),
            Self::Dedupe(args) => return dedupe::run(args),
            Self::Import(args) => return import::run(args),
            Self::Export(args) => return export::run(args),
            Self::Convert(args) => return convert::run(args),
            Self::Evaluate(args) => return evaluate::run(args),
            Self::Rist(args) => return rist::run(args),
            Self::Audit(args) => return audit::run(args),
            Self::Bozorth3(args) => return bozorth3::run(args),
            Self::Mindtct(args) => mindtct::run(args)?,
            Self::List(args) => list::run(args)?,
            Self::Remove(args) => remove::run(args)?,
            Self::Keygen(args) => keys::keygen(args)?,
            Self::Rekey(args) => keys::rekey(args)?,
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
