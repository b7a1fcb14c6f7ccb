//! Work shared among threads that end with the call.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Result;

/// The most threads that any call takes.
pub(crate) const MAX_THREADS: usize = 1024;

/// Lets up to `threads` threads take `items` in turn, each into a state of its own.
pub(crate) fn share_out<I: Sync, T: Send>(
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

/// What `work` gives for each of `items`, in their order, or the error of the earliest that fails.
pub(crate) fn map_in_order<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let places = Vec::from_iter(0..items.len());
    let shares = share_out(&places, threads, Vec::new, |results, &place| {
        if place < first_failure.load(Ordering::Relaxed) {
            let result = work(&items[place]).map_err(Box::new);
            if result.is_err() {
                first_failure.fetch_min(place, Ordering::Relaxed);
            }
            results.push((place, result));
        }
        Ok(())
    })?;
    let mut results = Vec::from_iter(shares.into_iter().flatten());
    results.sort_unstable_by_key(|result| result.0);
    let unboxed = |(_, result): (_, Result<T, Box<_>>)| result.map_err(|error| *error);
    results.into_iter().map(unboxed).collect()
}
