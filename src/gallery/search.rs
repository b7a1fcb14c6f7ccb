//! A search from start to end, on one thread or several.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::codes::recipe;
use super::first_pass::{Sieve, coarse_score};
use super::options::SearchOptions;
use super::page::Page;
use super::short_list::{Candidate, Hit, Leaders, ShortList};
use super::templates::Gallery;
use crate::engine::Engine;
use crate::error::Result;
use crate::matching::Basis;
use crate::matching::Template;
use crate::matching::scale::are_comparable;
use crate::simd::vectorised;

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
            recipe(&self.engine),
            options,
            self.len() as u64,
            lists,
        ))
    }

    /// The best by coarse score by geometry and by texture. Their coarse scores cannot be compared.
    fn first_pass(&self, probe: &Template, options: &SearchOptions) -> Result<[Vec<Candidate>; 2]> {
        let empty = || [(); 2].map(|_| Leaders::new(options.places()));
        let sieves = Sieves::new(&self.engine, probe);
        let shares = share_out(&self.pages, options.threads, empty, |leaders, page| {
            sieves.sift(page, leaders);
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

/// The probe's sieve for each basis, made when a template first needs it.
struct Sieves<'a> {
    engine: &'a Engine,
    probe: &'a Template,
    made: [OnceLock<Sieve>; 2],
}

impl<'a> Sieves<'a> {
    fn new(engine: &'a Engine, probe: &'a Template) -> Self {
        let made = Default::default();
        Self {
            engine,
            probe,
            made,
        }
    }

    fn sift(&self, page: &Page, leaders: &mut [Leaders; 2]) {
        let has_texture = self.engine.basis_of(self.probe) == Basis::Texture;
        let bears_no_scale = are_comparable(self.probe.scale(), None);
        for entry in page.entries() {
            let (basis, codes) = match has_texture
                && !entry.texture.is_empty()
                && (bears_no_scale || entry.has_scale())
            {
                true => (Basis::Texture, entry.texture),
                false => (Basis::Minutiae, entry.geometry),
            };
            let sieve = self.made[basis as usize]
                .get_or_init(|| Sieve::new(&self.engine.side(self.probe, basis)));
            leaders[basis as usize].offer(Candidate {
                id: entry.id,
                coarse_score: vectorised!(simd => coarse_score(simd, sieve, codes)),
                score: 0.0,
            });
        }
    }
}

/// Lets up to `threads` threads take `items` in turn, each into a state of its own.
fn share_out<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    start: impl Fn() -> T + Sync,
    take: impl Fn(&mut T, &I) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut state = start();
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            take(&mut state, item)?;
        }
        Ok(state)
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let most = if cfg!(feature = "threads") {
            threads
        } else {
            1
        };
        let others: Vec<_> = (1..most.min(items.len())).map_while(spawn).collect();
        let mut states = vec![work()];
        for other in others {
            states.push((other.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        states.into_iter().collect()
    })
}
