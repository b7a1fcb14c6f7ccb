//! A folder of named prints, read for a measurement.

use std::path::Path;

use anyhow::Result;
use minutia::Engine;
use minutia::evaluate::{NamedPrint, Naming, Sample};
use minutia::files::{PrintFile, Wanted};

use crate::batch::Batch;
use crate::inputs::Inputs;

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct SetArgs {
    /// Take each subfolder for one finger, even if its files' names have underscores
    #[arg(long)]
    by_folder: bool,
    #[command(flatten)]
    inputs: Inputs,
}

impl SetArgs {
    /// The images in `folder` and below, each as it is, in the order of their names.
    pub fn images(&self, folder: &Path, batch: &mut Batch) -> Result<Vec<NamedPrint>> {
        let (options, mut prints) = (self.inputs.options(), Vec::new());
        let files = batch.noted(Sample::files(folder, Wanted::Images, &options));
        let work = |file: &PrintFile| Ok(options.image(&file.path)?);
        batch.each("reading", files, work, |file, image| {
            let finger = self.naming().finger(&file.name).to_owned();
            prints.push(NamedPrint {
                name: file.name.clone(),
                finger,
                image,
            });
            Ok(())
        })?;
        Ok(prints)
    }

    fn naming(&self) -> Naming {
        if self.by_folder {
            Naming::ByFolder
        } else {
            Naming::ByName
        }
    }

    /// The `wanted` prints in `folder` and below, in the order of their names.
    pub fn samples(
        &self,
        folder: &Path,
        wanted: Wanted,
        engine: &Engine,
        batch: &mut Batch,
    ) -> Result<Vec<Sample>> {
        let naming = self.naming();
        let (options, mut samples) = (self.inputs.options(), Vec::new());
        let files = batch.noted(Sample::files(folder, wanted, &options));
        let work = |file: &PrintFile| Ok(Sample::all_in(file, wanted, naming, &options, engine)?);
        batch.each("reading", files, work, |_, more| {
            samples.extend(more);
            Ok(())
        })?;
        Ok(samples)
    }
}
