//! Results to stdout and to files, and notes and errors to stderr.

use std::fmt::{Arguments, Display};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::Error;
use minutia::files::{NoteKind, Noted, PrintFile, numbered_name};
pub use minutia::formats::to_cell as cell;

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

/// A line of `names`, parted by tabs.
pub fn row<const N: usize>(names: [&str; N]) -> String {
    names.map(cell).join("\t") + "\n"
}

/// Each line of `text` after `name`, with tabs for its spaces.
pub fn named_rows(name: &str, text: &str) -> String {
    let name = cell(name);
    let row = |line: &str| format!("{name}\t{}\n", line.replace(' ', "\t"));
    text.lines().map(row).collect()
}

/// Writes a result to a file.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| path.display().to_string())
}

/// Writes what finger `number` of `source` gave, under its name in `folder`, and says where.
pub fn write_in(
    folder: &Path,
    source: &PrintFile,
    number: Option<usize>,
    extension: &str,
    bytes: impl AsRef<[u8]>,
) -> Result<PathBuf> {
    let path = folder.join(format!(
        "{}.{extension}",
        numbered_name(&source.name, number)
    ));
    let parent = path.parent().unwrap_or(folder);
    std::fs::create_dir_all(parent).with_context(|| parent.display().to_string())?;
    let is_source = |target| source.path.canonicalize().is_ok_and(|own| own == target);
    ensure!(
        !path.canonicalize().is_ok_and(is_source),
        "{}: the result would replace it; name another folder",
        path.display()
    );
    write(&path, bytes).map(|()| path)
}

/// Writes a result to a file, and says so on stderr.
pub fn save(path: &Path, text: &str) -> Result<()> {
    write(path, text)?;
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
            NoteKind::ResolutionNotWritten(_) => " (read it with --dpi, or see --rescale)",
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
        Some(Error::DuplicateFinger { .. } | Error::RepeatedFinger(_)) => {
            " (see --allow-duplicates)"
        }
        Some(Error::NotOneFinger { position: 0 }) => {
            "; enrol each finger with a command of its own"
        }
        Some(Error::PoorQuality { .. }) => " (see --min-quality)",
        Some(Error::WrongKey(_)) => " (see --key and `minutia rekey`)",
        _ => "",
    };
    say(format_args!("error: {error:#}{hint}"));
}

/// If stderr cannot be written, there is nowhere left to say so.
pub fn say(line: Arguments) {
    writeln!(std::io::stderr(), "{line}").ok();
}
