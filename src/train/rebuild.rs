//! Running the recipes in order, into a folder of models.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::data::{TrainingData, hex};
use super::figures::figures;
use super::manifest::{Manifest, ManifestEntry};
use super::recipe::{Recipe, RecipeOptions};
use crate::engine::Models;
use crate::error::{Error, Result};
use crate::formats::read_file;

/// Trains `recipes`, and the scores of any descriptor among them, into `folder`, and writes its
/// manifest. Each is fitted to the models that the folder then holds, and else to the embedded ones.
///
/// `commit` is that of the library, for the manifest. `starting` hears of each recipe as it starts.
pub fn rebuild(
    recipes: &[Recipe],
    data: &TrainingData,
    options: &RecipeOptions,
    (folder, commit): (&Path, Option<&str>),
    starting: impl Fn(Recipe),
) -> Result<Manifest> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    let mut manifest = Manifest::open(folder)?;
    // A folder that cannot be written is found before the time is spent.
    manifest.save(folder)?;
    let data_sha256 = data.hash();
    let is_wanted = |recipe: &Recipe| {
        recipes.contains(recipe) || recipe.fitted_to().iter().any(|own| recipes.contains(own))
    };
    for recipe in Recipe::ALL.into_iter().filter(is_wanted) {
        starting(recipe);
        let bytes = recipe.train(
            data,
            &Models::found_in(folder)?.unwrap_or(Models::EMBEDDED),
            options,
        )?;
        let path = folder.join(recipe.file_name());
        std::fs::write(&path, &bytes).map_err(|error| Error::from(error).in_file(path))?;
        let entry = ManifestEntry {
            sha256: hex(&Sha256::digest(&bytes)),
            commit: commit.map(String::from),
            command: Some(command(recipe, options)),
            seed: Some(options.seed),
            data_sha256: Some(data_sha256.clone()),
            vector_path: Some(crate::simd::path_name().into()),
            ..ManifestEntry::default()
        };
        manifest.0.insert(recipe.file_name(), entry);
        manifest.save(folder)?;
    }
    measure(&mut manifest, folder, data)?;
    manifest.save(folder)?;
    Ok(manifest)
}

/// Gives every model in `folder` its figures. One that `manifest` does not know is inherited.
fn measure(manifest: &mut Manifest, folder: &Path, data: &TrainingData) -> Result<()> {
    let models = Models::found_in(folder)?.unwrap_or(Models::EMBEDDED);
    for recipe in Recipe::ALL {
        let (known, path) = (
            manifest.0.remove(&recipe.file_name()),
            folder.join(recipe.file_name()),
        );
        if path.exists() {
            let (_, bytes) = read_file(&path)?;
            let sha256 = hex(&Sha256::digest(&bytes));
            let mut entry =
                (known.filter(|entry| entry.sha256 == sha256)).unwrap_or(ManifestEntry {
                    sha256,
                    inherited: true,
                    ..ManifestEntry::default()
                });
            entry.figures =
                figures(recipe, &bytes, &models, data).map_err(|error| error.in_file(path))?;
            manifest.0.insert(recipe.file_name(), entry);
        }
    }
    Ok(())
}

fn command(recipe: Recipe, options: &RecipeOptions) -> String {
    let mut command = format!(
        "minutia train all --only {} --seed {}",
        recipe.name(),
        options.seed
    );
    command.extend(options.steps.map(|steps| format!(" --steps {steps}")));
    if options.refit_tolerances {
        command += " --refit-tolerances";
    }
    if options.afresh {
        command += " --afresh";
    }
    command + " --out models"
}
