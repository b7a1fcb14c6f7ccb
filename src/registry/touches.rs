//! Fingers of touches: making them of a call's small images, and searching them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::finger::Finger;
use super::form::Form;
use super::impression::Impression;
use crate::engine::{Engine, EnrolledFinger};
use crate::error::{Error, Result};
use crate::fault::Fault;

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
pub(super) struct Touched(BTreeMap<i64, (Vec<u8>, OnceLock<Finger>)>);

impl Touched {
    pub fn insert(&mut self, number: i64, bytes: &[u8]) {
        self.0.insert(number, (bytes.to_vec(), OnceLock::new()));
    }

    pub fn remove(&mut self, number: i64) {
        self.0.remove(&number);
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.0.keys().copied()
    }

    /// Each finger's number, and its score for `probe`; none if that has no touches.
    pub fn scores(&self, probe: &Finger, engine: &Engine) -> Result<Vec<(i64, f32)>> {
        let mut scores = Vec::new();
        if probe
            .impressions
            .iter()
            .all(|one| matches!(one.form, Form::Template(_)))
        {
            return Ok(scores);
        }
        for (&number, (bytes, ready)) in &self.0 {
            let finger = match ready.get() {
                Some(finger) => finger.clone(),
                None => Finger::of(EnrolledFinger::from_bytes_with(bytes, engine.clone())?.into()),
            };
            scores.push((number, probe.score(&finger, engine)));
            if scores.len() <= KEPT_READY {
                ready.get_or_init(|| finger);
            }
        }
        Ok(scores)
    }
}
