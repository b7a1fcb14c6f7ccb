//! The people who are in a registry more than once.

use std::collections::{BTreeSet, HashMap};

use super::finger::hands_score;
use super::index::{Index, finger_of};
use super::registry::Registry;
use super::tables::{Row, Tables};
use crate::error::Result;
use crate::gallery::{DedupeOptions, Pair, SearchOptions, Threshold};

impl Registry {
    /// The pairs of people who match, each once, in the order of their ids. The score is that of a
    /// [`check`](Self::check), and a false-identification rate applies to each person.
    ///
    /// It works on a copy of the templates in memory, so that no other call waits for it.
    pub fn dedupe(&self, options: &DedupeOptions) -> Result<Vec<Pair<String>>> {
        options.check()?;
        let (mut index, mut owners) = (Index::new(self.engine.clone()), HashMap::new());
        let mut step = |tables: &Tables| {
            index.advance(tables, |finger, row: Row| {
                drop(owners.insert(finger, row.person.to_owned()))
            })?;
            Ok((index.revision == tables.revision).then_some(tables.people as u64))
        };
        let people = loop {
            if let Some(people) = self.read(&mut step)? {
                break people;
            }
        };
        let least = options
            .threshold
            .score(options.population.unwrap_or(people));
        // Two fingers can make up a score that neither has.
        let fingers = if owners.len() as u64 > people {
            2.0
        } else {
            1.0
        };
        let leads = index.gallery.dedupe(&DedupeOptions {
            threshold: Threshold::Score(least / fingers),
            population: None,
            ..*options
        });
        let mut likely = BTreeSet::new();
        for Pair { ids, score } in self.named(leads)? {
            likely.insert(Pair::new(ids.map(|id| &owners[&finger_of(id)]), score).ids);
        }
        let touched = self.named(index.touched.templates(&self.engine))?;
        let search = SearchOptions {
            count: SearchOptions::default().short_list,
            threshold: Threshold::Score(least / fingers),
            threads: options.threads,
            ..SearchOptions::default()
        };
        for (place, &(later, template)) in touched.iter().enumerate() {
            let hits = template.map(|template| index.gallery.search(template, &search));
            let wholes = self
                .named(hits.transpose())?
                .into_iter()
                .flatten()
                .map(|hit| finger_of(hit.id));
            let others = touched[..place]
                .iter()
                .map(|earlier| earlier.0)
                .chain(wholes);
            likely
                .extend(others.map(|other| Pair::new([&owners[&other], &owners[&later]], 0.0).ids));
        }
        let mut pairs = Vec::new();
        for [a, b] in likely.into_iter().filter(|[a, b]| a != b) {
            let both =
                self.read(|tables| Ok(self.person(tables, a)?.zip(self.person(tables, b)?)))?;
            if let Some((a, b)) = both {
                let score = hands_score(&a.fingers, &b.fingers, &self.engine);
                pairs.extend((score >= least).then(|| Pair::new([a.id, b.id], score)));
            }
        }
        Ok(pairs)
    }
}
