//! NBIS xyt: a row `x y theta [quality]` for each minutia.

use std::collections::BTreeSet;

use super::text::{self, COORDINATES, Line};
use super::writable::check_writable;
use crate::error::{Result, check_limit};
use crate::geometry::{Angle, MAX_MINUTIAE, Minutia};

const FORMAT: &str = "xyt";

/// A native file holds this many different thetas, all under 180, next to never.
const TELLING_THETAS: usize = 12;

/// The convention of an xyt file, which the file itself does not state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XytForm {
    /// MINDTCT's default: y runs up from the bottom, and theta is the ISO direction plus 180.
    Native {
        /// The image's height. Matching sees only differences, so for it any height serves.
        height: usize,
    },
    /// MINDTCT's `-m1`: y runs down, and theta is half the ISO direction.
    M1,
}

impl XytForm {
    /// A row's y from the library's, and the other way round.
    fn flip(self, y: f32) -> f32 {
        match self {
            Self::Native { height } => height as f32 - y,
            Self::M1 => y,
        }
    }

    fn minutia(self, [x, y, theta, quality]: [f32; 4]) -> Minutia {
        let degrees = match self {
            Self::Native { .. } => theta + 180.0,
            Self::M1 => 2.0 * theta,
        };
        Minutia {
            quality: quality / 100.0,
            ..Minutia::new(x, self.flip(y), Angle::from_degrees(degrees))
        }
    }
}

/// One row of an xyt file or of an `xyt_struct`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XytRow {
    /// Pixels from the left.
    pub x: i32,
    /// Pixels from the bottom, or in `-m1` from the top.
    pub y: i32,
    /// Written in `0..360`, or in `-m1` in `0..180`; read modulo a turn. An `xyt_struct` holds
    /// `theta - 360` in place of a theta over 180.
    pub theta: i32,
    /// From 0 to 100.
    pub quality: i32,
}

impl XytRow {
    /// The row that MINDTCT would write for `minutia`.
    pub fn from_minutia(minutia: &Minutia, form: XytForm) -> Self {
        // MINDTCT rounds a clockwise angle with halves up, which here is halves down. Snapping
        // to 1/256 degree first takes out the error of storing radians.
        let snapped = (minutia.direction.degrees() * 256.0).round() / 256.0;
        let degrees = (snapped - 0.5).ceil() as i32;
        Self {
            x: minutia.x.round() as i32,
            y: form.flip(minutia.y.round()) as i32,
            theta: match form {
                XytForm::Native { .. } => (degrees + 180) % 360,
                XytForm::M1 => degrees % 360 / 2,
            },
            quality: (minutia.quality.clamp(0.0, 1.0) * 100.0).round() as i32,
        }
    }

    /// The minutia, of unknown kind.
    pub fn to_minutia(self, form: XytForm) -> Minutia {
        form.minutia([self.x, self.y, self.theta, self.quality].map(|value| value as f32))
    }
}

/// Reads xyt text of three or four columns. With three, every quality is 1.
pub fn read_xyt(bytes: &[u8], form: XytForm) -> Result<Vec<Minutia>> {
    let text = text::decode(bytes)?;
    let mut lines = text::lines(&text).peekable();
    lines.next_if(is_header);
    check_limit("the number of rows", lines.clone().count(), MAX_MINUTIAE)?;
    let mut first_columns = None;
    let mut minutiae = Vec::new();
    for line in lines {
        let fields = fields(line.text);
        if fields.is_empty() {
            continue;
        }
        let row = row(&line, &fields, form)?;
        let columns = *first_columns.get_or_insert(fields.len());
        if fields.len() != columns {
            let reason = format!(
                "{} columns, where earlier rows have {columns}",
                fields.len()
            );
            return Err(line.error(FORMAT, reason));
        }
        minutiae.push(form.minutia(row));
    }
    Ok(minutiae)
}

/// Writes four columns, in the order given, as BOZORTH3 reads them.
pub fn write_xyt(minutiae: &[Minutia], form: XytForm) -> Result<String> {
    check_writable(minutiae, COORDINATES, |m| [m.x, form.flip(m.y.round())])?;
    let rows = minutiae.iter().map(|m| XytRow::from_minutia(m, form));
    let line = |row: XytRow| format!("{} {} {} {}\n", row.x, row.y, row.theta, row.quality);
    Ok(rows.map(line).collect())
}

/// Whether minutiae that were read as native xyt are more likely `-m1`: their thetas take many
/// values, and none reaches 180.
pub fn looks_like_m1(minutiae: &[Minutia]) -> bool {
    let theta = |m| XytRow::from_minutia(m, XytForm::Native { height: 0 }).theta;
    let thetas: BTreeSet<i32> = minutiae.iter().map(theta).collect();
    thetas.len() >= TELLING_THETAS && thetas.last() < Some(&180)
}

/// Whether text that starts with `head` is meant as xyt: first comes a header, a row, or nothing.
pub(super) fn is_start(head: &str) -> bool {
    let Some(first) = text::lines(head).find(|line| !fields(line.text).is_empty()) else {
        // Raw pixels that start with the grey of `#` would pass for a comment.
        return !head.contains(char::REPLACEMENT_CHARACTER);
    };
    let fields = fields(first.text);
    let is_number = |field: &&str| field.replace(',', ".").parse::<f32>().is_ok();
    is_header(&first) || (matches!(fields.len(), 3 | 4) && fields.iter().all(is_number))
}

/// A line has one kind of separator, so that a decimal comma is never taken for one.
fn fields(line: &str) -> Vec<&str> {
    const MOST: usize = 64;
    let mut fields: Vec<&str> = match [';', ','].into_iter().find(|&c| line.contains(c)) {
        Some(separator) => line.splitn(MOST, separator).collect(),
        None => line.split_whitespace().take(MOST).collect(),
    };
    for field in &mut fields {
        *field = field.trim().trim_matches('"');
    }
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// Only names in the standard order are a header: any other would change the columns' meaning.
fn is_header(line: &Line) -> bool {
    let text = line.text.to_lowercase();
    matches!(
        fields(&text)[..],
        ["x", "y", "t" | "theta"] | ["x", "y", "t" | "theta", "q" | "quality"]
    )
}

fn row(line: &Line, fields: &[&str], form: XytForm) -> Result<[f32; 4]> {
    let (x, y, theta, quality) = match *fields {
        [x, y, theta] => (x, y, theta, "100"),
        [x, y, theta, quality] => (x, y, theta, quality),
        _ => {
            let found = fields.len();
            let reason = format!("x y theta [quality] was expected, not {found} column(s)");
            return Err(line.error(FORMAT, reason));
        }
    };
    let (theta_name, thetas) = match form {
        XytForm::Native { .. } => ("theta", -360.0..=360.0),
        XytForm::M1 => ("the halved theta of -m1", 0.0..=180.0),
    };
    Ok([
        line.value(FORMAT, "x", x, COORDINATES)?,
        line.value(FORMAT, "y", y, COORDINATES)?,
        line.value(FORMAT, theta_name, theta, thetas)?,
        line.value(FORMAT, "quality", quality, 0.0..=100.0)?,
    ])
}
