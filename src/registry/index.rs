//! A registry's impressions in a gallery, which follows the file.

use super::content::{self, IMPRESSIONS};
use super::finger::MAX_IMPRESSIONS;
use super::tables::{Row, Tables};
use super::touches::Touched;
use crate::engine::Engine;
use crate::error::Result;
use crate::gallery::Gallery;
use crate::gallery::entry::Entry;

/// The revisions that are read in one transaction, so that a long load keeps no writer waiting.
const STEP: i64 = 4096;

pub(super) struct Index {
    pub engine: Engine,
    pub gallery: Gallery,
    pub touched: Touched,
    /// The revision that it is up to.
    pub revision: i64,
}

fn id_of(finger: i64, place: u64) -> u64 {
    (finger as u64).wrapping_mul(MAX_IMPRESSIONS as u64) + place
}

/// The finger that the gallery's `id` is an impression of.
pub(super) fn finger_of(id: u64) -> i64 {
    (id / MAX_IMPRESSIONS as u64) as i64
}

impl Index {
    pub fn new(engine: Engine) -> Self {
        Self {
            gallery: Gallery::with_engine(engine.clone()),
            touched: Touched::default(),
            engine,
            revision: 0,
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.engine.clone());
    }

    /// Comes one step nearer to `tables`, and shows `added` each finger that it takes in.
    pub fn advance(&mut self, tables: &Tables, added: impl FnMut(i64, Row)) -> Result<()> {
        // The file was overwritten with an earlier copy.
        if tables.revision < self.revision {
            self.clear();
        }
        self.step(tables, added).inspect_err(|_| self.clear())
    }

    fn step(&mut self, tables: &Tables, mut added: impl FnMut(i64, Row)) -> Result<()> {
        let first = tables.first_change_after(self.revision)?;
        let last = tables.revision.min(first.saturating_add(STEP));
        for finger in tables.removed_in(first..=last)? {
            self.touched.remove(finger);
            let mut place = 0;
            while place < MAX_IMPRESSIONS as u64
                && self.gallery.remove(id_of(finger, place)).is_ok()
            {
                place += 1;
            }
        }
        let recipe = self.gallery.recipe();
        tables.added_in(first..=last, |finger, row| {
            added(finger, row);
            if row.kind != IMPRESSIONS {
                self.touched.insert(finger, row.content);
                return Ok(());
            }
            content::for_each(row, recipe, |stored| {
                let id = id_of(finger, stored.entry.id);
                self.gallery.restore(Entry { id, ..stored.entry })
            })
        })?;
        self.revision = last;
        Ok(())
    }
}
