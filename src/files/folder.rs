//! The files of prints by their names, and the images of one folder.

use std::path::{Component, Path, PathBuf};

use super::note::Noted;
use super::options::OpenOptions;
use crate::error::{Error, Result};
use crate::image::Image;

const IMAGE_EXTENSIONS: [&str; 12] = [
    "wsq", "png", "tif", "tiff", "bmp", "jpg", "jpeg", "jp2", "j2k", "j2c", "pgm", "fir",
];
/// A file in a folder of prints.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PrintFile {
    /// The file's path below its folder, without its extension unless another file needs it to
    /// tell them apart.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
}

/// The finger of a print named `<finger>_<impression>` or `<finger>/<impression>`. With neither
/// mark it is the whole name.
#[cfg(feature = "evaluate")]
pub(crate) fn finger_of(name: &str) -> &str {
    name.rsplit_once(['_', '/']).map_or(name, |parts| parts.0)
}

impl OpenOptions {
    /// The images in `folder` itself by their extensions, in the order of their names; `.raw` counts
    /// if a size is stated. Finding none is an error, and so are two of one name.
    pub fn image_files(&self, folder: impl AsRef<Path>) -> Result<Vec<PrintFile>> {
        let folder = folder.as_ref();
        files_in(folder, &self.image_extensions()).map_err(|error| error.in_file(folder))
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

    fn image_extensions(&self) -> Vec<&'static str> {
        let raw = self.size.map(|_| "raw");
        IMAGE_EXTENSIONS.into_iter().chain(raw).collect()
    }

    /// Whether `path` is named as an image.
    pub(crate) fn is_image_name(&self, path: &Path) -> bool {
        has_extension(path, &self.image_extensions())
    }
}

impl PrintFile {
    pub(super) fn new(path: PathBuf, root: &Path) -> Self {
        let below = path.strip_prefix(root).unwrap_or(&path);
        Self {
            name: slashed(&below.with_extension("")),
            path,
        }
    }

    /// Its name without the extension, which the files that are made from one image share.
    pub(crate) fn stem(&self) -> &str {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        (self.name.strip_suffix(&format!(".{extension}"))).unwrap_or(&self.name)
    }
}

/// The named parts of `path`, so that the result never leaves a folder that it is joined to.
pub(super) fn slashed(path: &Path) -> String {
    let parts = path.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    Vec::from_iter(parts).join("/")
}

pub(super) fn is_hidden(path: &Path) -> bool {
    (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|e| extension.eq_ignore_ascii_case(e))
}

/// The files in `folder` that have one of the `extensions`, in the order of their names.
fn files_in(folder: &Path, extensions: &[&str]) -> Result<Vec<PrintFile>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if has_extension(&path, extensions) && !is_hidden(&path) && !path.is_dir() {
            files.push(PrintFile::new(path, folder));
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
