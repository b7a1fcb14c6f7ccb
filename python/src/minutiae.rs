//! Minutiae as an array with a row for each: x, y, degrees, quality and kind.

use minutia::ndarray::Array2;
use minutia::{Angle, Error, Kind, MAX_MINUTIAE, Minutia};
use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{numbers, values};
use crate::errors::{Result, invalid};
use crate::results::Object;

/// By their codes in ISO 19794-2.
const KINDS: [Kind; 3] = [Kind::Unknown, Kind::Ending, Kind::Bifurcation];

pub type MinutiaArray<'py> = Bound<'py, PyArray2<f64>>;

pub fn to_array<'py>(py: Python<'py>, minutiae: &[Minutia]) -> MinutiaArray<'py> {
    let row = |m: &Minutia| {
        let kind = KINDS.iter().position(|&kind| kind == m.kind).unwrap_or(0);
        [
            m.x.into(),
            m.y.into(),
            degrees(m.direction),
            m.quality.into(),
            kind as f64,
        ]
    };
    Array2::from(Vec::from_iter(minutiae.iter().map(row))).into_pyarray(py)
}

pub fn from_array(object: &Object) -> Result<Vec<Minutia>> {
    let array = numbers(object)?;
    let columns = match *array.shape() {
        [0] => return Ok(Vec::new()),
        [rows, _] if rows > MAX_MINUTIAE => {
            let (what, found, limit) = ("the number of minutiae", rows as u64, MAX_MINUTIAE as u64);
            return Err(Error::LimitExceeded { what, found, limit }.into());
        }
        [_, columns @ 3..=5] => columns,
        ref shape => {
            return Err(invalid(format!(
                "minutiae have the shape {shape:?}; each needs a row of x, y, degrees, and perhaps quality and kind"
            )));
        }
    };
    let minutia = |(index, row): (usize, &[f64])| {
        let refusal = |reason| Error::InvalidMinutia { index, reason };
        let mut minutia = Minutia::new(row[0] as f32, row[1] as f32, angle(row[2]));
        if let Some(&quality) = row.get(3) {
            if !(0.0..=1.0).contains(&quality) {
                return Err(refusal(format!("its quality is {quality}, outside 0 to 1")).into());
            }
            minutia.quality = quality as f32;
        }
        if let Some(&code) = row.get(4) {
            minutia.kind = kind(code).map_err(refusal)?;
        }
        Ok(minutia)
    };
    values(&array)?
        .chunks(columns)
        .enumerate()
        .map(minutia)
        .collect()
}

pub fn kind(code: f64) -> std::result::Result<Kind, String> {
    let known = (0..)
        .zip(KINDS)
        .find(|&(known, _)| f64::from(known) == code);
    known.map(|known| known.1).ok_or_else(|| {
        format!("its kind is {code}, and not 0 (unknown), 1 (ending) or 2 (bifurcation)")
    })
}

fn angle(degrees: f64) -> Angle {
    Angle::from_radians(degrees.to_radians() as f32)
}

/// Degrees that give the very same angle again: round ones, where those do.
fn degrees(direction: Angle) -> f64 {
    let exact = f64::from(direction.radians()).to_degrees();
    let round = (exact * 1e3).round() / 1e3;
    if angle(round) == direction {
        round
    } else {
        exact
    }
}
