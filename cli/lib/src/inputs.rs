//! The options that say what a file does not, and opening files with their notes shown.

use std::path::{Path, PathBuf};

use minutia::evaluate::NamedPrint;
use minutia::files::{OpenOptions, Print, XytConvention};
use minutia::image::MAX_SIDE;
use minutia::{Engine, Image, Result, Template};

use crate::output::noted;

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct Inputs {
    /// The resolution, in place of what a file states
    #[arg(long, value_name = "N")]
    dpi: Option<f32>,
    /// The form of an xyt file: MINDTCT's default, or its -m1
    #[arg(long, value_name = "FORM")]
    from: Option<Form>,
    /// The size of raw pixels, or of an xyt file's image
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
    Xyt,
    M1,
}

impl Inputs {
    pub fn options(&self) -> OpenOptions {
        OpenOptions {
            dpi: self.dpi,
            xyt: self.from.map(|form| match form {
                Form::Xyt => XytConvention::Native,
                Form::M1 => XytConvention::M1,
            }),
            size: self.size,
        }
    }

    pub fn image(&self, path: &Path) -> Result<Image> {
        self.options().image(path).map(noted)
    }

    /// A file of any kind as a template.
    pub fn template(&self, engine: &Engine, path: &Path) -> Result<Template> {
        template_of(engine, noted(self.options().first_print(path)?), path)
    }

    /// Every image in `folder`, in the order of their names.
    pub fn named_prints(&self, folder: &Path) -> Result<Vec<NamedPrint>> {
        let images = noted(self.options().images(folder)?).into_iter();
        Ok(images
            .map(|(file, image)| NamedPrint::new(file.name, image))
            .collect())
    }
}

/// The template of a print from the file `path`, which errors name.
pub fn template_of(engine: &Engine, print: Print, path: &Path) -> Result<Template> {
    print
        .into_template(engine)
        .map_err(|error| error.in_file(path))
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
