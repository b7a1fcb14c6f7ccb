//! Threads that the caller asked for. A build without the feature `threads` works on the caller's.

use crate::error::{Result, check_limit};
use crate::workers::MAX_THREADS;

pub(crate) struct Pool(#[cfg(feature = "threads")] rayon::ThreadPool);

impl Pool {
    /// `count` threads, or one for each core for 0.
    pub fn new(count: usize) -> Result<Self> {
        check_limit("the number of threads", count, MAX_THREADS)?;
        Ok(Self(
            #[cfg(feature = "threads")]
            (rayon::ThreadPoolBuilder::new().num_threads(count).build())
                .map_err(std::io::Error::other)?,
        ))
    }

    pub fn threads(&self) -> usize {
        #[cfg(feature = "threads")]
        return self.0.current_num_threads();
        #[cfg(not(feature = "threads"))]
        1
    }

    /// What `work` gives for each of `items`, in their order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        #[cfg(feature = "threads")]
        {
            use rayon::prelude::*;
            self.0.install(|| items.par_iter().map(&work).collect())
        }
        #[cfg(not(feature = "threads"))]
        items.iter().map(work).collect()
    }
}
