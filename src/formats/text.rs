//! Numbered lines and bounded numbers, for the NBIS text files.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::kind::FileKind;
use crate::error::{Error, Result};
use crate::image::MAX_SIDE;

/// Room for any image, and for a minutia that was moved out of it.
pub(super) const COORDINATES: RangeInclusive<f32> = -2.0 * MAX_SIDE as f32..=2.0 * MAX_SIDE as f32;

/// The most characters of a bad value that a message repeats.
const QUOTED_CHARS: usize = 24;

/// UTF-8, or what a byte-order mark says.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    FileKind::Xyt.check_size(bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

/// The start of a file as text, unless it has characters that no text has.
pub(super) fn plain(head: &[u8]) -> Option<Cow<'_, str>> {
    let text = decode(head).ok()?;
    (!text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text)
}

/// A trimmed line and its number, from 1.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines that are not blank, however they end.
pub(crate) fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(all.map(str::trim))
        .filter(|(_, text)| !text.is_empty())
        .map(|(number, text)| Line { number, text })
}

/// Those that are not `#` comments either.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    all_lines(text).filter(|line| !line.text.starts_with('#'))
}

impl Line<'_> {
    pub fn error(&self, format: &'static str, reason: impl AsRef<str>) -> Error {
        Error::malformed(format, format!("line {}: {}", self.number, reason.as_ref()))
    }

    /// `field` as a number within `range`, or an error that calls it `name`.
    pub fn value(
        &self,
        format: &'static str,
        name: &str,
        field: &str,
        range: RangeInclusive<f32>,
    ) -> Result<f32> {
        let field = field.trim();
        let value = field.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| {
            let quoted: String = field.chars().take(QUOTED_CHARS).collect();
            let (low, high) = range.into_inner();
            let reason = format!("{name} is {quoted:?}, not a number from {low} to {high}");
            self.error(format, reason)
        })
    }
}
