//! The templates that one template of a deduplication has been scored against.
//!
//! Partners reach the matcher in the order of their coarse scores, until some number of them have
//! failed to match. So strangers cost a fixed time, and a finger that is there a thousand times is
//! found a thousand times. Ids break ties, so the lists are the same however the partners are cut
//! into blocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::entry::Entry;
use super::pairs::Pair;
use super::short_list::Candidate;
use super::sieves::Sieves;
use super::templates::Gallery;
use crate::error::Result;
use crate::matching::Template;

/// The failures that end a template's partners, if it meets the whole population, and the fewest.
const FAILURES: u64 = 128;
const FEWEST_FAILURES: u64 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Partners {
    pub id: u64,
    pub most_failures: u64,
    /// One for each basis, the best by coarse score first. It ends with the last failure allowed.
    pub lists: [Vec<Candidate>; 2],
}

impl Partners {
    /// Of a template that is going to meet `count` others.
    pub fn new(id: u64, count: u64, population: u64) -> Self {
        Self {
            id,
            most_failures: (FAILURES.saturating_mul(count) / population).max(FEWEST_FAILURES),
            lists: Default::default(),
        }
    }

    /// After its template, `entry`, has also met those of `block` from the place `first` on.
    pub fn after(&self, entry: &Entry, block: &Gallery, first: usize, least: f32) -> Result<Self> {
        let probe = Template::from_bytes(entry.template)?;
        let bars = self.lists.each_ref().map(|list| self.bar(list, least));
        let (sieves, mut fresh) = (Sieves::new(&block.engine, &probe), [Vec::new(), Vec::new()]);
        block.entries_from(first).for_each(|partner| {
            let (basis, coarse_score) = sieves.sift(&partner);
            if coarse_score >= bars[basis as usize] {
                fresh[basis as usize].push((coarse_score, Reverse(partner.id)));
            }
        });
        let mut lists = [Vec::new(), Vec::new()];
        for ((list, known), fresh) in lists.iter_mut().zip(&self.lists).zip(fresh) {
            let (mut known, mut fresh) = (known.iter().peekable(), BinaryHeap::from(fresh));
            let mut failures = 0;
            while failures < self.most_failures {
                let is_next =
                    |c: &&Candidate| Some(&(c.coarse_score, Reverse(c.id))) > fresh.peek();
                let next = if let Some(&candidate) = known.next_if(is_next) {
                    candidate
                } else if let Some((coarse_score, Reverse(id))) = fresh.pop() {
                    let score = block.engine.score(&probe, &block.get(id)?);
                    Candidate {
                        id,
                        coarse_score,
                        score,
                    }
                } else {
                    break;
                };
                failures += u64::from(next.score < least);
                list.push(next);
            }
        }
        Ok(Self { lists, ..*self })
    }

    /// The least coarse score that can still get a place on `list`.
    fn bar(&self, list: &[Candidate], least: f32) -> u32 {
        let failures = list.iter().filter(|partner| partner.score < least).count();
        let last = list
            .last()
            .filter(|_| failures as u64 >= self.most_failures);
        last.map_or(0, |partner| partner.coarse_score)
    }

    pub fn pairs(&self, least: f32) -> impl Iterator<Item = Pair> {
        let matches = (self.lists.iter().flatten()).filter(move |partner| partner.score >= least);
        matches.map(|partner| Pair::new([self.id, partner.id], partner.score))
    }
}
