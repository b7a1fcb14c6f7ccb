//! Results as JSON, one object a line.

use std::path::Path;

use minutia::evaluate::Estimate;
use minutia::files::FileFinger;
use minutia::formats::Label;
use minutia::{Kind, Minutia};
use serde_json::{Value, json};

pub fn line(object: Value) -> String {
    format!("{object}\n")
}

/// To three decimals, without the digits that widening would add.
pub fn number(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0
}

/// Which finger of which file it is, and then the fields of `more`.
pub fn finger(path: &Path, finger: &FileFinger, more: Value) -> Value {
    place(path, finger.number, &finger.label, more)
}

pub fn place(path: &Path, number: Option<usize>, label: &Label, mut more: Value) -> Value {
    more["file"] = path.to_string_lossy().into();
    more["view"] = number.unwrap_or(1).into();
    more["position"] = label.position.into();
    more
}

/// In the library's convention: from the top left, and counter-clockwise from east.
pub fn minutia(minutia: &Minutia) -> Value {
    json!({
        "x": number(minutia.x),
        "y": number(minutia.y),
        "degrees": number(minutia.direction.degrees()),
        "kind": match minutia.kind {
            Kind::Ending => "ending",
            Kind::Bifurcation => "bifurcation",
            Kind::Unknown => "unknown",
        },
        "quality": number(minutia.quality),
    })
}

pub fn minutiae(all: &[Minutia]) -> Value {
    all.iter().map(minutia).collect()
}

pub fn estimate(Estimate { value, low, high }: Estimate) -> Value {
    json!({ "value": value, "low": low, "high": high })
}
