//! Rebuilds an embedded model from the data folder.

mod classic;
mod matcher;
mod networks;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};
use indicatif::ProgressBar;
use minutia::matching::Basis;
use support::Stdout;
use support::data::{self, Set};
use support::inputs::Inputs;

/// Trains a model on the `train` part of a data folder.
#[derive(Parser)]
enum Command {
    /// The default verifier, which also corrects.
    Verifier(networks::VerifierOptions),
    /// The descriptor of the ridges around a minutia.
    Texture(networks::Options),
    /// The verifier of wedge energies and a 180-10-1 network.
    Wedge(Common),
    /// The verifier of a Gabor expansion and a Bayes classifier.
    Gabor(Common),
    /// The verifier that sees the features of both.
    Fused(Common),
    /// The matcher's descriptor for minutiae alone.
    Geometry(Common),
    /// The scores and quality of templates of minutiae alone.
    GeometryScores(Common),
    /// The scores and quality of templates with texture.
    TextureScores(Common),
}

/// What every model's training takes.
#[derive(Args)]
struct Common {
    /// The data folder [default: $MINUTIA_DATA].
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The same seed and data give the same model.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to write the model.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

impl Common {
    fn root(&self) -> Result<PathBuf> {
        self.data.clone().map_or_else(data::root, Ok)
    }

    /// The training sets, with MINDTCT's candidates.
    fn sets(&self, needs_candidates: bool) -> Result<Vec<Set>> {
        self.check_out()
            .with_context(|| self.out.display().to_string())?;
        let reader = data::Reader {
            root: &self.root()?,
            source: "mindtct",
            needs_candidates,
            inputs: &self.inputs,
        };
        with_spinner("reading the prints", || reader.sets("train"))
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
    fn save(&self, model: &[u8]) -> Result<()> {
        std::fs::write(&self.out, model).with_context(|| self.out.display().to_string())?;
        writeln!(
            Stdout,
            "wrote {} ({} bytes)",
            self.out.display(),
            model.len()
        )
    }
}

/// Shows `message` on stderr while `work` runs.
fn with_spinner<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let result = work();
    spinner.finish_and_clear();
    result
}

fn main() -> ExitCode {
    support::exit(match Command::parse() {
        Command::Verifier(options) => networks::verifier(&options),
        Command::Texture(options) => networks::texture(&options),
        Command::Wedge(common) => classic::run(&common, classic::wedge),
        Command::Gabor(common) => classic::run(&common, classic::gabor),
        Command::Fused(common) => classic::run(&common, classic::fused),
        Command::Geometry(common) => matcher::geometry(&common),
        Command::GeometryScores(common) => matcher::scores(&common, Basis::Minutiae),
        Command::TextureScores(common) => matcher::scores(&common, Basis::Texture),
    })
}
