//! A few hundred templates, with their codes side by side so that a search streams through them.

use std::ops::Range;

use super::codes::Code;
use super::entry::Entry;

#[derive(Clone, Default)]
pub(super) struct Page {
    labels: Vec<(u64, Option<u32>)>,
    templates: Column<u8>,
    geometry: Column<Code>,
    texture: Column<Code>,
}

impl Page {
    /// Small enough that a change moves little, and large enough to stream.
    pub const CAPACITY: usize = 128;

    #[inline(always)]
    pub fn entry(&self, slot: usize) -> Entry<'_> {
        let (id, foreign_model) = self.labels[slot];
        Entry {
            id,
            template: self.templates.get(slot),
            foreign_model,
            geometry: self.geometry.get(slot),
            texture: self.texture.get(slot),
        }
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.labels.len()).map(|slot| self.entry(slot))
    }

    pub fn push(&mut self, entry: Entry) {
        self.labels.push((entry.id, entry.foreign_model));
        self.templates.push(entry.template);
        self.geometry.push(entry.geometry);
        self.texture.push(entry.texture);
        if self.labels.len() == Self::CAPACITY {
            // A copy has no spare room, and unlike shrinking it leaves no gaps in the heap.
            *self = self.clone();
        }
    }

    pub fn set(&mut self, slot: usize, entry: Entry) {
        self.labels[slot] = (entry.id, entry.foreign_model);
        self.templates.set(slot, entry.template);
        self.geometry.set(slot, entry.geometry);
        self.texture.set(slot, entry.texture);
    }

    /// Moves the last entry to a page of its own.
    pub fn split_off_last(&mut self) -> Self {
        let mut last = Self::default();
        last.push(self.entry(self.labels.len() - 1));
        self.labels.pop();
        self.templates.pop();
        self.geometry.pop();
        self.texture.pop();
        last
    }
}

/// Lists of different lengths, end to end.
#[derive(Clone, Default)]
struct Column<T> {
    values: Vec<T>,
    ends: Vec<u32>,
}

impl<T: Copy> Column<T> {
    #[inline(always)]
    fn start(&self, slot: usize) -> usize {
        slot.checked_sub(1).map_or(0, |before| self.ends[before]) as usize
    }

    #[inline(always)]
    fn range(&self, slot: usize) -> Range<usize> {
        self.start(slot)..self.ends[slot] as usize
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> &[T] {
        &self.values[self.range(slot)]
    }

    fn push(&mut self, list: &[T]) {
        self.values.extend_from_slice(list);
        self.ends.push(self.values.len() as u32);
    }

    fn set(&mut self, slot: usize, list: &[T]) {
        let old = self.range(slot);
        for end in &mut self.ends[slot..] {
            *end = *end + list.len() as u32 - old.len() as u32;
        }
        self.values = [&self.values[..old.start], list, &self.values[old.end..]].concat();
    }

    fn pop(&mut self) {
        self.ends.pop();
        self.values.truncate(self.start(self.ends.len()));
    }
}
