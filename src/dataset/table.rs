//! A tab-separated table of the minutiae of many images.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::text::Line;
use crate::geometry::{Angle, Kind, Minutia};
use crate::image::MAX_SIDE;

const FORMAT: &str = "table of minutiae";
const COLUMNS: [&str; 6] = ["image", "x", "y", "degrees", "kind", "confidence"];

/// Each image's minutiae, in the order of their rows.
pub type Table = BTreeMap<String, Vec<Minutia>>;

/// Reads a table whose first line names the columns `image`, `x`, `y`, `degrees`, `kind` and
/// `confidence`, in any order and among any others. Errors name the file.
pub fn read_table(path: impl AsRef<Path>) -> Result<Table> {
    let read = || parse(&encoding_rs::UTF_8.decode(&std::fs::read(&path)?).0);
    read().map_err(|error| error.in_file(&path))
}

fn parse(text: &str) -> Result<Table> {
    // Not trimmed, and with no comments: a first field may be empty, or start with `#`.
    let mut lines = (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')))
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(number, text)| Line { number, text });
    let header = lines
        .next()
        .ok_or_else(|| Error::malformed(FORMAT, "it is empty"))?;
    let places = column_places(&fields(header))?;
    let mut table = Table::new();
    for line in lines {
        let fields = fields(line);
        let [image, values @ ..] = places.map(|place| fields.get(place).copied().unwrap_or(""));
        let minutia = minutia(line, values)?;
        if image.is_empty() {
            return Err(line.error(FORMAT, "it names no image"));
        }
        table.entry(image.to_owned()).or_default().push(minutia);
    }
    Ok(table)
}

fn column_places(header: &[&str]) -> Result<[usize; COLUMNS.len()]> {
    let mut places = [0; COLUMNS.len()];
    for (place, column) in places.iter_mut().zip(COLUMNS) {
        let found = header
            .iter()
            .position(|name| name.eq_ignore_ascii_case(column));
        *place = found.ok_or_else(|| {
            let all = COLUMNS.join(", ");
            let reason =
                format!("no column {column:?}: the first line must name {all}, parted by tabs");
            Error::malformed(FORMAT, reason)
        })?;
    }
    Ok(places)
}

fn fields(line: Line<'_>) -> Vec<&str> {
    let fields = line.text.split('\t');
    fields.map(|field| field.trim().trim_matches('"')).collect()
}

fn minutia(line: Line, [x, y, degrees, kind, confidence]: [&str; 5]) -> Result<Minutia> {
    let pixels = -1.0..=MAX_SIDE as f32;
    Ok(Minutia {
        x: line.value(FORMAT, "x", x, pixels.clone())?,
        y: line.value(FORMAT, "y", y, pixels)?,
        direction: Angle::from_degrees(line.value(FORMAT, "degrees", degrees, -360.0..=360.0)?),
        kind: match &*kind.to_ascii_lowercase() {
            "ending" => Kind::Ending,
            "bifurcation" => Kind::Bifurcation,
            "unknown" | "" => Kind::Unknown,
            _ => {
                let reason = format!("kind is {kind:?}, not ending, bifurcation or unknown");
                return Err(line.error(FORMAT, reason));
            }
        },
        quality: line.value(FORMAT, "confidence", confidence, 0.0..=1.0)?,
    })
}
