//! Every matching pair in a gallery, or between two.
//!
//! Each pair goes through the first pass once. A template's partners then reach the matcher in the
//! order of their coarse scores, until some number of them have failed to match. So strangers cost
//! a fixed time, and a finger that is there a thousand times is found a thousand times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, Ordering};

use super::entry::Entry;
use super::options::{SearchOptions, Threshold};
use super::pairs::Pair;
use super::sieves::Sieves;
use super::templates::Gallery;
use super::workers::share_out;
use crate::error::{Error, Result};
use crate::matching::Template;

/// The failures that end a template's partners, if it meets the whole population, and the fewest.
const FAILURES: u64 = 128;
const FEWEST_FAILURES: u64 = 16;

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
        if let Some(id) = self.ids().find(|&id| other.contains(id)) {
            return Err(Error::DuplicateId(id));
        }
        if self.recipe() != other.recipe() {
            let reason = "the blocks have different models".into();
            return Err(Error::InvalidArgument(reason));
        }
        self.matching_pairs(other, |_| 0, self.len() + other.len(), options)
    }

    /// The template at each place meets those of `other` from `first_partner(place)` on.
    fn matching_pairs(
        &self,
        other: &Self,
        first_partner: impl Fn(usize) -> usize + Sync,
        templates: usize,
        options: &DedupeOptions,
    ) -> Result<Vec<Pair>> {
        options.check()?;
        let population = options.population.unwrap_or(templates as u64).max(1);
        let least = options.threshold.score(population);
        let partners = |place| (other.len() - first_partner(place)) as u64;
        let (done, total) = (AtomicU64::new(0), (0..self.len()).map(partners).sum());
        let entries = Vec::from_iter(self.entries().enumerate());
        let shares = share_out(&entries, options.threads, Vec::new, |pairs, item| {
            let (first, count) = (first_partner(item.0), partners(item.0));
            let failures = (FAILURES * count / population).max(FEWEST_FAILURES);
            pairs.extend(other.pairs_with(&item.1, first, least, failures)?);
            if let Some(progress) = options.progress {
                progress(done.fetch_add(count, Ordering::Relaxed) + count, total);
            }
            Ok(())
        })?;
        let mut pairs = shares.concat();
        pairs.sort_unstable_by_key(|pair| pair.ids);
        Ok(pairs)
    }

    fn pairs_with(
        &self,
        entry: &Entry,
        first: usize,
        least: f32,
        most_failures: u64,
    ) -> Result<Vec<Pair>> {
        let probe = Template::from_bytes(entry.template)?;
        let (sieves, mut lists) = (Sieves::new(&self.engine, &probe), [Vec::new(), Vec::new()]);
        self.entries_from(first).for_each(|partner| {
            let (basis, coarse_score) = sieves.sift(&partner);
            lists[basis as usize].push((coarse_score, Reverse(partner.id)));
        });
        let mut pairs = Vec::new();
        for mut best_first in lists.map(BinaryHeap::from) {
            let mut failures = 0;
            while failures < most_failures
                && let Some((_, Reverse(id))) = best_first.pop()
            {
                match self.engine.score(&probe, &self.get(id)?) {
                    score if score >= least => pairs.push(Pair::new([entry.id, id], score)),
                    _ => failures += 1,
                }
            }
        }
        Ok(pairs)
    }
}
