//! The impressions of one finger, and which impressions those are.

use super::fusion::{best_of, person_score};
use super::impression::Impression;
use crate::engine::Engine;
use crate::error::{Error, Result, check_limit};

/// The most fingers of one person, with room for some that were not known for the same.
pub const MAX_FINGERS: usize = 20;
/// The most impressions of one finger, which is as many as a record numbers.
pub const MAX_IMPRESSIONS: usize = 16;

/// From this score on, two prints of one person are of one finger.
const SAME_FINGER: f32 = 40.0;
/// The same against their stated positions. Two fingers of one hand can be far more alike than
/// strangers', and 99% of the training sets' genuine pairs still reach this.
const SAME_FINGER_ELSEWHERE: f32 = 120.0;

/// One finger of a person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finger {
    /// 1 to 5 from the right thumb, 6 to 10 from the left, or 0 if it is not known.
    pub position: u8,
    /// At least one, the oldest first.
    pub impressions: Vec<Impression>,
}

impl Finger {
    pub(super) fn of(impression: Impression) -> Self {
        Self {
            position: impression.position,
            impressions: vec![impression],
        }
    }

    /// That of the best pair of impressions, less what so many chances are worth to a stranger.
    pub(super) fn score(&self, other: &Self, engine: &Engine) -> f32 {
        let pairs = self
            .impressions
            .iter()
            .flat_map(|a| other.impressions.iter().map(move |b| (a, b)));
        let best = pairs
            .map(|(a, b)| engine.score(&a.template, &b.template))
            .fold(0.0, f32::max);
        best_of(
            best,
            (self.impressions.len() * other.impressions.len()) as f32,
        )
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

    /// Puts the impressions of `earlier` before its own. One that both have stays once.
    pub(super) fn join(&mut self, mut earlier: Self) {
        let known = Vec::from_iter(
            earlier
                .impressions
                .iter()
                .map(|known| known.template.to_bytes()),
        );
        self.impressions
            .retain(|own| !known.contains(&own.template.to_bytes()));
        earlier.impressions.append(&mut self.impressions);
        self.impressions = earlier.impressions;
        if earlier.position != 0 {
            self.position = earlier.position;
        }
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
        let is_same =
            |other: &mut Finger| finger.shares_position(other) || finger.is_same(other, engine);
        for same in Vec::from_iter(fingers.extract_if(.., is_same)) {
            finger.join(same);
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
