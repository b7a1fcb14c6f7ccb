//! A data folder: `<part>/<set>/<finger>_<impression>.png` and `minutiae/<source>/<set>.tsv`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use minutia::verify::LabelledPrint;
use minutia::{Angle, Image, Kind, Minutia};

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

/// Every set of `part` (`train` or `test`), with the candidates of the extractor `source`.
pub fn sets(root: &Path, part: &str, source: &str) -> Result<Vec<Set>> {
    let folders = entries(&root.join(part))?
        .into_iter()
        .filter(|path| path.is_dir());
    folders.map(|folder| set(root, &folder, source)).collect()
}

fn set(root: &Path, folder: &Path, source: &str) -> Result<Set> {
    let name = stem(folder);
    let table = |source| minutiae(&table_path(root, source, &name));
    let (mut reference, mut candidates) = (table("reference")?, table(source)?);
    let (mut names, mut prints) = (Vec::new(), Vec::new());
    for path in entries(folder)? {
        let image_name = stem(&path);
        let finger = image_name
            .rsplit_once('_')
            .map_or(&*image_name, |parts| parts.0);
        prints.push(LabelledPrint {
            image: Image::open(&path)?,
            // These two sets show the same fingers.
            finger: format!("{}/{finger}", name.replace("fvc2000-db2b", "fvc2000-db1b")),
            reference: reference.remove(&image_name).unwrap_or_default(),
            candidates: candidates.remove(&image_name).unwrap_or_default(),
        });
        names.push(image_name);
    }
    Ok(Set {
        name,
        names,
        prints,
    })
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

/// The rows `image x y degrees kind confidence` of a table, by image.
pub fn minutiae(path: &Path) -> Result<HashMap<String, Vec<Minutia>>> {
    let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let mut by_image: HashMap<String, Vec<Minutia>> = HashMap::new();
    for (index, line) in text
        .lines()
        .enumerate()
        .skip(1)
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let (image, minutia) =
            row(line).with_context(|| format!("{}: line {}", path.display(), index + 1))?;
        by_image.entry(image.to_owned()).or_default().push(minutia);
    }
    Ok(by_image)
}

fn row(line: &str) -> Result<(&str, Minutia)> {
    let fields: Vec<&str> = line.split('\t').map(str::trim).collect();
    let [image, x, y, degrees, kind, confidence] = fields[..] else {
        bail!("six tab-separated columns were expected");
    };
    let kind = match kind {
        "ending" => Kind::Ending,
        "bifurcation" => Kind::Bifurcation,
        _ => Kind::Unknown,
    };
    let direction = Angle::from_degrees(degrees.parse()?);
    Ok((
        image,
        Minutia {
            x: x.parse()?,
            y: y.parse()?,
            direction,
            kind,
            quality: confidence.parse()?,
        },
    ))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
