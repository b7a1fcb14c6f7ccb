//! Results to stdout and to files, and notes and errors to stderr.

use std::fmt::{Arguments, Display};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use minutia::Error;
use minutia::files::{NoteKind, Noted};

/// Writes a result to stdout. Unlike `print!`, it does not panic when the reader has gone.
pub fn print(output: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout();
    let written = stdout.write_all(output.as_ref());
    written.and_then(|()| stdout.flush()).context("stdout")
}

/// Lets `writeln!` go through [`print()`].
pub struct Stdout;

impl Stdout {
    pub fn write_fmt(&self, text: Arguments) -> Result<()> {
        print(text.to_string())
    }
}

/// Writes a result to a file, and says so on stderr.
pub fn save(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| path.display().to_string())?;
    say(format_args!("wrote {}", path.display()));
    Ok(())
}

/// The last part of `path`, to name a result by.
pub fn short_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

/// Tells the user of something that was decided for them about a file.
pub fn note(path: &Path, what: impl Display) {
    say(format_args!("note: {}: {what}", path.display()));
}

/// The value, once its notes are shown, each with the option that would settle it.
pub fn noted<T>(Noted { value, notes }: Noted<T>) -> T {
    for each in notes {
        let hint = match each.kind {
            NoteKind::ResolutionAssumed => " (see --dpi)",
            NoteKind::SizeAssumed(..) => " (see --size)",
            _ => "",
        };
        note(&each.path, format_args!("{}{hint}", each.kind));
    }
    value
}

/// Says in one line why a command failed, with the option that would mend it.
pub fn error(error: &anyhow::Error) {
    let hint = match error.downcast_ref().map(Error::without_file) {
        Some(Error::XytConventionNeeded) => "; say --from m1, or --from xyt if they are native",
        Some(Error::ImageSizeNeeded) => ": give --size WxH",
        _ => "",
    };
    say(format_args!("error: {error:#}{hint}"));
}

/// If stderr cannot be written, there is nowhere left to say so.
fn say(line: Arguments) {
    writeln!(std::io::stderr(), "{line}").ok();
}
