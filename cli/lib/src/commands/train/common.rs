//! The data, the seed and the file to write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use minutia::dataset::{Dataset, Set};

use crate::inputs::Inputs;
use crate::output::{Stdout, noted};
use crate::progress::with_spinner;

/// What every model's training takes.
#[derive(Args)]
pub struct Common {
    /// The data folder [default: $MINUTIA_DATA].
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The same seed and data give the same model.
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Where to write the model.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

impl Common {
    pub fn dataset(&self) -> Result<Dataset> {
        let root = self
            .data
            .clone()
            .or_else(|| std::env::var_os("MINUTIA_DATA").map(PathBuf::from));
        Ok(Dataset {
            options: self.inputs.options(),
            ..Dataset::new(root.context("--data or MINUTIA_DATA must name the data folder")?)
        })
    }

    /// The training sets, with MINDTCT's candidates.
    pub fn sets(&self, needs_candidates: bool) -> Result<Vec<Set>> {
        self.check_out()
            .with_context(|| self.out.display().to_string())?;
        let dataset = Dataset {
            needs_candidates,
            ..self.dataset()?
        };
        Ok(noted(with_spinner("reading the prints", || {
            dataset.sets("train")
        })?))
    }

    /// Refuses a place that cannot take the model, before the time is spent.
    fn check_out(&self) -> Result<()> {
        ensure!(!self.out.is_dir(), "it is a folder");
        let out = std::path::absolute(&self.out)?;
        if !out.exists() {
            tempfile::tempfile_in(out.parent().unwrap_or(Path::new(".")))?;
        }
        Ok(())
    }

    /// Writes the model and says where.
    pub fn save(&self, model: &[u8]) -> Result<()> {
        std::fs::write(&self.out, model).with_context(|| self.out.display().to_string())?;
        writeln!(
            Stdout,
            "wrote {} ({} bytes)",
            self.out.display(),
            model.len()
        )
    }
}
