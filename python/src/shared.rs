//! A value that Python's threads share, and use without the GIL.

use std::cell::RefCell;
use std::sync::{PoisonError, RwLock};

use pyo3::prelude::*;

use crate::errors::{Raised, Result, invalid};
use crate::running::released;

thread_local! {
    /// The addresses of the values that this thread has locked. A callback that waited for one of
    /// them would wait for ever.
    static HELD: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

struct Holding;

impl Drop for Holding {
    fn drop(&mut self) {
        HELD.with_borrow_mut(Vec::pop);
    }
}

pub struct Shared<T>(RwLock<T>);

impl<T: Send + Sync> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn read<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&T) -> Result<R> + Send,
    ) -> Result<R> {
        released(py, || self.reading(work))
    }

    pub fn write<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut T) -> Result<R> + Send,
    ) -> Result<R> {
        released(py, || self.writing(work))
    }

    /// [`read`](Self::read), where the GIL is released already.
    pub fn reading<R>(&self, work: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let (was_held, _holding) = self.hold();
        let value = match was_held {
            true => self.0.try_read().map_err(|_| in_use())?,
            false => self.0.read().unwrap_or_else(PoisonError::into_inner),
        };
        work(&value)
    }

    /// [`write`](Self::write), where the GIL is released already.
    pub fn writing<R>(&self, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let (was_held, _holding) = self.hold();
        if was_held {
            return Err(in_use());
        }
        work(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn hold(&self) -> (bool, Holding) {
        let address = std::ptr::from_ref(self).addr();
        let was_held = HELD.with_borrow(|held| held.contains(&address));
        HELD.with_borrow_mut(|held| held.push(address));
        (was_held, Holding)
    }
}

fn in_use() -> Raised {
    invalid("it is in use by the call that this callback was given to")
}
