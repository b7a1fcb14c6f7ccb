//! Finding the prints among files and folders, and giving each a name of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::folder::{PrintFile, has_extension, is_hidden, slashed};
use super::layout::{self, Layout};
use super::options::{OpenOptions, Wanted};
use crate::error::{Error, Result};
use crate::formats::FileKind;

const MINUTIAE_EXTENSIONS: [&str; 4] = ["xyt", "min", "ansi", "fmr"];
/// Of files that may hold either.
const CONTAINER_EXTENSIONS: [&str; 4] = ["an2", "eft", "iso", "dat"];

impl OpenOptions {
    /// The files that `paths` name, in their order, and the `wanted` ones in the folders among them
    /// and their subfolders, in the order of their names. What cannot be listed is an error in its
    /// place, and so is a folder with no print.
    ///
    /// In a folder, a file counts by its extension, or else by its content. Hidden files and folders
    /// are passed over.
    pub fn find(&self, paths: &[impl AsRef<Path>], wanted: Wanted) -> Vec<Result<PrintFile>> {
        let mut all = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let start = all.len();
            // Several folders often hold the same names, which their own then tell apart.
            let root = match path.is_dir() && paths.len() == 1 {
                true => path,
                false => path.parent().unwrap_or(path),
            };
            match path.is_dir() {
                true => all.extend(
                    self.walk(path, wanted)
                        .map(|f| Ok(PrintFile::new(f?, root))),
                ),
                false => all.push(Ok(PrintFile::new(path.to_owned(), root))),
            }
            if all.len() == start {
                let reason = "no prints in it or its subfolders".into();
                all.push(Err(Error::InsufficientData(reason).in_file(path)));
            }
            all[start..].sort_by(|a, b| a.as_ref().ok().cmp(&b.as_ref().ok()));
        }
        part_names(&mut all);
        all
    }

    /// Each image of `images` with the `wanted` file of its name in `partners`, where both are
    /// folders. Two files are a pair whatever their names.
    pub fn find_pairs(
        &self,
        images: impl AsRef<Path>,
        partners: impl AsRef<Path>,
        wanted: Wanted,
    ) -> Vec<Result<[PrintFile; 2]>> {
        let (found, mut unlisted) = (self.find(&[&partners], wanted), Vec::new());
        let mut by_name = HashMap::new();
        for file in found {
            match file {
                Ok(mut file) => {
                    file.name = file.stem().to_owned();
                    by_name.entry(file.name.clone()).or_insert(file);
                }
                Err(error) => unlisted.push(Err(error)),
            }
        }
        let (images, partners) = (images.as_ref(), partners.as_ref());
        let paired = |image: Result<PrintFile>| {
            let image = image?;
            let partner = match images.is_dir() || partners.is_dir() {
                true => by_name.get(image.stem()),
                false => by_name.values().next(),
            };
            let reason = || format!("{} has no file of its name", partners.display());
            let missing = || Error::InsufficientData(reason()).in_file(&image.path);
            let partner = partner.ok_or_else(missing)?.clone();
            Ok([image, partner])
        };
        unlisted.extend(self.find(&[images], Wanted::Images).into_iter().map(paired));
        unlisted
    }

    fn walk(&self, folder: &Path, wanted: Wanted) -> impl Iterator<Item = Result<PathBuf>> {
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter();
        let entries = entries.filter_entry(|entry| !is_hidden(entry.path()));
        entries.filter_map(move |entry| match entry {
            Ok(entry) => (entry.file_type().is_file() && self.takes(entry.path(), wanted))
                .then(|| Ok(entry.into_path())),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_hidden = path != folder && is_hidden(&path);
                let cause = error.into_io_error();
                // A link to a folder above is not an I/O error, and holds nothing new.
                (cause.filter(|_| !is_hidden)).map(|cause| Err(Error::from(cause).in_file(path)))
            }
        })
    }

    fn takes(&self, path: &Path, wanted: Wanted) -> bool {
        let is_card = self.card.is_some() && has_extension(path, &["bin", "card"]);
        let holds = match () {
            () if self.is_image_name(path) => Some(Wanted::Images),
            () if is_card || has_extension(path, &MINUTIAE_EXTENSIONS) => Some(Wanted::Minutiae),
            () if has_extension(path, &["template", "touches"]) => return wanted == Wanted::Any,
            () => match FileKind::of_file(path) {
                Ok(FileKind::Image | FileKind::ImageRecord) => Some(Wanted::Images),
                Ok(FileKind::Record | FileKind::Min) => Some(Wanted::Minutiae),
                Ok(FileKind::Transaction) => None,
                Ok(FileKind::Wrapped) => return self.holds(path, wanted),
                // A damaged container is then reported, where a stray text is not.
                _ => return has_extension(path, &CONTAINER_EXTENSIONS),
            },
        };
        wanted == Wanted::Any || holds.is_none_or(|kind| kind == wanted)
    }

    /// Whether a file has one of the `wanted` prints, or is too damaged to tell.
    fn holds(&self, path: &Path, wanted: Wanted) -> bool {
        let any = layout::load(path, self).and_then(|bytes| {
            let pieces = Layout::of(&bytes, bytes.len(), self)?.pieces(&bytes)?;
            Ok(pieces.iter().any(|piece| piece.is(wanted)))
        });
        any.unwrap_or_else(|error| !matches!(error, Error::Unsupported(_)))
    }
}

/// Gives the files of one name their extensions, and then, if need be, their whole paths.
fn part_names(files: &mut [Result<PrintFile>]) {
    let with_extension = |file: &PrintFile| match file.path.extension() {
        Some(extension) => format!("{}.{}", file.name, extension.to_string_lossy()),
        None => file.name.clone(),
    };
    let whole = |file: &PrintFile| slashed(&file.path);
    for longer in [&with_extension as &dyn Fn(&PrintFile) -> String, &whole] {
        let mut counts = HashMap::<String, usize>::new();
        for file in files.iter().flatten() {
            *counts.entry(file.name.clone()).or_default() += 1;
        }
        for file in files
            .iter_mut()
            .flatten()
            .filter(|file| counts[&file.name] > 1)
        {
            file.name = longer(file);
        }
    }
}
