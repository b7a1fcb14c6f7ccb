//! Work shared among threads that end with the call.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Result;

/// Lets up to `threads` threads take `items` in turn, each into a state of its own.
pub(super) fn share_out<I: Sync, T: Send>(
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
