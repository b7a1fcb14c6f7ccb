//! A data folder's sets: each sensor's images, joined to their tables of minutiae.

use std::path::{Path, PathBuf};

use super::table::{Table, read_table};
use crate::error::{Error, Result};
use crate::files::{Note, NoteKind, Noted, OpenOptions, finger_of};
use crate::verify::LabelledPrint;

/// The first of these public sets shows the fingers of the second, on another sensor.
const SAME_FINGERS: (&str, &str) = ("fvc2000-db2b", "fvc2000-db1b");
/// One training finger in this many is kept aside.
const KEPT_ASIDE_ONE_IN: u32 = 5;

/// A data folder, and how to read it.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The folder.
    pub root: PathBuf,
    /// The extractor whose minutiae are the candidates.
    pub extractor: String,
    /// Whether a set must have a table of them. If not, one that lacks it has none, and a note.
    pub needs_candidates: bool,
    /// What the images do not say about themselves.
    pub options: OpenOptions,
}

/// One sensor's prints, in the order of their names.
#[derive(Clone, Debug)]
pub struct Set {
    /// Its folder's name.
    pub name: String,
    /// Each print's file name, without its extension.
    pub names: Vec<String>,
    /// The prints. A finger is named `SET/FINGER`.
    pub prints: Vec<LabelledPrint>,
}

impl Dataset {
    /// The folder `root`, with MINDTCT's minutiae as the candidates.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            extractor: "mindtct".into(),
            needs_candidates: true,
            options: OpenOptions::default(),
        }
    }

    /// Every set of `part`, in the order of their names. Files and hidden folders are passed over.
    pub fn sets(&self, part: &str) -> Result<Noted<Vec<Set>>> {
        let part = self.root.join(part);
        let folders = set_folders(&part).map_err(|error| error.in_file(&part))?;
        let mut notes = Vec::new();
        let sets = folders.iter().map(|folder| self.set(folder, &mut notes));
        let value = sets.collect::<Result<_>>()?;
        Ok(Noted { value, notes })
    }

    /// Where the table of the minutiae that `extractor` found in `set` belongs.
    pub fn table_path(&self, extractor: &str, set: &str) -> PathBuf {
        self.root
            .join("minutiae")
            .join(extractor)
            .join(format!("{set}.tsv"))
    }

    fn set(&self, folder: &Path, notes: &mut Vec<Note>) -> Result<Set> {
        let (name, files) = (name_of(folder), self.options.image_files(folder)?);
        let [reference_path, candidates_path] =
            ["reference", &self.extractor].map(|source| self.table_path(source, &name));
        let mut reference = read_table(&reference_path)?;
        let mut candidates = if self.needs_candidates || candidates_path.exists() {
            read_table(&candidates_path)?
        } else {
            notes.push(NoteKind::NoCandidates.about(&candidates_path));
            Table::new()
        };
        let people = name.replace(SAME_FINGERS.0, SAME_FINGERS.1);
        let mut prints = Vec::new();
        for file in &files {
            // With no reference, every minutia of the print would be learnt as false.
            let no_rows = || {
                let (name, path) = (&file.name, file.path.display());
                let reason = format!("no row has the image {name:?}; label {path} or move it away");
                Error::InsufficientData(reason).in_file(&reference_path)
            };
            let print = LabelledPrint {
                image: self.options.image(&file.path)?.noting(notes),
                finger: format!("{people}/{}", finger_of(&file.name)),
                reference: reference.remove(&file.name).ok_or_else(no_rows)?,
                candidates: candidates.remove(&file.name).unwrap_or_default(),
            };
            print.check().map_err(|error| error.in_file(&file.path))?;
            prints.push(print);
        }
        for (path, rest) in [(reference_path, reference), (candidates_path, candidates)] {
            if !rest.is_empty() {
                let (names, folder) = (rest.into_keys().collect(), folder.to_owned());
                notes.push(NoteKind::RowsWithoutImage { names, folder }.about(&path));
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
    crc32fast::hash(finger.as_bytes()).is_multiple_of(KEPT_ASIDE_ONE_IN)
}

fn set_folders(part: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(part)?.map(|entry| Ok(entry?.path()));
    let mut folders: Vec<PathBuf> = entries.collect::<Result<_>>()?;
    folders.retain(|path| path.is_dir() && !name_of(path).starts_with('.'));
    folders.sort();
    if folders.is_empty() {
        let reason = "it must hold a folder of prints for each set";
        return Err(Error::InsufficientData(reason.into()));
    }
    Ok(folders)
}

fn name_of(folder: &Path) -> String {
    folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
