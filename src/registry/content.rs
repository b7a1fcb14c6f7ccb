//! A finger as the content of a row.
//!
//! One of touches is stored as it stores itself. One of impressions is in the library's envelope:
//! the recipe of the codes, the number of impressions, and for each its
//! image's size, its kind, and its entry as in a gallery's file.

use super::database::malformed;
use super::finger::{Finger, MAX_IMPRESSIONS};
use super::impression::Impression;
use super::tables::{Row, Tables};
use crate::engine::{Engine, EnrolledFinger};
use crate::error::{Error, Result};
use crate::gallery::codes::{Recipe, recipe};
use crate::gallery::entry::{Codes, Entry};
use crate::stored::{Format, Reader, Writer};

/// The kinds of row.
pub(super) const IMPRESSIONS: &str = "impressions";
const TOUCHES: &str = "touches";

const FORMAT: Format = Format {
    name: "finger",
    tag: *b"FNGR",
    version: 1,
    max_bytes: 2 << 20,
};

/// One impression of a row. Its entry's id is its place there.
pub(super) struct Stored<'a> {
    size: [u32; 2],
    kind: u8,
    pub entry: Entry<'a>,
}

pub(super) fn encode(finger: &Finger, engine: &Engine) -> Vec<u8> {
    if let Some(touches) = finger.touches() {
        return touches.to_bytes();
    }
    let (mut writer, recipe) = (Writer::new(FORMAT), recipe(engine));
    writer.value(recipe);
    writer.value(finger.impressions.len() as u32);
    for impression in &finger.impressions {
        let template = impression.template().expect("touches were stitched");
        let (width, height) = impression.size.unwrap_or_default();
        writer.value([width as u32, height as u32]);
        writer.value(impression.kind);
        let current = impression
            .codes
            .clone()
            .filter(|codes| codes.recipe == recipe);
        let codes = current.unwrap_or_else(|| Codes::of(engine, template));
        codes.entry(0, &template.to_bytes()).write(&mut writer);
    }
    writer.finish()
}

/// Lends `take` each impression of `row`, with its codes if they are of the `current` recipe.
/// Errors name the person, who can still be removed.
pub(super) fn for_each(
    row: Row,
    current: Recipe,
    mut take: impl FnMut(Stored) -> Result<()>,
) -> Result<()> {
    let mut read = || {
        let mut reader = Reader::open(FORMAT, row.content)?;
        let codes_are_current = reader.value::<Recipe>()? == current;
        for place in 0..reader.count(1..=MAX_IMPRESSIONS)? {
            take(Stored {
                size: reader.value()?,
                kind: reader.value()?,
                entry: Entry::read(place as u64, &mut reader, codes_are_current)?,
            })?;
        }
        reader.finish()
    };
    read().map_err(|error| of_person(row, error))
}

fn of_person(row: Row, error: Error) -> Error {
    match error {
        Error::Malformed { reason, .. } => {
            malformed(format!("a finger of {:?}: {reason}", row.person))
        }
        other => other,
    }
}

pub(super) fn decode(row: Row, engine: &Engine) -> Result<Finger> {
    if row.kind == TOUCHES {
        let touches = EnrolledFinger::from_bytes_with(row.content, engine.clone())
            .map_err(|error| of_person(row, error))?;
        return Ok(Finger::of(Impression::from(touches).at(row.position)?));
    }
    let (recipe, mut impressions) = (recipe(engine), Vec::new());
    for_each(row, recipe, |Stored { size, kind, entry }| {
        let mut impression = Impression::of_entry(entry, recipe)?;
        impression.size = (size != [0, 0]).then_some((size[0] as usize, size[1] as usize));
        (impression.position, impression.kind) = (row.position, kind);
        // So that a person can be enrolled elsewhere as they came back.
        impression.is_one_of_several = true;
        impressions.push(impression);
        Ok(())
    })?;
    Ok(Finger {
        position: row.position,
        impressions,
    })
}

impl Tables<'_> {
    /// Each of `person`'s fingers, with its number.
    pub fn hand_of(&self, person: &str, engine: &Engine) -> Result<Vec<(i64, Finger)>> {
        let mut hand = Vec::new();
        for number in self.fingers_of(person)? {
            self.added_in(number..=number, |_, row| {
                hand.push((number, decode(row, engine)?));
                Ok(())
            })?;
        }
        hand.sort_by_key(|(number, finger)| (finger.position, *number));
        Ok(hand)
    }

    pub fn add_finger(&mut self, person: &str, finger: &Finger, engine: &Engine) -> Result<()> {
        let (kind, captures) = match finger.touches() {
            Some(touches) => (TOUCHES, touches.touches()),
            None => (IMPRESSIONS, finger.impressions.len()),
        };
        self.add(Row {
            person,
            position: finger.position,
            kind,
            captures: captures as u32,
            content: &encode(finger, engine),
        })
    }
}
