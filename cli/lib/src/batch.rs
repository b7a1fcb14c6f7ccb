//! Work on many files: on all cores, shown in order, and going on past a bad one.

use anyhow::{Result, bail};
use minutia::files::{NoteKind, Noted};
use minutia::gallery::MAX_SEARCH_THREADS;
use rayon::prelude::*;

use crate::output;
use crate::progress::counting_bar;
use crate::status::Status;

/// The files given to each thread between two rounds of output, which bounds the memory.
const FILES_A_ROUND: usize = 32;
/// A note on a resolution is shown for this many files, and then only counted.
const REPEATED_NOTES: usize = 5;

// A doc comment here would replace the description of each command that flattens it.
#[derive(clap::Args, Default)]
pub struct BatchArgs {
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// The number of threads; 0 takes every core
    #[arg(long, value_name = "N", default_value_t = 0,
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=1024))]
    pub threads: usize,
}

/// What has become of a command's files.
#[derive(Default)]
pub struct Batch {
    threads: usize,
    done: usize,
    left_out: usize,
    /// Prints that could not be decoded, in files that were otherwise used.
    unreadable_prints: usize,
    resolution_notes: usize,
    has_many: bool,
}

impl BatchArgs {
    pub fn start(&self) -> Batch {
        Batch {
            threads: self.threads,
            ..Batch::default()
        }
    }
}

impl Batch {
    /// Runs `work` on each of `files`, and gives the results to `show` in their order.
    ///
    /// A file that fails is reported. It is an error only if all do, or if `show` fails.
    pub fn each<F: Sync, T: Send>(
        &mut self,
        step: &'static str,
        files: Vec<minutia::Result<F>>,
        work: impl Fn(&F) -> Result<Noted<T>> + Sync,
        mut show: impl FnMut(&F, T) -> Result<()>,
    ) -> Result<()> {
        let (count, done_before) = (files.len(), self.done);
        let (pool, bar) = (self.pool(count)?, counting_bar(step, count));
        self.has_many |= count > 1;
        let mut files = files.into_iter().peekable();
        while files.peek().is_some() {
            let round = Vec::from_iter(files.by_ref().take(FILES_A_ROUND * pool.threads()));
            let results = pool.map(&round, |file| {
                let result = file.as_ref().ok().map(&work);
                bar.inc(1);
                result
            });
            bar.suspend(|| {
                for (file, result) in round.into_iter().zip(results) {
                    let outcome = file.map_err(Into::into).and_then(|file| {
                        Ok((
                            file,
                            result.expect("each file that was found was worked on")?,
                        ))
                    });
                    match outcome {
                        Ok((file, noted)) => {
                            self.done += 1;
                            show(&file, self.noted(noted))?;
                        }
                        Err(error) if count == 1 => return Err(error),
                        Err(error) => {
                            self.left_out += 1;
                            output::error(&error);
                        }
                    }
                }
                Ok(())
            })?;
        }
        if count > 0 && self.done == done_before {
            bail!("none of the {count} files could be used");
        }
        Ok(())
    }

    /// Threads for `count` items of work. One item starts none.
    pub fn pool(&self, count: usize) -> Result<Pool> {
        let build = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(self.threads)
                .build()
        };
        Ok(Pool(
            (count > 1 && self.threads != 1).then(build).transpose()?,
        ))
    }

    /// How many threads one large piece of work gets.
    pub fn threads(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().min(MAX_SEARCH_THREADS)),
            threads => threads,
        }
    }

    /// Counts so many of the files that were done as left out after all.
    pub fn leave_out(&mut self, count: usize) {
        (self.done, self.left_out) = (self.done - count, self.left_out + count);
    }

    /// The value, once its notes are shown.
    pub fn noted<T>(&mut self, mut noted: Noted<T>) -> T {
        noted.notes.retain(|note| match note.kind {
            NoteKind::ResolutionAssumed | NoteKind::ResolutionNotWritten(_) => {
                self.resolution_notes += 1;
                self.resolution_notes <= REPEATED_NOTES
            }
            NoteKind::PrintLeftOut { is_unreadable, .. } => {
                self.unreadable_prints += usize::from(is_unreadable);
                true
            }
            _ => true,
        });
        output::noted(noted)
    }

    /// Sums up a run over several files.
    pub fn finish(self) -> Status {
        let Self { done, left_out, .. } = self;
        if let more @ 1.. = self.resolution_notes.saturating_sub(REPEATED_NOTES) {
            output::say(format_args!(
                "note: a resolution was assumed or could not be written {more} more time(s)"
            ));
        }
        if self.has_many {
            output::say(format_args!("{done} file(s) done, {left_out} left out"));
        }
        match left_out + self.unreadable_prints {
            0 => Status::Done,
            _ => Status::FilesLeftOut,
        }
    }
}

/// Threads, or the caller's alone.
pub struct Pool(Option<rayon::ThreadPool>);

impl Pool {
    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// What `work` gives for each of `items`, in their order.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        match &self.0 {
            Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
            None => items.iter().map(work).collect(),
        }
    }
}
