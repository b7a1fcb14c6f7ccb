//! The options that say what a file does not, and which models to use.

use std::path::{Path, PathBuf};

use minutia::files::{OpenOptions, XytConvention};
use minutia::formats::CardForm;
use minutia::image::MAX_SIDE;
use minutia::{Engine, Result};

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct Inputs {
    /// The resolution, in place of what a file states
    #[arg(long, value_name = "N")]
    dpi: Option<f32>,
    /// Take each image's resolution as right, and try no other scale
    #[arg(long)]
    pin_dpi: bool,
    /// The least contrast of ridges in grey levels, to lower for a very faint sensor
    #[arg(long, value_name = "N")]
    min_contrast: Option<f32>,
    /// The form of minutiae whose file does not state it
    #[arg(long, value_name = "FORM")]
    from: Option<Form>,
    /// The size of raw pixels of 8 or 4 bits, or of an xyt file's image
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(usize, usize)>,
}

#[derive(clap::Args)]
pub struct OwnModels {
    /// A folder of models that `train` wrote, in place of the embedded ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
}

impl OwnModels {
    pub fn engine(&self) -> Result<Engine> {
        self.models
            .as_ref()
            .map_or_else(|| Ok(Engine::default()), Engine::open)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// MINDTCT's default xyt
    Xyt,
    /// MINDTCT's -m1 xyt
    M1,
    /// An ISO 19794-2 compact card record, of three bytes a minutia
    #[value(aliases = ["compact-card", "card"])]
    Compact,
    /// An ISO 19794-2 normal card record, of five
    NormalCard,
}

impl Inputs {
    pub fn options(&self) -> OpenOptions {
        let (xyt, card) = match self.from {
            None => (None, None),
            Some(Form::Xyt) => (Some(XytConvention::Native), None),
            Some(Form::M1) => (Some(XytConvention::M1), None),
            Some(Form::Compact) => (None, Some(CardForm::Compact)),
            Some(Form::NormalCard) => (None, Some(CardForm::Normal)),
        };
        OpenOptions {
            dpi: self.dpi,
            is_dpi_pinned: self.pin_dpi,
            min_contrast: self.min_contrast,
            xyt,
            card,
            size: self.size,
        }
    }
}

/// Whether `paths` name just one file, whose results then need no name.
pub fn is_one_file(paths: &[impl AsRef<Path>]) -> bool {
    matches!(paths, [only] if !only.as_ref().is_dir())
}

/// Reads a stored model, with errors that name its file.
pub fn model<T>(path: &Path, parse: fn(&[u8]) -> Result<T>) -> Result<T> {
    let (_, bytes) = minutia::formats::read_file(path)?;
    parse(&bytes).map_err(|error| error.in_file(path))
}

fn parse_size(text: &str) -> Result<(usize, usize), String> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|n| (1..=MAX_SIDE).contains(n))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| format!("a size is like 388x374, with sides from 1 to {MAX_SIDE}"))
}
