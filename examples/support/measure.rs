//! What the programs that measure a pipeline share.

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use minutia::evaluate::{NamedPrint, Progress};

use super::inputs::{Inputs, PrintFile};
use super::pipeline::Pipeline;

/// Every image in `folder`, in the order of their names.
pub fn prints(inputs: &Inputs, folder: &Path) -> Result<Vec<NamedPrint>> {
    let read = |file: PrintFile| Ok(NamedPrint::new(file.name, inputs.image(&file.path)?));
    inputs.prints(folder)?.into_iter().map(read).collect()
}

/// Shows a measurement's progress on stderr until it is dropped.
pub fn progress_bar() -> impl Fn(Progress) {
    let style =
        ProgressStyle::with_template("{msg:>10} {wide_bar} {pos}/{len}").expect("a valid template");
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    move |progress| {
        bar.set_message(progress.step);
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    }
}

/// The pipeline's name on the command line.
pub fn name_of(pipeline: Pipeline) -> String {
    let value = pipeline.to_possible_value();
    value
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

/// The last part of `path`, to name a result by.
pub fn short_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// Writes a result, and says where on stderr.
pub fn save(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| path.display().to_string())?;
    eprintln!("wrote {}", path.display());
    Ok(())
}
