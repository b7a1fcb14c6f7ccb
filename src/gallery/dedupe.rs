//! Every matching pair in a gallery, or between two.
//!
//! Each pair goes through the first pass once, and the most promising reach the matcher.

use super::entry::Entry;
use super::options::{SearchOptions, Threshold};
use super::pairs::Pair;
use super::partners::Partners;
use super::templates::Gallery;
use crate::batch::Batch;
use crate::error::{Error, Result};

/// The options of [`Gallery::dedupe`].
#[derive(Clone, Copy)]
pub struct DedupeOptions<'a> {
    /// As in a search for each print. The default is a false-identification rate of 0.001.
    pub threshold: Threshold,
    /// The number of prints that the rate applies to, where the call sees only some blocks of them.
    pub population: Option<u64>,
    /// How many threads work, the caller's included. The result does not depend on it.
    pub threads: usize,
    /// Is told, from any of those threads, how many pairs are done and how many there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

impl Default for DedupeOptions<'_> {
    fn default() -> Self {
        Self {
            threshold: SearchOptions::default().threshold,
            population: None,
            threads: 1,
            progress: None,
        }
    }
}

impl DedupeOptions<'_> {
    /// Refuses options that are outside their ranges, as a deduplication does.
    pub fn check(&self) -> Result<()> {
        let search = SearchOptions {
            threshold: self.threshold,
            threads: self.threads,
            ..SearchOptions::default()
        };
        search.check()
    }
}

impl Gallery {
    /// The pairs of its templates that match, each once, in the order of their ids.
    pub fn dedupe(&self, options: &DedupeOptions) -> Result<Vec<Pair>> {
        self.matching_pairs(self, |place| place + 1, self.len(), options)
    }

    /// The matching pairs of one of its templates and one of `other`'s: the unit of work where a
    /// population is cut into blocks. An id that both hold gives [`Error::DuplicateId`].
    pub fn dedupe_against(&self, other: &Self, options: &DedupeOptions) -> Result<Vec<Pair>> {
        self.check_apart_from(other)?;
        self.matching_pairs(other, |_| 0, self.len() + other.len(), options)
    }

    pub(super) fn check_apart_from(&self, other: &Self) -> Result<()> {
        if let Some(id) = self.ids().find(|&id| other.contains(id)) {
            return Err(Error::DuplicateId(id));
        }
        if self.recipe() != other.recipe() {
            let reason = "the blocks have different models".into();
            return Err(Error::InvalidArgument(reason));
        }
        Ok(())
    }

    /// The template at each place meets those of `other` from `first_partner(place)` on.
    fn matching_pairs(
        &self,
        other: &Self,
        first_partner: impl Fn(usize) -> usize + Sync,
        templates: usize,
        options: &DedupeOptions,
    ) -> Result<Vec<Pair>> {
        let population = options.population.unwrap_or(templates as u64).max(1);
        let least = options.threshold.score(population);
        let count = |place| (other.len() - first_partner(place)) as u64;
        let pairs = self.each_template(options, count, |place, entry| {
            let partners = Partners::new(entry.id, count(place), population);
            let partners = partners.after(entry, other, first_partner(place), least)?;
            Ok(Vec::from_iter(partners.pairs(least)))
        })?;
        let mut pairs = pairs.concat();
        pairs.sort_unstable_by_key(|pair| pair.ids);
        Ok(pairs)
    }

    /// What `work` gives for the template at each place, which makes so many `pairs`.
    pub(super) fn each_template<T: Send>(
        &self,
        options: &DedupeOptions,
        pairs: impl Fn(usize) -> u64 + Sync,
        work: impl Fn(usize, &Entry) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        options.check()?;
        let DedupeOptions {
            threads, progress, ..
        } = *options;
        Batch { threads, progress }.map_weighted(
            &Vec::from_iter(self.entries().enumerate()),
            |(place, _)| pairs(*place),
            |(place, entry)| work(*place, entry),
        )
    }
}
