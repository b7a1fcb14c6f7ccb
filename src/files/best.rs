//! Comparing two files that may each hold several fingers.

use super::finger::{FileFinger, numbered_name};
use super::input::AsInput;
use super::note::Noted;
use super::options::{OpenOptions, Wanted};
use super::print::{Entry, Print};
use super::reader::Reader;
use crate::engine::{Engine, Sample};
use crate::error::{Error, Result};
use crate::formats::Label;
use crate::matching::Comparison;
use crate::touch::picture::is_touch;

/// One finger of a file, with as much of its image as a comparison may need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileSample {
    /// Its place among the file's fingers, from 1. The only one has none.
    pub number: Option<usize>,
    /// Its position and impression, as far as the file says.
    pub label: Label,
    /// Its places are in the pixels of the whole image.
    pub sample: Sample,
}

impl FileSample {
    /// `file`, and `#` and its number if the file has several fingers.
    pub fn name(&self, file: &str) -> String {
        numbered_name(file, self.number)
    }
}

impl TryFrom<FileFinger> for FileSample {
    type Error = Error;

    fn try_from(finger: FileFinger) -> Result<Self> {
        let sample = match finger.image.zip(finger.bounds) {
            Some((image, part)) => {
                Sample::of_part(finger.template, part.cut_from(&image)?, (part.x, part.y))
            }
            None => finger.template.into(),
        };
        Ok(Self {
            number: finger.number,
            label: finger.label,
            sample,
        })
    }
}

impl OpenOptions {
    /// As [`fingers`](Self::fingers) of any kind, but that a small image needs no minutiae.
    pub fn samples(&self, file: impl AsInput, engine: &Engine) -> Result<Noted<Vec<FileSample>>> {
        let of_entry = |reader: &mut Reader, entry: Entry| match &entry.print {
            Print::Image(image) if is_touch(image) => Ok(vec![FileSample {
                number: None,
                sample: engine.sample(image)?,
                label: entry.label,
            }]),
            _ => reader
                .fingers_of(entry, engine)?
                .into_iter()
                .map(FileSample::try_from)
                .collect(),
        };
        Reader::run(file, *self, |reader| {
            let numbered = |(number, sample)| FileSample { number, ..sample };
            Ok(reader
                .each(Wanted::Any, of_entry)?
                .into_iter()
                .map(numbered)
                .collect())
        })
    }
}

/// The two fingers, one of each file, that are most alike.
#[derive(Clone, Debug)]
pub struct BestPair<'a> {
    /// The first file's, and the second's.
    pub fingers: [&'a FileSample; 2],
    /// Strangers get one chance for each pair, so the score is lowered by 10 log10 of their number,
    /// and keeps its meaning.
    pub comparison: Comparison,
}

impl<'a> BestPair<'a> {
    /// Tries every pair, whatever its positions, which are often wrong. It is an error if no pair
    /// can be [compared](Engine::compare_samples).
    pub fn of(a: &'a [FileSample], b: &'a [FileSample], engine: &Engine) -> Result<Self> {
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| [a, b]));
        let compared = pairs.map(|fingers| {
            let comparison = engine.compare_samples(&fingers[0].sample, &fingers[1].sample)?;
            Ok(Self {
                fingers,
                comparison,
            })
        });
        let score = |pair: &Result<Self>| pair.as_ref().map_or(-1.0, |pair| pair.comparison.score);
        // The first of equals.
        let best = compared.min_by(|x, y| score(y).total_cmp(&score(x)));
        let mut best = best.unwrap_or(Err(Error::NoFinger))?;
        let chances = (a.len() * b.len()) as f32;
        best.comparison.score = (best.comparison.score - 10.0 * chances.log10()).max(0.0);
        Ok(best)
    }
}
