//! A search from start to end, on one thread or several.

use super::options::SearchOptions;
use super::short_list::{Candidate, Hit, Leaders, ShortList};
use super::sieves::Sieves;
use super::templates::Gallery;
use crate::error::Result;
use crate::matching::Template;
use crate::workers::share_out;

/// A thread takes this many candidates to the matcher at a time.
const BATCH: usize = 16;

impl Gallery {
    /// The templates that match `probe` best, the best first, and the lower id first among equals.
    ///
    /// Each score is the one that [`Template::compare`] gives. As there, texture is used where both
    /// sides have that of the engine's model.
    pub fn search(&self, probe: &Template, options: &SearchOptions) -> Result<Vec<Hit>> {
        Ok(self.search_part(probe, options)?.hits())
    }

    /// Searches a gallery that is one part of a larger one. Merge the parts' short lists to get the
    /// answer of the whole.
    pub fn search_part(&self, probe: &Template, options: &SearchOptions) -> Result<ShortList> {
        options.check()?;
        let mut lists = self.first_pass(probe, options)?;
        for list in &mut lists {
            *list = self.scored(probe, list, options.threads)?;
        }
        Ok(ShortList::new(
            probe,
            self.recipe(),
            options,
            self.len() as u64,
            lists,
        ))
    }

    /// The best by coarse score by geometry and by texture.
    fn first_pass(&self, probe: &Template, options: &SearchOptions) -> Result<[Vec<Candidate>; 2]> {
        let empty = || options.places_among(self.len() as u64).map(Leaders::new);
        let sieves = Sieves::new(&self.engine, probe);
        let shares = share_out(&self.pages, options.threads, empty, |leaders, page| {
            for entry in page.entries() {
                let (basis, coarse_score) = sieves.sift(&entry);
                leaders[basis as usize].offer(Candidate {
                    id: entry.id,
                    coarse_score,
                    score: 0.0,
                });
            }
            Ok(())
        })?;
        let mut all = empty();
        for share in shares {
            for (all, leaders) in all.iter_mut().zip(share) {
                all.extend(leaders.finish());
            }
        }
        Ok(all.map(Leaders::finish))
    }

    fn scored(
        &self,
        probe: &Template,
        list: &[Candidate],
        threads: usize,
    ) -> Result<Vec<Candidate>> {
        let batches: Vec<_> = list.chunks(BATCH).collect();
        let shares = share_out(&batches, threads, Vec::new, |scored, batch| {
            for &candidate in *batch {
                let score = self.engine.score(probe, &self.get(candidate.id)?);
                scored.push(Candidate { score, ..candidate });
            }
            Ok(())
        })?;
        Ok(shares.concat())
    }
}
