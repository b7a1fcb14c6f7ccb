//! The prints in a folder.

use std::path::{Path, PathBuf};

use super::note::Noted;
use super::options::OpenOptions;
use crate::error::{Error, Result};
use crate::image::Image;

const IMAGE_EXTENSIONS: [&str; 8] = ["wsq", "png", "tif", "tiff", "bmp", "jpg", "jpeg", "pgm"];
const MINUTIAE_EXTENSIONS: [&str; 7] = ["xyt", "min", "iso", "ansi", "fmr", "dat", "template"];

/// A file in a folder of prints.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PrintFile {
    /// The file's name without its extension. No other in the folder has it.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
}

/// The finger of a print named `<finger>_<impression>`. With no underscore it is the whole name.
pub(crate) fn finger_of(name: &str) -> &str {
    name.rsplit_once('_').map_or(name, |parts| parts.0)
}

impl OpenOptions {
    /// The images in `folder` by their extensions, in the order of their names; `.raw` counts if a
    /// size is stated. Other and hidden files are passed over, and finding none is an error.
    pub fn image_files(&self, folder: impl AsRef<Path>) -> Result<Vec<PrintFile>> {
        self.images_and(&[], folder.as_ref())
    }

    /// The same, with the files of minutiae and the stored templates.
    pub fn print_files(&self, folder: impl AsRef<Path>) -> Result<Vec<PrintFile>> {
        self.images_and(&MINUTIAE_EXTENSIONS, folder.as_ref())
    }

    /// Each of the [`image_files`](Self::image_files), with its image.
    pub fn images(&self, folder: impl AsRef<Path>) -> Result<Noted<Vec<(PrintFile, Image)>>> {
        let (mut value, mut notes) = (Vec::new(), Vec::new());
        for file in self.image_files(folder)? {
            let image = self.image(&file.path)?.noting(&mut notes);
            value.push((file, image));
        }
        Ok(Noted { value, notes })
    }

    fn images_and(&self, others: &[&str], folder: &Path) -> Result<Vec<PrintFile>> {
        let raw: &[&str] = if self.size.is_some() { &["raw"] } else { &[] };
        files_in(folder, &[&IMAGE_EXTENSIONS, raw, others].concat())
            .map_err(|error| error.in_file(folder))
    }
}

/// The files in `folder` that have one of the `extensions`, in the order of their names.
fn files_in(folder: &Path, extensions: &[&str]) -> Result<Vec<PrintFile>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let extension = path.extension().unwrap_or_default();
        let is_wanted = extensions.iter().any(|e| extension.eq_ignore_ascii_case(e));
        if is_wanted && !name.starts_with('.') && !path.is_dir() {
            files.push(PrintFile { name, path });
        }
    }
    files.sort();
    if let Some([a, b]) = files.windows(2).find(|pair| pair[0].name == pair[1].name) {
        let (a, b) = (a.path.display(), b.path.display());
        let reason = format!("{a} and {b} have the same name; rename or remove one");
        return Err(Error::InvalidArgument(reason));
    }
    if files.is_empty() {
        let reason = format!("no files ending in {}", extensions.join(", "));
        return Err(Error::InsufficientData(reason));
    }
    Ok(files)
}
