//! A tab-separated table of the minutiae of many images.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use minutia::image::MAX_SIDE;
use minutia::{Angle, Kind, Minutia};

const COLUMNS: [&str; 6] = ["image", "x", "y", "degrees", "kind", "confidence"];

/// Each image's minutiae, in the order of their rows.
pub type Table = BTreeMap<String, Vec<Minutia>>;

/// Reads a table whose header names the [`COLUMNS`], in any order and among any others.
pub fn read(path: &Path) -> Result<Table> {
    let read = || parse(&encoding_rs::UTF_8.decode(&std::fs::read(path)?).0);
    read().with_context(|| path.display().to_string())
}

fn parse(text: &str) -> Result<Table> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let mut rows = lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| (number, fields(line)));
    let (_, header) = rows.next().context("it is empty")?;
    let mut places = [0; COLUMNS.len()];
    for (place, column) in places.iter_mut().zip(COLUMNS) {
        let found = header
            .iter()
            .position(|name| name.eq_ignore_ascii_case(column));
        *place = found.with_context(|| {
            let all = COLUMNS.join(", ");
            format!("no column {column:?}: the first line must name {all}, parted by tabs")
        })?;
    }
    let mut table = Table::new();
    for (number, fields) in rows {
        let [image, values @ ..] = places.map(|place| fields.get(place).copied().unwrap_or(""));
        let minutia = minutia(values).with_context(|| format!("line {number}"))?;
        ensure!(!image.is_empty(), "line {number}: it names no image");
        table.entry(image.to_owned()).or_default().push(minutia);
    }
    Ok(table)
}

fn fields(line: &str) -> Vec<&str> {
    line.split('\t')
        .map(|field| field.trim().trim_matches('"'))
        .collect()
}

fn minutia([x, y, degrees, kind, confidence]: [&str; 5]) -> Result<Minutia> {
    let pixels = -1.0..=MAX_SIDE as f32;
    Ok(Minutia {
        x: number("x", x, pixels.clone())?,
        y: number("y", y, pixels)?,
        direction: Angle::from_degrees(number("degrees", degrees, -360.0..=360.0)?),
        kind: match &*kind.to_ascii_lowercase() {
            "ending" => Kind::Ending,
            "bifurcation" => Kind::Bifurcation,
            "unknown" | "" => Kind::Unknown,
            _ => bail!("kind is {kind:?}, not ending, bifurcation or unknown"),
        },
        quality: number("confidence", confidence, 0.0..=1.0)?,
    })
}

fn number(column: &str, field: &str, range: RangeInclusive<f32>) -> Result<f32> {
    let value = field.parse().ok().filter(|value| range.contains(value));
    let (low, high) = range.into_inner();
    value.with_context(|| format!("{column} is {field:?}, not a number from {low} to {high}"))
}
