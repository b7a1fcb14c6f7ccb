//! Templates under ids.

use std::collections::HashMap;

use super::codes::{Recipe, recipe};
use super::entry::{Codes, Entry};
use super::page::Page;
#[cfg(feature = "gallery-files")]
use super::stamps::Stamps;
use crate::engine::Engine;
use crate::error::{Error, Result, check_limit};
use crate::matching::Template;

/// The most templates in one gallery. More can be spread over several; see [`ShortList`](super::ShortList).
pub const MAX_GALLERY_TEMPLATES: usize = 100_000_000;

/// Templates under the caller's ids, kept in memory to be searched.
///
/// A search takes `&self`, so any number can run at once on a shared gallery.
///
/// ```
/// use minutia::matching::SearchOptions;
/// use minutia::synthetic::Finger;
/// use minutia::{Gallery, Template};
///
/// let print = |finger, impression| Template::from_image(&Finger::new(finger).print(impression).image);
/// let mut gallery = Gallery::new();
/// for finger in 1..=3 {
///     gallery.add(finger, &print(finger, 1)?)?;
/// }
/// let hits = gallery.search(&print(2, 2)?, &SearchOptions::default())?;
/// assert_eq!(hits[0].id, 2);
/// # Ok::<(), minutia::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Gallery {
    pub(super) engine: Engine,
    /// All are full but the last, which is not empty.
    pub(super) pages: Vec<Page>,
    /// Each id's place, counted through the pages.
    places: HashMap<u64, usize>,
    #[cfg(feature = "gallery-files")]
    pub(super) stamps: Stamps,
}

impl Gallery {
    /// An empty gallery that is searched with the embedded models.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty gallery that is searched with `engine`.
    pub fn with_engine(engine: Engine) -> Self {
        Self {
            engine,
            ..Self::default()
        }
    }

    /// The number of templates.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether it holds no template.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether a template has this id.
    pub fn contains(&self, id: u64) -> bool {
        self.places.contains_key(&id)
    }

    /// Every id, in no particular order.
    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.entries().map(|entry| entry.id)
    }

    /// The ids of the templates whose texture is from another model than the engine's.
    ///
    /// They are found by their minutiae alone, until each is replaced with a new extraction.
    pub fn outdated_ids(&self) -> impl Iterator<Item = u64> {
        let outdated = self.entries().filter(|entry| entry.foreign_model.is_some());
        outdated.map(|entry| entry.id)
    }

    /// The template under `id`, as it was added, or [`Error::UnknownId`].
    pub fn get(&self, id: u64) -> Result<Template> {
        Template::from_bytes(self.entry(id)?.template)
    }

    /// Adds a copy of `template`. An id that is taken gives [`Error::DuplicateId`].
    pub fn add(&mut self, id: u64, template: &Template) -> Result<()> {
        self.push(Codes::of(&self.engine, template).entry(id, &template.to_bytes()))
    }

    /// Puts `template` in place of the one under `id`, or gives [`Error::UnknownId`].
    pub fn replace(&mut self, id: u64, template: &Template) -> Result<()> {
        let (page, slot) = self.place_of(id)?;
        let codes = Codes::of(&self.engine, template);
        self.pages[page].set(slot, codes.entry(id, &template.to_bytes()));
        Ok(())
    }

    /// Removes the template under `id`, or gives [`Error::UnknownId`].
    pub fn remove(&mut self, id: u64) -> Result<()> {
        let (page, slot) = self.place_of(id)?;
        // The very last entry fills the gap, so that the pages stay full.
        let last_page = self.pages.len() - 1;
        let last = self.pages[last_page].split_off_last();
        let moved = last.entry(0);
        if moved.id != id {
            self.pages[page].set(slot, moved);
            self.places.insert(moved.id, page * Page::CAPACITY + slot);
        }
        self.places.remove(&id);
        self.pages.truncate(self.len().div_ceil(Page::CAPACITY));
        Ok(())
    }

    pub(super) fn push(&mut self, entry: Entry) -> Result<()> {
        let place = self.len();
        check_limit("the number of templates", place + 1, MAX_GALLERY_TEMPLATES)?;
        if self.contains(entry.id) {
            return Err(Error::DuplicateId(entry.id));
        }
        let page = place / Page::CAPACITY;
        self.pages.resize_with(page + 1, Page::default);
        self.pages[page].push(entry);
        self.places.insert(entry.id, place);
        Ok(())
    }

    /// The page and the slot in it.
    fn place_of(&self, id: u64) -> Result<(usize, usize)> {
        let place = self.places.get(&id).ok_or(Error::UnknownId(id))?;
        Ok((place / Page::CAPACITY, place % Page::CAPACITY))
    }

    pub(crate) fn entry(&self, id: u64) -> Result<Entry<'_>> {
        let (page, slot) = self.place_of(id)?;
        Ok(self.pages[page].entry(slot))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries_from(0)
    }

    pub(super) fn entries_from(&self, place: usize) -> impl Iterator<Item = Entry<'_>> {
        let pages = self.pages[place / Page::CAPACITY..].iter();
        pages.flat_map(Page::entries).skip(place % Page::CAPACITY)
    }

    pub(crate) fn recipe(&self) -> Recipe {
        recipe(&self.engine)
    }
}

impl std::fmt::Debug for Gallery {
    /// Leaves the templates out, so that a log does not hold a fingerprint.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gallery")
            .field("templates", &self.len())
            .finish_non_exhaustive()
    }
}
