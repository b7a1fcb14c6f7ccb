//! The fingers that are found in an image, with the positions that its file gives them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::input::AsInput;
use super::note::{NoteKind, Noted};
use super::options::{OpenOptions, Wanted};
use super::print::{Entry, Print};
use super::reader::Reader;
use crate::capture::FoundFinger;
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::Label;
use crate::image::Image;

/// Beside a slap's fingers, what has less than this share of the poorest one's minutiae is not one.
const SCRAP_SHARE: f32 = 0.5;

/// One finger of an image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Located {
    /// Its own position from 1 to 10, or 0 if that is not known, and its image's impression.
    pub label: Label,
    /// Its box, its faults and its template.
    pub found: FoundFinger,
}

/// One image of a file, and what was found in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The image.
    pub image: Arc<Image>,
    /// Its fingers from left to right, or why it has none.
    pub fingers: Result<Vec<Located>>,
}

impl Located {
    /// The fingers of `image`. They have no position unless they are as many as `label` says.
    pub fn all_in(image: &Image, label: &Label, engine: &Engine) -> Result<Vec<Self>> {
        let found = engine.fingers(image)?;
        let count =
            |finger: &FoundFinger| finger.template.as_ref().map_or(0, |t| t.minutiae().len());
        let counts = Vec::from_iter(found.iter().map(count));
        let located = |(found, position)| Self {
            label: Label::new(position, label.impression),
            found,
        };
        Ok(found
            .into_iter()
            .zip(positions(&counts, label))
            .map(located)
            .collect())
    }
}

/// The position of each finger, from their `counts` of minutiae in the order of the image.
fn positions(counts: &[usize], label: &Label) -> Vec<u8> {
    let mut by_count = Vec::from_iter(0..counts.len());
    by_count.sort_by_key(|&finger| Reverse(counts[finger]));
    let fits = |expected: &Vec<u8>| match by_count.get(expected.len().wrapping_sub(1)..) {
        Some(&[last, ..]) if label.is_slap() && counts[last] == 0 => false,
        Some([_]) => true,
        // One finger's image has the most of that finger, whatever lies beside.
        Some(&[last, next, ..]) => {
            !label.is_slap() || (counts[next] as f32) < SCRAP_SHARE * counts[last] as f32
        }
        _ => false,
    };
    // A finger that is said to be missing may have been printed after all.
    let readings = [label.fingers(), Label::new(label.position, 0).fingers()];
    let expected = readings.into_iter().find(fits).unwrap_or_default();
    by_count.truncate(expected.len());
    by_count.sort_unstable();
    let mut positions = vec![0; counts.len()];
    for (finger, position) in by_count.into_iter().zip(expected) {
        positions[finger] = position;
    }
    positions
}

impl OpenOptions {
    /// Every image of a file with the fingers in it, the unusable ones too. Errors name the file.
    pub fn inspect(&self, file: impl AsInput, engine: &Engine) -> Result<Noted<Vec<Inspection>>> {
        Reader::run(file, *self, |reader| {
            let all = reader.each(Wanted::Images, |reader, Entry { print, label, .. }| {
                let Print::Image(image) = print else {
                    unreachable!("only images were wanted");
                };
                Ok(vec![Inspection {
                    fingers: reader.locate(&image, &label, engine),
                    image: image.into(),
                }])
            })?;
            Ok(all.into_iter().map(|numbered| numbered.1).collect())
        })
    }
}

#[cfg(feature = "evaluate")]
impl OpenOptions {
    /// The `wanted` prints of a file with their numbers, and each slap cut into its fingers' images.
    pub(crate) fn single_prints(
        &self,
        path: &std::path::Path,
        wanted: Wanted,
        engine: &Engine,
    ) -> Result<Noted<super::reader::Numbered<Entry>>> {
        let split = |reader: &mut Reader, entry: Entry| match &entry.print {
            Print::Image(image) if entry.label.is_slap() => {
                let cut_out = |Located { label, found }| {
                    let print = Print::Image(found.bounds.cut_from(image)?);
                    Ok(Entry {
                        print,
                        label,
                        view: None,
                    })
                };
                reader
                    .locate(image, &entry.label, engine)?
                    .into_iter()
                    .map(cut_out)
                    .collect()
            }
            _ => Ok(vec![entry]),
        };
        Reader::run(path, *self, |reader| reader.each(wanted, split))
    }
}

impl Reader<'_> {
    /// [`Located::all_in`], with a note if a slap's fingers get no positions.
    pub(super) fn locate(
        &mut self,
        image: &Image,
        label: &Label,
        engine: &Engine,
    ) -> Result<Vec<Located>> {
        let all = Located::all_in(image, label, engine)?;
        if label.is_slap() && all.iter().all(|finger| finger.label.position == 0) {
            self.note(NoteKind::PositionsUnknown {
                slap: label.position,
                found: all.len(),
            });
        }
        Ok(all)
    }
}

#[test]
fn fingers_get_positions_only_where_their_number_fits() {
    let of = |counts: &[usize], position, missing: &[u8]| {
        let mut label = Label::new(position, 0);
        label.missing = missing.into();
        positions(counts, &label)
    };
    assert_eq!(of(&[9, 9, 9, 7], 13, &[]), [2, 3, 4, 5]);
    assert_eq!(of(&[7, 2, 9, 9, 9], 14, &[]), [10, 0, 9, 8, 7]);
    assert_eq!(of(&[7, 9, 9], 14, &[9]), [10, 8, 7]);
    assert_eq!(of(&[7, 9, 9, 9], 14, &[9]), [10, 9, 8, 7]);
    assert_eq!(of(&[9, 9, 9], 13, &[]), [0; 3]);
    assert_eq!(of(&[9, 9, 9, 0], 13, &[]), [0; 4]);
    assert_eq!(of(&[9; 5], 13, &[]), [0; 5]);
    assert_eq!(of(&[9, 9], 15, &[]), [6, 1]);
    assert_eq!(of(&[8, 9], 12, &[]), [0, 6]);
    assert_eq!(of(&[9, 9], 0, &[]), [0, 0]);
}
