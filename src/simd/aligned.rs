//! A slice that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

pub(crate) struct Aligned<T> {
    padded: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeros(length: usize) -> Self {
        let slack = LINE_BYTES / size_of::<T>();
        let mut padded = vec![T::default(); length + slack];
        let start = padded.as_ptr().align_offset(LINE_BYTES).min(slack);
        padded.truncate(start + length);
        Self { padded, start }
    }
}

impl<T: Copy + Default> From<&[T]> for Aligned<T> {
    fn from(values: &[T]) -> Self {
        let mut aligned = Self::zeros(values.len());
        aligned.copy_from_slice(values);
        aligned
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        self[..].into()
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.padded[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.padded[self.start..]
    }
}
