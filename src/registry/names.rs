//! People's ids as the names of files, and back.

use std::path::Path;

/// Beside control characters, what some file system does not take in a name.
const RESERVED: &str = "%/\\:*?\"<>|";

/// Whose print a file is, by its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// Its subfolder's, as in `ann/1.png`; with none its own, as in `ann.iso`. An export is named so.
    #[default]
    ByFolder,
    /// That of its path up to its name's last underscore, as in `ann_1.png`.
    ByPrefix,
}

impl Naming {
    /// The id for the file at `path`, which is `source` or lies in that folder.
    pub fn person(self, source: &Path, path: &Path) -> String {
        let below = path.strip_prefix(source).ok().and_then(Path::parent);
        let mut parts = Vec::from_iter(
            below
                .into_iter()
                .flatten()
                .map(|part| part.to_string_lossy()),
        );
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        match self {
            Self::ByFolder if !parts.is_empty() => (),
            Self::ByFolder => parts.push(stem),
            Self::ByPrefix => {
                parts.push(stem.rsplit_once('_').map_or(&*stem, |both| both.0).into())
            }
        }
        Vec::from_iter(parts.iter().map(|part| id_of(part))).join("/")
    }
}

/// `id` with what a name cannot hold written as in a URL. A dot at an end would hide it or be lost.
pub(super) fn file_name(id: &str) -> String {
    let spelt = |(place, letter): (usize, char)| {
        let is_at_end = place == 0 || place + 1 == id.len();
        match letter.is_ascii_control()
            || RESERVED.contains(letter)
            || is_at_end && ". ".contains(letter)
        {
            true => format!("%{:02X}", letter as u8),
            false => letter.into(),
        }
    };
    id.char_indices().map(spelt).collect()
}

/// The id whose [`file_name`] is `name`, or else `name` as it is.
fn id_of(name: &str) -> String {
    let mut parts = name.split('%');
    let start = parts.next().unwrap_or_default();
    let unspelt = |part: &str| {
        let (digits, rest) = part.split_at_checked(2)?;
        Some(format!(
            "{}{rest}",
            char::from(u8::from_str_radix(digits, 16).ok()?)
        ))
    };
    let id = Option::<String>::from_iter(parts.map(unspelt)).map(|rest| start.to_owned() + &rest);
    id.filter(|id| file_name(id) == name)
        .unwrap_or_else(|| name.into())
}
