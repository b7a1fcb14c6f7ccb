//! A data folder: `<part>/<set>/<finger>_<impression>.png` and `minutiae/<source>/<set>.tsv`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minutia::evaluate::NamedPrint;
use minutia::verify::LabelledPrint;

use super::inputs::{Inputs, note};
use super::measure::short_name;
use super::table::{self, Table};

/// The folder that `MINUTIA_DATA` names.
pub fn root() -> Result<PathBuf> {
    let root = std::env::var_os("MINUTIA_DATA");
    root.map(PathBuf::from)
        .context("MINUTIA_DATA must name the data folder")
}

/// One sensor's prints, in the order of their names.
pub struct Set {
    pub name: String,
    pub names: Vec<String>,
    pub prints: Vec<LabelledPrint>,
}

/// How to read a data folder.
pub struct Reader<'a> {
    pub root: &'a Path,
    /// The extractor whose minutiae are the candidates.
    pub source: &'a str,
    /// Whether a set must have a table of them.
    pub needs_candidates: bool,
    pub inputs: &'a Inputs,
}

/// Every set of `part` (`train` or `test`), with the candidates of the extractor `source`.
pub fn sets(root: &Path, part: &str, source: &str) -> Result<Vec<Set>> {
    let reader = Reader {
        root,
        source,
        needs_candidates: true,
        inputs: &Inputs::default(),
    };
    reader.sets(part)
}

impl Reader<'_> {
    /// Every set of `part`, in the order of their names. Files and hidden folders are passed over.
    pub fn sets(&self, part: &str) -> Result<Vec<Set>> {
        let part = self.root.join(part);
        let list = std::fs::read_dir(&part)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut folders: Vec<PathBuf> = list.with_context(|| part.display().to_string())?;
        folders.retain(|path| path.is_dir() && !short_name(path).starts_with('.'));
        folders.sort();
        ensure!(
            !folders.is_empty(),
            "{}: it must hold a folder of prints for each set",
            part.display()
        );
        folders.iter().map(|folder| self.set(folder)).collect()
    }

    fn set(&self, folder: &Path) -> Result<Set> {
        let (name, files) = (short_name(folder), self.inputs.prints(folder)?);
        let [reference_path, candidates_path] =
            ["reference", self.source].map(|source| table_path(self.root, source, &name));
        let mut reference = table::read(&reference_path)?;
        let mut candidates = if self.needs_candidates || candidates_path.exists() {
            table::read(&candidates_path)?
        } else {
            note(
                &candidates_path,
                "no such table, so the built-in extractor's candidates are used".into(),
            );
            Table::new()
        };
        // These two sets show the same fingers.
        let people = name.replace("fvc2000-db2b", "fvc2000-db1b");
        let mut prints = Vec::new();
        for file in &files {
            // With no reference, every minutia of the print would be learnt as false.
            let no_rows = || {
                format!(
                    "{}: no row has the image {:?}; label {} or move it away",
                    reference_path.display(),
                    file.name,
                    file.path.display()
                )
            };
            let NamedPrint { image, finger, .. } =
                NamedPrint::new(&file.name, self.inputs.image(&file.path)?);
            let print = LabelledPrint {
                image,
                finger: format!("{people}/{finger}"),
                reference: reference.remove(&file.name).with_context(no_rows)?,
                candidates: candidates.remove(&file.name).unwrap_or_default(),
            };
            print
                .check()
                .with_context(|| format!("the rows of {}", file.path.display()))?;
            prints.push(print);
        }
        for (path, rest) in [(reference_path, reference), (candidates_path, candidates)] {
            if let Some(first) = rest.keys().next() {
                let (count, folder) = (rest.len(), folder.display());
                note(
                    &path,
                    format!(
                        "left out {count} name(s) with no image in {folder}, such as {first:?}"
                    ),
                );
            }
        }
        let names = files.into_iter().map(|file| file.name).collect();
        Ok(Set {
            name,
            names,
            prints,
        })
    }
}

/// Whether a training finger is among the fifth that is kept aside to choose between models.
pub fn is_kept_aside(finger: &str) -> bool {
    crc32fast::hash(finger.as_bytes()).is_multiple_of(5)
}

/// Where the minutiae that `source` found in `set` are.
pub fn table_path(root: &Path, source: &str, set: &str) -> PathBuf {
    root.join("minutiae")
        .join(source)
        .join(format!("{set}.tsv"))
}
