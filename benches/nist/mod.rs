//! NIST's own MINDTCT and BOZORTH3, built from C and run as a child.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use minutia::Image;

use crate::measure::output;

/// Prints the time of one `item`. The ratios do not need it, so a machine with no C compiler, or
/// without NIST's sources, only says so.
pub fn report(name: &str, item: &str, micros: impl FnOnce() -> Result<f64>) {
    match micros() {
        Ok(micros) => println!("NIST      {micros:>10.1} us {item}: {name}"),
        Err(error) => eprintln!("NIST's own {name} was not timed: {error}"),
    }
}

pub fn micros_an_image<'a>(images: impl Iterator<Item = &'a Image>) -> Result<f64> {
    let mut input = Vec::new();
    for image in images {
        write!(
            input,
            "{} {} {};",
            image.width(),
            image.height(),
            image.dpi()
        )?;
        input.extend(image.pixels());
    }
    run("images", &input)
}

pub fn micros_a_pair(
    lists: &[Vec<fprint_bozorth3::Minutia>],
    pairs: &[(usize, usize)],
) -> Result<f64> {
    let mut input = Vec::new();
    for list in pairs.iter().flat_map(|&(a, b)| [&lists[a], &lists[b]]) {
        let mut rows = Vec::from_iter(list.iter().map(|row| (row.x, row.y, row.theta)));
        rows.sort_unstable();
        writeln!(input, "{}", rows.len())?;
        for (x, y, theta) in rows {
            writeln!(input, "{x} {y} {theta}")?;
        }
    }
    run("pairs", &input)
}

fn run(mode: &str, input: &[u8]) -> Result<f64> {
    let (root, build) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        Path::new(env!("CARGO_TARGET_TMPDIR")),
    );
    let program = build.join("nist-times");
    let mut make = Command::new("make");
    output(
        make.current_dir(root.join("examples/c"))
            .arg(format!("BUILD={}", build.display()))
            .arg(&program),
    )?;
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, input)?;
    Ok(
        output(Command::new(program).arg(mode).stdin(file.reopen()?))?
            .trim()
            .parse()?,
    )
}
