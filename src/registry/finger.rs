//! The impressions of one finger, and which impressions those are.

use super::form::Form;
use super::fusion::{best_of, person_score};
use super::impression::Impression;
use crate::engine::{Engine, EnrolledFinger};
use crate::error::{Error, Result, check_limit};
use crate::matching::Template;

/// The most fingers of one person, with room for some that were not known for the same.
pub const MAX_FINGERS: usize = 20;
/// The most impressions of one finger, which is as many as a record numbers.
pub const MAX_IMPRESSIONS: usize = 16;

/// From this score on, two prints of one person are of one finger.
const SAME_FINGER: f32 = 40.0;
/// The same against their stated positions. Neighbours in the training sets reach 40.
const SAME_FINGER_ELSEWHERE: f32 = 60.0;

/// One finger of a person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finger {
    /// 1 to 5 from the right thumb, 6 to 10 from the left, or 0 if it is not known.
    pub position: u8,
    /// At least one, the oldest first. A finger of [touches](Self::touches) has one.
    pub impressions: Vec<Impression>,
}

impl Finger {
    pub(super) fn of(impression: Impression) -> Self {
        Self {
            position: impression.position,
            impressions: vec![impression],
        }
    }

    /// Its touches, if it is made of those.
    pub fn touches(&self) -> Option<&EnrolledFinger> {
        self.impressions.first()?.touches()
    }

    /// That of the best pair of impressions, less what so many chances are worth to a stranger.
    pub(super) fn score(&self, other: &Self, engine: &Engine) -> f32 {
        let pairs = self
            .impressions
            .iter()
            .flat_map(|a| other.impressions.iter().map(move |b| (a, b)));
        let scores = Vec::from_iter(pairs.flat_map(|(a, b)| a.form.scores(&b.form, engine)));
        best_of(
            scores.iter().copied().fold(0.0, f32::max),
            scores.len().max(1) as f32,
        )
    }

    /// Whether both are of touches, or neither is. A person may have one finger in both ways.
    pub(super) fn is_of_kind(&self, other: &Self) -> bool {
        self.touches().is_some() == other.touches().is_some()
    }

    pub(super) fn shares_position(&self, other: &Self) -> bool {
        self.position != 0 && self.position == other.position
    }

    pub(super) fn differs_in_position(&self, other: &Self) -> bool {
        self.position != 0 && other.position != 0 && self.position != other.position
    }

    /// Whether two fingers of one person are one.
    pub(super) fn is_same(&self, other: &Self, engine: &Engine) -> bool {
        let least = match self.differs_in_position(other) {
            true => SAME_FINGER_ELSEWHERE,
            false => SAME_FINGER,
        };
        self.score(other, engine) >= least
    }

    /// Puts the impressions of `earlier` before its own. One that both have stays once, and two
    /// fingers of touches become one.
    pub(super) fn join(&mut self, mut earlier: Self) -> Result<()> {
        if let (Some(own), Form::Touches(known)) =
            (self.touches(), &mut earlier.impressions[0].form)
        {
            known.merge(own)?;
            self.impressions.remove(0);
        }
        let bytes = |impression: &Impression| impression.template().map(Template::to_bytes);
        let known = Vec::from_iter(earlier.impressions.iter().filter_map(bytes));
        self.impressions
            .retain(|own| bytes(own).is_none_or(|own| !known.contains(&own)));
        earlier.impressions.append(&mut self.impressions);
        self.impressions = earlier.impressions;
        if earlier.position != 0 {
            self.position = earlier.position;
        }
        Ok(())
    }
}

/// The impressions that one call is given: at least one, and no more than a person can have.
pub(super) fn collected(
    impressions: impl IntoIterator<Item = impl Into<Impression>>,
) -> Result<Vec<Impression>> {
    const MOST: usize = MAX_FINGERS * MAX_IMPRESSIONS;
    let all = Vec::from_iter(impressions.into_iter().take(MOST + 1).map(Into::into));
    check_limit("the number of impressions", all.len(), MOST)?;
    match all.is_empty() {
        true => Err(Error::InvalidArgument("no impression was given".into())),
        false => Ok(all),
    }
}

/// The distinct fingers of a probe, so that one which is shown twice does not count twice.
pub(super) fn distinct_fingers(
    impressions: Vec<Impression>,
    engine: &Engine,
) -> Result<Vec<Finger>> {
    let mut fingers = Vec::<Finger>::new();
    for mut finger in impressions.into_iter().map(Finger::of) {
        let is_same = |other: &mut Finger| {
            // Two touches of one finger need not overlap, so only their positions can part them.
            let are_touches = [&finger, &*other]
                .iter()
                .all(|one| matches!(one.impressions[0].form, Form::Touch(..)));
            finger.shares_position(other)
                || are_touches && !finger.differs_in_position(other)
                || finger.is_same(other, engine)
        };
        for same in Vec::from_iter(fingers.extract_if(.., is_same)) {
            finger.join(same)?;
        }
        fingers.push(finger);
    }
    check_limit(
        "the number of one person's fingers",
        fingers.len(),
        MAX_FINGERS,
    )?;
    Ok(fingers)
}

/// How well two people's fingers match.
pub(super) fn hands_score(first: &[Finger], second: &[Finger], engine: &Engine) -> f32 {
    let [a, b] = [first, second].map(|hand| Vec::from_iter(hand.iter().map(|f| f.position)));
    person_score(&a, &b, |i, j| first[i].score(&second[j], engine))
}
