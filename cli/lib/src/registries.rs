//! Opening a registry, and reading the prints that its commands take.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use minutia::files::{Noted, PrintFile, Wanted};
use minutia::registry::{Impression, Key, RegistryOptions};
use minutia::{Engine, Registry};

use crate::batch::Batch;
use crate::inputs::Inputs;

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args)]
pub struct KeyArg {
    /// The key of a sealed registry, or to seal a new one with; see `keygen`
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl KeyArg {
    pub fn is_given(&self) -> bool {
        self.key.is_some()
    }

    pub fn open(&self, path: &Path, engine: Engine) -> Result<Registry> {
        self.open_with(path, false, engine)
    }

    pub fn open_or_create(&self, path: &Path, engine: Engine) -> Result<Registry> {
        self.open_with(path, true, engine)
    }

    fn open_with(&self, path: &Path, create: bool, engine: Engine) -> Result<Registry> {
        let key = self.key.as_ref().map(Key::open).transpose()?;
        Ok(Registry::open_with(
            path,
            RegistryOptions {
                create,
                key,
                engine,
            },
        )?)
    }
}

/// Whether `path` starts as SQLite's files do.
pub fn is_registry(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && start == *b"SQLite format 3\0"
}

#[derive(clap::Args)]
pub struct PositionArg {
    /// The finger's position, in place of a file's: 1 to 5 from the right thumb, 6 to 10 from the
    /// left, or 13 to 15 for an image of the right slap, the left slap or both thumbs
    #[arg(long, visible_alias = "position", value_name = "N",
          value_parser = clap::value_parser!(u8).range(..=50))]
    pub finger: Option<u8>,
}

/// How files become impressions.
pub struct Reading<'a> {
    pub inputs: &'a Inputs,
    pub position: Option<u8>,
    pub engine: &'a Engine,
}

impl Reading<'_> {
    pub fn file(&self, file: &PrintFile) -> minutia::Result<Noted<Vec<Impression>>> {
        Impression::in_file(
            &file.path,
            &self.inputs.options(),
            self.position.unwrap_or(0),
            self.engine,
        )
    }

    /// Each file that `paths` name and that can be used, with its impressions.
    pub fn all(
        &self,
        paths: &[PathBuf],
        batch: &mut Batch,
    ) -> Result<Vec<(PathBuf, Vec<Impression>)>> {
        let (files, mut all) = (self.inputs.options().find(paths, Wanted::Any), Vec::new());
        batch.each(
            "reading",
            files,
            |file| Ok(self.file(file)?),
            |file, impressions| {
                all.push((file.path.clone(), impressions));
                Ok(())
            },
        )?;
        Ok(all)
    }
}
