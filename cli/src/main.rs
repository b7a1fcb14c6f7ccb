//! The `minutia` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    minutia_commands::run(std::env::args_os()).into()
}
