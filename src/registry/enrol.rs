//! Enrolling one person, or many in one transaction.

use super::finger::{Finger, collected, distinct_fingers};
use super::identify::{Leads, PersonScore};
use super::impression::Impression;
use super::person::check_id;
use super::plan::plan;
use super::registry::Registry;
use super::tables::Tables;
use super::touches::stitched;
use crate::error::{Error, Result, check_range};
use crate::gallery::SearchOptions;

/// The options of [`Registry::enrol_with`] and [`Registry::import`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnrolOptions {
    /// Takes a finger that is enrolled already, and so needs no search. The default is false.
    pub allow_duplicates: bool,
    /// The least [quality](crate::Template::quality) of an impression. The default is 0.1.
    pub min_quality: f32,
    /// The search for duplicates. Its rate is the share of newcomers who may be refused as such,
    /// however many fingers they give. Its `count` is not used.
    pub search: SearchOptions,
}

impl Default for EnrolOptions {
    fn default() -> Self {
        Self {
            allow_duplicates: false,
            min_quality: 0.1,
            search: SearchOptions::default(),
        }
    }
}

impl EnrolOptions {
    /// Refuses options that are outside their ranges, as an enrolment does.
    pub fn check(&self) -> Result<()> {
        check_range("the least quality", self.min_quality, 0.0..=1.0)?;
        self.search.check()
    }
}

/// Enrolments that reach the file together at [`commit`](Self::commit), or not at all.
///
/// While it lives, other processes' changes wait, and so does every other call on its handle.
#[must_use = "nothing is stored until `commit`"]
pub struct Import<'a> {
    registry: &'a Registry,
    options: EnrolOptions,
    tables: Tables<'a>,
    /// The last revision that is on the disk.
    committed: i64,
    has_failed: bool,
}

impl Registry {
    /// Enrols `person`, or adds to their fingers. An id is any text of 1 to 1,024 bytes without
    /// the character 0.
    ///
    /// Plain templates are impressions of one finger. For several fingers, give them
    /// [positions](Impression::at), take them from one image or file, or call this again. An
    /// impression that matches a finger of theirs joins it.
    ///
    /// Nothing is stored if an impression is a [bad capture](Error::is_bad_capture), or with
    /// [`Error::NotOneFinger`], [`Error::RepeatedFinger`] or [`Error::DuplicateFinger`].
    pub fn enrol(
        &self,
        person: &str,
        impressions: impl IntoIterator<Item = impl Into<Impression>>,
    ) -> Result<()> {
        self.enrol_with(person, impressions, &EnrolOptions::default())
    }

    /// [`enrol`](Self::enrol) with other options.
    pub fn enrol_with(
        &self,
        person: &str,
        impressions: impl IntoIterator<Item = impl Into<Impression>>,
        options: &EnrolOptions,
    ) -> Result<()> {
        // Before the lock, since stitching is slow, and the iterator may be so or use this handle.
        let impressions = stitched(collected(impressions)?, &self.engine)?;
        let mut import = self.import(options)?;
        import.enrol(person, impressions)??;
        import.commit()
    }

    /// Begins to enrol many people in one transaction, with the same checks.
    pub fn import(&self, options: &EnrolOptions) -> Result<Import<'_>> {
        options.check()?;
        if !options.allow_duplicates {
            // So that other writers wait only while their last changes are read.
            self.load()?;
        }
        let tables = self.named(Tables::to_write(&self.database))?;
        Ok(Import {
            registry: self,
            options: *options,
            committed: tables.revision,
            tables,
            has_failed: false,
        })
    }
}

impl Import<'_> {
    /// As [`Registry::enrol`]. The inner error refuses these impressions, and the import can go on.
    /// The outer one is the file's, and ends it.
    pub fn enrol(
        &mut self,
        person: &str,
        impressions: impl IntoIterator<Item = impl Into<Impression>>,
    ) -> Result<Result<()>> {
        self.check_whole()?;
        let impressions = match self.admitted(person, impressions) {
            Ok(impressions) => impressions,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let outcome = self.store(person, impressions);
        self.has_failed = outcome.is_err();
        self.registry.named(outcome)
    }

    /// Whether `person` is in the registry, or in this import so far.
    pub fn contains(&mut self, person: &str) -> Result<bool> {
        self.check_whole()?;
        let fingers = self.tables.fingers_of(person);
        self.has_failed = fingers.is_err();
        Ok(!self.registry.named(fingers)?.is_empty())
    }

    /// Puts everybody who was not refused on the disk.
    pub fn commit(mut self) -> Result<()> {
        self.check_whole()?;
        self.registry.named(self.tables.commit())?;
        self.committed = self.tables.revision;
        Ok(())
    }

    fn check_whole(&self) -> Result<()> {
        match self.has_failed {
            true => Err(Error::InvalidArgument("this import has failed".into())),
            false => Ok(()),
        }
    }

    fn admitted(
        &self,
        person: &str,
        impressions: impl IntoIterator<Item = impl Into<Impression>>,
    ) -> Result<Vec<Impression>> {
        check_id(person)?;
        let impressions = collected(impressions)?;
        for impression in &impressions {
            impression.check_quality(self.options.min_quality, &self.registry.engine)?;
        }
        stitched(impressions, &self.registry.engine)
    }

    fn store(&mut self, person: &str, impressions: Vec<Impression>) -> Result<Result<()>> {
        let (engine, allow_duplicates) = (&self.registry.engine, self.options.allow_duplicates);
        let hand = self.tables.hand_of(person, engine)?;
        let planned = plan(hand, &impressions, allow_duplicates, engine)
            .and_then(|changes| Ok((changes, distinct_fingers(impressions, engine)?)));
        let (changes, new_fingers) = match planned {
            Ok(planned) => planned,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if !allow_duplicates
            && let Some(PersonScore { person, score }) = self.other_owner(person, &new_fingers)?
        {
            return Ok(Err(Error::DuplicateFinger { person, score }));
        }
        for change in changes {
            self.tables.remove(person, &change.replaces)?;
            self.tables.add_finger(person, &change.finger, engine)?;
        }
        Ok(Ok(()))
    }

    /// Somebody else than `person` who has one of `fingers`.
    fn other_owner(&self, person: &str, fingers: &[Finger]) -> Result<Option<PersonScore>> {
        let Self {
            registry, tables, ..
        } = self;
        let index = loop {
            if let Some(index) = registry.index_step(tables)? {
                break index;
            }
        };
        let options = SearchOptions {
            count: 1,
            ..self.options.search
        };
        let least = options
            .threshold
            .score(tables.people as u64 * fingers.len() as u64);
        for finger in fingers {
            // A position would raise the bar for the same finger under another.
            let probe = [Finger {
                position: 0,
                ..finger.clone()
            }];
            let leads = Leads::new(&index, &probe, least, &options)?;
            let mut people = registry
                .people_behind(tables, &leads, 1)?
                .expect("nothing changes under the lock");
            people.retain(|other| other.id != person);
            if let Some(owner) = registry.ranked(&probe, people, least, 1).pop() {
                return Ok(Some(owner));
            }
        }
        Ok(None)
    }
}

impl Drop for Import<'_> {
    /// The index may have taken in enrolments that are now undone.
    fn drop(&mut self) {
        if self.tables.revision > self.committed && self.registry.index().revision > self.committed
        {
            self.registry.index_mut().clear();
        }
    }
}
