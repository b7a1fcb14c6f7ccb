//! A probe against one person, or against all.
//!
//! The index only proposes people. Their scores come from the file, just as in a check.

use std::collections::BTreeMap;

use super::finger::{Finger, MAX_IMPRESSIONS, collected, distinct_fingers, hands_score};
use super::impression::Impression;
use super::index::{Index, finger_of};
use super::person::Person;
use super::registry::Registry;
use super::tables::Tables;
use crate::error::Result;
use crate::gallery::SearchOptions;
use crate::matching::score_for_rate;

/// So many more people are scored than are asked for, since a person's score does not follow that
/// of their best impression exactly.
const SPARE_PEOPLE: usize = 8;

/// How well a probe matches a person.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PersonScore {
    /// Their id.
    pub person: String,
    /// -10 log10 of the rate at which a stranger scores as high against a person, however many
    /// fingers and impressions either has.
    pub score: f32,
}

impl PersonScore {
    /// Whether the probe is theirs, if a stranger may pass at `false_match_rate` (such as 1e-4).
    pub fn is_match(&self, false_match_rate: f64) -> bool {
        self.score >= score_for_rate(false_match_rate)
    }
}

/// What the index proposes for a probe.
pub(super) struct Leads {
    /// The index's.
    revision: i64,
    /// An enrolled finger, the probe's finger that found it, and their impressions' score.
    all: Vec<(i64, usize, f32)>,
}

impl Registry {
    /// Scores `probe` against one person, or gives [`UnknownPerson`](crate::Error::UnknownPerson).
    /// It reads nobody else's templates.
    ///
    /// A probe is any impressions of one person's fingers, with or without their positions.
    pub fn check(
        &self,
        person: &str,
        probe: impl IntoIterator<Item = impl Into<Impression>>,
    ) -> Result<PersonScore> {
        let probe = distinct_fingers(collected(probe)?, &self.engine)?;
        Ok(self.scored(&probe, self.get(person)?))
    }

    /// The people whom `probe` matches, the best first, each with the score of a
    /// [`check`](Self::check). A false-identification rate applies to the number of people.
    pub fn identify(
        &self,
        probe: impl IntoIterator<Item = impl Into<Impression>>,
        options: &SearchOptions,
    ) -> Result<Vec<PersonScore>> {
        options.check()?;
        let probe = distinct_fingers(collected(probe)?, &self.engine)?;
        loop {
            let (index, people) = self.current_index()?;
            let least = options.threshold.score(people);
            let leads = self.named(Leads::new(&index, &probe, least, options))?;
            drop(index);
            if let Some(people) =
                self.read(|tables| self.people_behind(tables, &leads, options.count))?
            {
                return Ok(self.ranked(&probe, people, least, options.count));
            }
        }
    }

    /// The likeliest people, or `None` if a finger has changed since the index proposed it.
    pub(super) fn people_behind(
        &self,
        tables: &Tables,
        leads: &Leads,
        count: usize,
    ) -> Result<Option<Vec<Person>>> {
        let mut bests = BTreeMap::<String, BTreeMap<usize, f32>>::new();
        for &(finger, probe_finger, score) in &leads.all {
            match tables.owner_of(finger)? {
                Some(person) => {
                    let best = bests
                        .entry(person)
                        .or_default()
                        .entry(probe_finger)
                        .or_default();
                    *best = score.max(*best);
                }
                None if tables.revision != leads.revision => return Ok(None),
                None => (),
            }
        }
        let mut sums = Vec::from_iter(
            bests
                .iter()
                .map(|(id, bests)| (id, bests.values().sum::<f32>())),
        );
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut people = Vec::new();
        for (id, _) in sums.into_iter().take(count + SPARE_PEOPLE) {
            people.extend(self.person(tables, id)?);
        }
        Ok(Some(people))
    }

    pub(super) fn ranked(
        &self,
        probe: &[Finger],
        people: Vec<Person>,
        least: f32,
        count: usize,
    ) -> Vec<PersonScore> {
        let scores = people.into_iter().map(|person| self.scored(probe, person));
        let mut hits = Vec::from_iter(scores.filter(|hit| hit.score >= least));
        hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.person.cmp(&b.person)));
        hits.truncate(count);
        hits
    }

    fn scored(&self, probe: &[Finger], person: Person) -> PersonScore {
        PersonScore {
            score: hands_score(probe, &person.fingers, &self.engine),
            person: person.id,
        }
    }
}

impl Leads {
    /// For people who may reach the score `least`.
    pub fn new(
        index: &Index,
        probe: &[Finger],
        least: f32,
        options: &SearchOptions,
    ) -> Result<Self> {
        // A person's score is no more than the sum of their fingers'.
        let least = least / probe.len() as f32;
        let most = (options.count + SPARE_PEOPLE) * MAX_IMPRESSIONS;
        let mut all = Vec::new();
        for (place, finger) in probe.iter().enumerate() {
            let touched = index.touched.scores(finger, &index.engine)?.into_iter();
            all.extend(
                touched
                    .filter(|&(_, score)| score >= least)
                    .map(|(number, score)| (number, place, score)),
            );
            for template in finger
                .impressions
                .iter()
                .filter_map(|one| one.form.minutiae())
            {
                let hits = index
                    .gallery
                    .search_part(&template, options)?
                    .best(most, least);
                all.extend(hits.iter().map(|hit| (finger_of(hit.id), place, hit.score)));
            }
        }
        Ok(Self {
            revision: index.revision,
            all,
        })
    }
}
