//! MINDTCT's `.min` listing, and its 32 directions.

use super::text::{self, COORDINATES, Line};
use super::writable::check_writable;
use crate::error::{Error, Result, check_limit};
use crate::geometry::{Angle, Kind, MAX_MINUTIAE, Minutia};
use crate::image::{Image, MAX_DPI, MAX_SIDE};

const FORMAT: &str = ".min";
const SIZE_LABEL: &str = "Image (w,h)";
const COUNT_LABEL: &str = "Minutiae Detected";
const DIRECTIONS: i32 = 32;
const STEP_DEGREES: f32 = 360.0 / DIRECTIONS as f32;

/// The direction of MINDTCT's `d`, which counts clockwise from up: 90 − 11.25 d degrees.
pub fn direction_from_mindtct(d: i32) -> Angle {
    Angle::from_degrees(90.0 - STEP_DEGREES * d.rem_euclid(DIRECTIONS) as f32)
}

/// The nearest of MINDTCT's directions, in `0..32`.
pub fn direction_to_mindtct(direction: Angle) -> i32 {
    (((90.0 - direction.degrees()) / STEP_DEGREES).round() as i32).rem_euclid(DIRECTIONS)
}

/// What a `.min` file says of a print. Its scan details and ridge counts are not kept.
#[derive(Clone, Debug, PartialEq)]
pub struct MinFile {
    /// The image's width.
    pub width: usize,
    /// The image's height.
    pub height: usize,
    /// With MINDTCT's reliability as their quality.
    pub minutiae: Vec<Minutia>,
}

impl MinFile {
    /// Reads the text, and refuses it unless it has as many rows as it says.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes)?;
        let mut lines = text::lines(&text);
        let (Some(first), Some(second)) = (lines.next(), lines.next()) else {
            return Err(Error::malformed(FORMAT, "it ends within its header"));
        };
        let (width, height) = size(&first)?;
        let count = match words(&second)[..] {
            [count, "Minutiae", "Detected"] => count.parse::<usize>().ok(),
            _ => None,
        };
        let count = count
            .ok_or_else(|| second.error(FORMAT, format!("\"N {COUNT_LABEL}\" was expected")))?;
        check_limit("the number of minutiae", count, MAX_MINUTIAE)?;
        let rows = lines.clone().count();
        if rows != count {
            let reason = format!("it states {count} minutiae, but {rows} rows follow");
            return Err(second.error(FORMAT, reason));
        }
        Ok(Self {
            width,
            height,
            minutiae: lines.map(|line| row(&line)).collect::<Result<_>>()?,
        })
    }

    /// The text in MINDTCT's layout, with no neighbours. Directions go to the nearest of 32, and
    /// an unknown kind, which the format lacks, is written as an ending.
    pub fn to_text(&self) -> Result<String> {
        Image::check_shape(self.width, self.height, MAX_DPI)?;
        check_writable(&self.minutiae, COORDINATES, |m| [m.x, m.y])?;
        let (width, height, count) = (self.width, self.height, self.minutiae.len());
        let mut text = format!("{SIZE_LABEL} {width} {height}\n\n{count} {COUNT_LABEL}\n\n");
        for (index, m) in self.minutiae.iter().enumerate() {
            let (x, y) = (m.x.round() as i32, m.y.round() as i32);
            let (d, reliability) = (direction_to_mindtct(m.direction), m.quality.clamp(0.0, 1.0));
            // The scan pattern is unknown: these are MINDTCT's first for each kind.
            let kind_and_pattern = match m.kind {
                Kind::Bifurcation => "BIF : DIS :  2",
                Kind::Ending | Kind::Unknown => "RIG : APP :  0",
            };
            text += &format!(
                "{index:4} : {x:4}, {y:4} : {d:2} : {reliability:6.3} :{kind_and_pattern} \n"
            );
        }
        Ok(text)
    }
}

/// Whether `line` is meant as the first of a `.min`.
pub(super) fn is_header(line: Line) -> bool {
    words(&line).starts_with(&["Image", "(w,h)"])
}

fn words<'a>(line: &Line<'a>) -> Vec<&'a str> {
    line.text.split_whitespace().take(5).collect()
}

fn size(line: &Line) -> Result<(usize, usize)> {
    let ["Image", "(w,h)", width, height] = words(line)[..] else {
        return Err(line.error(FORMAT, format!("\"{SIZE_LABEL} W H\" was expected")));
    };
    let side = |name, field| line.value(FORMAT, name, field, 1.0..=MAX_SIDE as f32);
    let (width, height) = (side("the width", width)?, side("the height", height)?);
    Ok((width as usize, height as usize))
}

fn row(line: &Line) -> Result<Minutia> {
    let expected = || {
        line.error(
            FORMAT,
            "index : x, y : d : reliability :RIG|BIF was expected",
        )
    };
    let fields: Vec<&str> = line.text.split(':').take(5).map(str::trim).collect();
    let [_index, position, d, reliability, kind] = fields[..] else {
        return Err(expected());
    };
    let (x, y) = position.split_once(',').ok_or_else(expected)?;
    let d = line.value(FORMAT, "the direction", d, 0.0..=(DIRECTIONS - 1) as f32)?;
    Ok(Minutia {
        x: line.value(FORMAT, "x", x, COORDINATES)?,
        y: line.value(FORMAT, "y", y, COORDINATES)?,
        direction: direction_from_mindtct(d.round() as i32),
        kind: match kind {
            "RIG" => Kind::Ending,
            "BIF" => Kind::Bifurcation,
            _ => return Err(expected()),
        },
        quality: line.value(FORMAT, "the reliability", reliability, 0.0..=1.0)?,
    })
}
