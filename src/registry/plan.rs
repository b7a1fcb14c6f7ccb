//! What an enrolment makes of a person's fingers.

use super::finger::{Finger, MAX_FINGERS, MAX_IMPRESSIONS};
use super::impression::Impression;
use super::touches::check_complete;
use crate::engine::Engine;
use crate::error::{Error, Result, check_limit};

/// One of the person's fingers, as it will be.
pub(super) struct Planned {
    pub finger: Finger,
    /// The stored fingers that it is made of.
    pub replaces: Vec<i64>,
    is_changed: bool,
    /// Whether it has one of the new impressions that nothing tells apart, which must be one finger.
    has_plain: bool,
}

/// The fingers that change when `impressions` join a person's `hand`, or why they cannot.
///
/// An impression joins every finger that it matches, and otherwise is a new one.
pub(super) fn plan(
    hand: Vec<(i64, Finger)>,
    impressions: &[Impression],
    allow_duplicates: bool,
    engine: &Engine,
) -> Result<Vec<Planned>> {
    let unchanged = |(number, finger)| Planned {
        finger,
        replaces: vec![number],
        is_changed: false,
        has_plain: false,
    };
    let mut all = Vec::from_iter(hand.into_iter().map(unchanged));
    for impression in impressions {
        let mut new = Planned {
            finger: Finger::of(impression.clone()),
            replaces: Vec::new(),
            is_changed: true,
            has_plain: impression.position == 0 && !impression.is_one_of_several,
        };
        for other in std::mem::take(&mut all) {
            // Touches of one finger need not overlap, so their position is believed.
            let is_stated =
                new.finger.touches().is_some() && new.finger.shares_position(&other.finger);
            let is_same = new.finger.is_of_kind(&other.finger)
                && (is_stated || new.finger.is_same(&other.finger, engine));
            if is_same && !new.finger.differs_in_position(&other.finger) {
                new.finger.join(other.finger)?;
                new.replaces.extend(other.replaces);
                new.has_plain |= other.has_plain;
            } else if is_same && impression.position != 0 && !allow_duplicates {
                return Err(Error::RepeatedFinger([
                    other.finger.position,
                    impression.position,
                ]));
            } else {
                all.push(other);
            }
        }
        check_limit(
            "the number of one finger's impressions",
            new.finger.impressions.len(),
            MAX_IMPRESSIONS,
        )?;
        check_complete(&new.finger)?;
        all.push(new);
    }
    for (place, one) in all.iter().enumerate() {
        for other in &all[..place] {
            if one.finger.shares_position(&other.finger) && one.finger.is_of_kind(&other.finger) {
                return Err(Error::NotOneFinger {
                    position: one.finger.position,
                });
            } else if one.has_plain && other.has_plain {
                return Err(Error::NotOneFinger { position: 0 });
            }
        }
    }
    check_limit("the number of one person's fingers", all.len(), MAX_FINGERS)?;
    all.retain(|planned| planned.is_changed);
    Ok(all)
}
