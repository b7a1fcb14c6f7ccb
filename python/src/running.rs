//! The library at work without the GIL: progress, Ctrl-C, and exceptions from callbacks.
//!
//! The library counts an extractor's error as a failed print, and its progress callbacks return
//! nothing. So an exception ends a call by unwinding through it, from [`stop`] to [`released`].

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::errors::{Result, wrong_type};
use crate::results::Object;

/// Taking the GIL from a busy thread costs 5 ms, so it is taken no more often than this.
const INTERVAL: Duration = Duration::from_millis(100);

/// Ends the call that [`released`] is running, which then raises `error`.
pub fn stop(error: PyErr) -> ! {
    resume_unwind(Box::new(error))
}

pub fn released<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    outcome.unwrap_or_else(|payload| match payload.downcast::<PyErr>() {
        Ok(error) => Err((*error).into()),
        Err(panic) => resume_unwind(panic),
    })
}

pub fn callable(object: Option<Object>) -> Result<Option<Py<PyAny>>> {
    match object {
        Some(object) if !object.is_callable() => Err(wrong_type("a function", &object)),
        object => Ok(object.map(Bound::unbind)),
    }
}

/// Looks for Ctrl-C and calls `progress`, both on the caller's thread alone.
pub struct Watch {
    progress: Option<Py<PyAny>>,
    caller: ThreadId,
    due: Mutex<Instant>,
    total: AtomicU64,
    has_ended: AtomicBool,
}

impl Watch {
    /// Runs `work` without the GIL. The last that `progress` hears is that all is done.
    pub fn run<T: Send>(
        py: Python,
        progress: Option<Object>,
        work: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        let watch = Self {
            progress: callable(progress)?,
            caller: thread::current().id(),
            due: Mutex::new(Instant::now()),
            total: AtomicU64::new(0),
            has_ended: AtomicBool::new(false),
        };
        let result = released(py, || work(&watch))?;
        watch.finish()?;
        Ok(result)
    }

    /// Reports, once, that all is done. Work calls it before a step that an exception must not follow.
    pub fn finish(&self) -> PyResult<()> {
        let total = self.total.load(Relaxed);
        match self.has_ended.swap(true, Relaxed) {
            true => Ok(()),
            false => Python::attach(|py| self.report(py, total, total)),
        }
    }

    /// For the library's progress callbacks, from any thread. It [stops](stop) all of them.
    pub fn tick(&self, done: u64, total: u64) {
        if self.has_ended.load(Relaxed) {
            // The caller's thread has the exception, and it is the one that comes out.
            resume_unwind(Box::new(()));
        }
        if let Err(error) = self.check(done, total) {
            self.has_ended.store(true, Relaxed);
            stop(error);
        }
    }

    /// For a loop of our own, which can end with an error.
    pub fn check(&self, done: u64, total: u64) -> PyResult<()> {
        self.total.store(total, Relaxed);
        if done == total || thread::current().id() != self.caller {
            return Ok(());
        }
        let mut due = self.due.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() >= *due {
            Python::attach(|py| self.report(py, done, total))?;
            *due = Instant::now() + INTERVAL;
        }
        Ok(())
    }

    fn report(&self, py: Python, done: u64, total: u64) -> PyResult<()> {
        py.check_signals()?;
        if let Some(progress) = &self.progress {
            progress.call1(py, (done, total))?;
        }
        Ok(())
    }
}
