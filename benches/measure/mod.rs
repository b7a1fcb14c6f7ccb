//! The clock, the memory gauge and the command line that the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;

#[derive(clap::Parser)]
pub struct Filter {
    /// Times only the stages whose names contain this
    #[arg(default_value = "")]
    pub name: String,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The thread's processor time for `work`, and its result. By the wall clock, a busy machine interrupts long work
/// more than short work.
pub fn processor_time<T>(work: impl FnOnce() -> Result<T>) -> Result<(Duration, T)> {
    let start = ThreadTime::now();
    let result = black_box(work()?);
    Ok((start.elapsed(), result))
}

/// The processor seconds of all children that have ended, or NaN where the system does not say.
pub fn children_seconds() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    // Counted from the end of the program's name: the children's user and system time.
    let ticks = |field| {
        stat.rsplit_once(") ")?
            .1
            .split(' ')
            .nth(field)?
            .parse()
            .ok()
    };
    (ticks(13).unwrap_or(f64::NAN) + ticks(14).unwrap_or(f64::NAN)) / TICKS_PER_SECOND
}

/// Keeps the compiler from dropping the work behind `result`.
pub fn used<T>(result: T) -> Result<()> {
    black_box(result);
    Ok(())
}

/// The memory that the process holds, or NaN where the system does not say.
pub fn resident_bytes() -> f64 {
    status_bytes("VmRSS:")
}

/// The most that [`resident_bytes`] has been.
pub fn peak_bytes() -> f64 {
    status_bytes("VmHWM:")
}

fn status_bytes(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
    1024.0 * kilobytes.unwrap_or(f64::NAN)
}

/// The `minutia` command, built for release.
pub fn built_command() -> Result<PathBuf> {
    output(Command::new(env!("CARGO")).args(["build", "--release"]))?;
    Ok(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).with_file_name("release/minutia"))
}

/// What `command` prints. It must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {complaint}");
    Ok(String::from_utf8(output.stdout)?)
}
