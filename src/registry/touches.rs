//! Fingers of touches: making them of a call's small images, and searching them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::finger::Finger;
use super::form::Form;
use super::impression::Impression;
use crate::engine::{Engine, EnrolledFinger};
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::matching::Template;

/// A finger of touches is at least this complete: more than one small touch gives.
const LEAST_COMPLETENESS: f32 = 0.3;
/// So many are kept ready to compare, at about 2 MB each. The others are read for each search.
const KEPT_READY: usize = 100;

/// `impressions`, with the touches of each position made into one finger.
pub(super) fn stitched(impressions: Vec<Impression>, engine: &Engine) -> Result<Vec<Impression>> {
    let (mut others, mut fingers) = (Vec::new(), BTreeMap::new());
    for impression in impressions {
        match &impression.form {
            Form::Touch(touch, _) => {
                let new = || EnrolledFinger::with_engine(engine.clone());
                fingers
                    .entry(impression.position)
                    .or_insert_with(new)
                    .add_read(touch)?;
            }
            _ => others.push(impression),
        }
    }
    let placed = |(position, finger)| Impression::from(finger).at(position);
    others
        .into_iter()
        .map(Ok)
        .chain(fingers.into_iter().map(placed))
        .collect()
}

/// Refuses a finger of touches that shows too little skin.
pub(super) fn check_complete(finger: &Finger) -> Result<()> {
    match finger
        .touches()
        .is_some_and(|touches| touches.completeness() < LEAST_COMPLETENESS)
    {
        true => Err(Error::BadCapture(Fault::TooLittleFinger)),
        false => Ok(()),
    }
}

/// A registry's fingers of touches by their numbers. They have no codes, so a search tries each.
#[derive(Default)]
pub(super) struct Touched(BTreeMap<i64, Stored>);

#[derive(Default)]
struct Stored {
    bytes: Vec<u8>,
    ready: OnceLock<Finger>,
    /// Its minutiae alone, which is all that a whole print needs; none if they are too few.
    minutiae: OnceLock<Option<Finger>>,
}

impl Stored {
    fn finger(&self, engine: &Engine) -> Result<Finger> {
        match self.ready.get() {
            Some(finger) => Ok(finger.clone()),
            None => Ok(Finger::of(
                EnrolledFinger::from_bytes_with(&self.bytes, engine.clone())?.into(),
            )),
        }
    }

    fn minutiae(&self, engine: &Engine) -> Result<Option<&Finger>> {
        if let Some(minutiae) = self.minutiae.get() {
            return Ok(minutiae.as_ref());
        }
        let template = self
            .finger(engine)?
            .touches()
            .and_then(EnrolledFinger::template);
        let finger = || template.map(|template| Finger::of(template.into()));
        Ok(self.minutiae.get_or_init(finger).as_ref())
    }
}

impl Touched {
    pub fn insert(&mut self, number: i64, bytes: &[u8]) {
        self.0.insert(
            number,
            Stored {
                bytes: bytes.to_vec(),
                ..Stored::default()
            },
        );
    }

    pub fn remove(&mut self, number: i64) {
        self.0.remove(&number);
    }

    /// Each finger's number, and its template if it has the minutiae for one.
    pub fn templates(&self, engine: &Engine) -> Result<Vec<(i64, Option<&Template>)>> {
        let mut templates = Vec::new();
        for (&number, stored) in &self.0 {
            let minutiae = stored.minutiae(engine)?;
            templates.push((
                number,
                minutiae.and_then(|finger| finger.impressions[0].template()),
            ));
        }
        Ok(templates)
    }

    /// Each finger's number, and its score for `probe`.
    pub fn scores(&self, probe: &Finger, engine: &Engine) -> Result<Vec<(i64, f32)>> {
        let is_whole = probe
            .impressions
            .iter()
            .all(|one| matches!(one.form, Form::Template(_)));
        let mut scores = Vec::new();
        for (&number, stored) in &self.0 {
            if is_whole {
                scores.extend(
                    stored
                        .minutiae(engine)?
                        .map(|finger| (number, probe.score(finger, engine))),
                );
                continue;
            }
            let finger = stored.finger(engine)?;
            scores.push((number, probe.score(&finger, engine)));
            if scores.len() <= KEPT_READY {
                stored.ready.get_or_init(|| finger);
            }
        }
        Ok(scores)
    }
}
