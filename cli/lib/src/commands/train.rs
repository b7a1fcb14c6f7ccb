//! Trains models on a data folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use minutia::Models;
use minutia::dataset::Dataset;
use minutia::train::{self, Recipe, RecipeOptions, TrainingData};
use minutia::verify::ConvVerifier;

use crate::inputs::{self, Inputs};
use crate::output::{Stdout, noted};
use crate::progress::with_spinner;

/// Trains a model on the `train` part of a data folder.
#[derive(clap::Subcommand)]
pub enum Model {
    /// Every model in order, into the folder that --out names, with a manifest.
    All {
        #[command(flatten)]
        common: Common,
        /// Only these, parted by commas, and the scores of a descriptor; with none, only measure.
        #[arg(long, value_name = "MODEL", value_delimiter = ',', num_args = 0.., value_parser = recipe_names())]
        only: Option<Vec<Recipe>>,
    },
    /// The default verifier, which also corrects.
    Verifier {
        #[command(flatten)]
        common: Common,
        /// Start from the embedded model, or from FILE, and keep no fingers aside.
        #[arg(long, value_name = "FILE")]
        fine_tune: Option<Option<PathBuf>>,
    },
    /// The network that finds the fingers in an image.
    Finder(Common),
    /// The descriptor of the ridges around a minutia.
    Texture(Common),
    /// The verifier of wedge energies and a 180-10-1 network.
    Wedge(Common),
    /// The verifier of a Gabor expansion and a Bayes classifier.
    Gabor(Common),
    /// The verifier that sees the features of both.
    Fused(Common),
    /// The matcher's descriptor for minutiae alone.
    Geometry(Fitted),
    /// The scores and quality of templates of minutiae alone.
    GeometryScores(Fitted),
    /// The scores and quality of templates with texture.
    TextureScores(Fitted),
    /// The descriptor that finds where a touch lies on a finger.
    Keypoints(Common),
    /// The network that says whether aligned ridges are the same skin.
    RidgeJudge(Fitted),
    /// The scores of a touch against a whole finger.
    TouchScores(Fitted),
}

#[derive(clap::Args)]
pub struct Common {
    /// The data folder [default: $MINUTIA_DATA].
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The same seed and data give the same model.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A network's number of batches [default: as for the embedded model, or 500 to fine-tune].
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Search for better tolerances before fitting the matcher's scores.
    #[arg(long)]
    refit_tolerances: bool,
    /// Train the verifier or a descriptor without a teacher; with texture, stored templates then match by their minutiae.
    #[arg(long)]
    afresh: bool,
    /// Where to write the result.
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::Args)]
pub struct Fitted {
    #[command(flatten)]
    common: Common,
    /// A folder of models to fit to, in place of the embedded ones.
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
}

fn recipe_names() -> impl TypedValueParser<Value = Recipe> {
    let named = |name: String| Recipe::ALL.into_iter().find(|recipe| recipe.name() == name);
    PossibleValuesParser::new(Recipe::ALL.map(Recipe::name))
        .try_map(move |name| named(name).ok_or("no such model"))
}

pub fn run(model: &Model) -> Result<()> {
    match model {
        Model::All { common, only } => common.all(only.as_deref().unwrap_or(&Recipe::ALL)),
        Model::Verifier {
            common,
            fine_tune: Some(start),
        } => {
            let start = match start {
                Some(path) => inputs::model(path, ConvVerifier::from_bytes)?,
                None => ConvVerifier::embedded().clone(),
            };
            common.one(Recipe::Verifier, |data, options| {
                Ok(train::fine_tune(&start, data, options)?.to_bytes())
            })
        }
        Model::Verifier { common, .. } => common.recipe(Recipe::Verifier, None),
        Model::Finder(common) => common.recipe(Recipe::Finder, None),
        Model::Texture(common) => common.recipe(Recipe::Texture, None),
        Model::Wedge(common) => common.recipe(Recipe::Wedge, None),
        Model::Gabor(common) => common.recipe(Recipe::Gabor, None),
        Model::Fused(common) => common.recipe(Recipe::Fused, None),
        Model::Keypoints(common) => common.recipe(Recipe::Keypoints, None),
        Model::Geometry(fitted) => fitted.recipe(Recipe::Geometry),
        Model::GeometryScores(fitted) => fitted.recipe(Recipe::GeometryScores),
        Model::TextureScores(fitted) => fitted.recipe(Recipe::TextureScores),
        Model::RidgeJudge(fitted) => fitted.recipe(Recipe::RidgeJudge),
        Model::TouchScores(fitted) => fitted.recipe(Recipe::TouchScores),
    }
}

impl Fitted {
    fn recipe(&self, recipe: Recipe) -> Result<()> {
        self.common.recipe(recipe, self.models.as_deref())
    }
}

impl Common {
    fn all(&self, recipes: &[Recipe]) -> Result<()> {
        let data = self.data(true)?;
        let place = (&*self.out, option_env!("MINUTIA_COMMIT"));
        let manifest = self.with_options(|options, bar| {
            train::rebuild(recipes, &data, options, place, |recipe| {
                bar.set_prefix(recipe.name())
            })
        })?;
        for (file, entry) in &manifest.0 {
            let figures = entry
                .figures
                .iter()
                .map(|(name, value)| format!("\t{name} {value}"));
            writeln!(Stdout, "{file}{}", String::from_iter(figures))?;
        }
        Ok(())
    }

    fn recipe(&self, recipe: Recipe, models: Option<&Path>) -> Result<()> {
        let models = models.map_or(Ok(Models::EMBEDDED), Models::open)?;
        self.one(recipe, |data, options| recipe.train(data, &models, options))
    }

    fn one(
        &self,
        recipe: Recipe,
        train: impl FnOnce(&TrainingData, &RecipeOptions) -> minutia::Result<Vec<u8>>,
    ) -> Result<()> {
        let out = || self.out.display().to_string();
        self.check_out().with_context(out)?;
        let data = self.data(recipe.needs_candidates())?;
        let model = self.with_options(|options, _| train(&data, options))?;
        std::fs::write(&self.out, &model).with_context(out)?;
        writeln!(Stdout, "wrote {} ({} bytes)", out(), model.len())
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

    fn data(&self, needs_candidates: bool) -> Result<TrainingData> {
        let root =
            (self.data.clone()).or_else(|| std::env::var_os("MINUTIA_DATA").map(PathBuf::from));
        let dataset = Dataset {
            options: self.inputs.options(),
            needs_candidates,
            ..Dataset::new(root.context("--data or MINUTIA_DATA must name the data folder")?)
        };
        Ok(noted(with_spinner("reading the prints", || {
            TrainingData::read(&dataset)
        })?))
    }

    /// Runs `train` under a progress bar.
    fn with_options<T>(&self, train: impl FnOnce(&RecipeOptions, &ProgressBar) -> T) -> T {
        let style =
            ProgressStyle::with_template("{spinner} {prefix} {wide_bar} {pos}/{len} {eta} {msg}");
        let bar = ProgressBar::no_length()
            .with_style(style.expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        let progress = |done: usize, steps: usize, loss: f32| {
            bar.set_length(steps as u64);
            bar.set_position(done as u64);
            bar.set_message(format!("loss {loss:.3}"));
        };
        let options = RecipeOptions {
            seed: self.seed,
            steps: self.steps,
            refit_tolerances: self.refit_tolerances,
            afresh: self.afresh,
            progress: Some(&progress),
        };
        train(&options, &bar)
    }
}
