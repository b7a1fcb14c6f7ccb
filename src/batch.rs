//! The same work on many prints, on as many threads as the caller asks for.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::engine::Engine;
use crate::error::{Error, Result, check_range};
use crate::matching::Template;
use crate::workers::{MAX_THREADS, map_in_order};

/// A thread scores this many pairs of a matrix at a time.
const PAIRS_AT_A_TIME: usize = 64;

/// How a batch is run. The results do not depend on it.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// How many threads work, the caller's included. The default is 1, which starts none.
    pub threads: usize,
    /// Is told, from any of those threads, how much is done and how much there is.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

impl Default for Batch<'_> {
    fn default() -> Self {
        Self {
            threads: 1,
            progress: None,
        }
    }
}

impl Batch<'_> {
    /// What `work` gives for each of `items`, in their order. An error ends the batch, and it is that
    /// of the earliest item that fails; to go on past errors, give them as values.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.map_weighted(items, |_| 1, work)
    }

    /// The same, where each item counts as its `weight` in the progress.
    pub(crate) fn map_weighted<I: Sync, T: Send>(
        &self,
        items: &[I],
        weight: impl Fn(&I) -> u64 + Sync,
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        let (done, total) = (AtomicU64::new(0), items.iter().map(&weight).sum());
        map_in_order(items, self.threads, |item| {
            let result = work(item)?;
            if let Some(progress) = self.progress {
                let weight = weight(item);
                progress(done.fetch_add(weight, Ordering::Relaxed) + weight, total);
            }
            Ok(result)
        })
    }

    /// Fills `scores`, a row for each probe, with its [score](Engine::score) against each reference.
    /// Progress counts pairs.
    pub fn score_matrix(
        &self,
        engine: &Engine,
        probes: &[&Template],
        references: &[&Template],
        scores: &mut [f32],
    ) -> Result<()> {
        let (rows, columns) = (probes.len(), references.len());
        if rows.checked_mul(columns) != Some(scores.len()) {
            let reason = format!("{} scores for {rows}x{columns} pairs", scores.len());
            return Err(Error::InvalidArgument(reason));
        }
        let starts = (0..).step_by(PAIRS_AT_A_TIME);
        let pieces = starts.zip(scores.chunks_mut(PAIRS_AT_A_TIME));
        let pieces = Vec::from_iter(
            pieces.map(|(start, piece)| (start..start + piece.len(), Mutex::new(piece))),
        );
        self.map_weighted(
            &pieces,
            |(pairs, _)| pairs.len() as u64,
            |(pairs, piece)| {
                let mut piece = piece.lock().unwrap_or_else(PoisonError::into_inner);
                for (pair, score) in pairs.clone().zip(piece.iter_mut()) {
                    *score = engine.score(probes[pair / columns], references[pair % columns]);
                }
                Ok(())
            },
        )?;
        Ok(())
    }
}
