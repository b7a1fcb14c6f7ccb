//! The handle: opening, listing and removing, and the key.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::content::{self, IMPRESSIONS};
use super::database::Database;
use super::impression::Impression;
use super::index::Index;
use super::key::Key;
use super::person::{Listed, Person};
use super::tables::Tables;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::image::Image;

const POISONED: &str = "an earlier change of this registry's index failed";

/// People and their fingers, in one SQLite file.
///
/// A change is on the disk when its call returns, and every process sees it at its next call.
/// Threads may share a handle. Its first search loads every template into memory, and later ones
/// only what has changed. Errors of the file name it.
pub struct Registry {
    path: PathBuf,
    pub(super) engine: Engine,
    /// Locked before the index, by whoever needs both.
    pub(super) database: Mutex<Database>,
    index: RwLock<Index>,
}

/// The options of [`Registry::open_with`].
#[derive(Clone, Debug, Default)]
pub struct RegistryOptions {
    /// Whether a missing or empty file becomes a new registry, which only its owner can read.
    pub create: bool,
    /// Seals a new registry, and must be that of a sealed one.
    pub key: Option<Key>,
    /// Compares the templates.
    pub engine: Engine,
}

impl Registry {
    /// Opens a registry that is there and is not sealed. The time does not depend on its size.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, RegistryOptions::default())
    }

    /// The same, but makes one if there is none.
    pub fn open_or_create(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(
            path,
            RegistryOptions {
                create: true,
                ..RegistryOptions::default()
            },
        )
    }

    /// Opens a registry with a key, or with models of your own. A key that does not fit gives
    /// [`Error::WrongKey`].
    pub fn open_with(path: impl AsRef<Path>, options: RegistryOptions) -> Result<Self> {
        let RegistryOptions {
            create,
            key,
            engine,
        } = options;
        let database =
            Database::open(path.as_ref(), create, key).map_err(|error| error.in_file(&path))?;
        let registry = Self {
            path: path.as_ref().to_owned(),
            index: Index::new(engine.clone()).into(),
            engine,
            database: database.into(),
        };
        registry.read(|_| Ok(()))?;
        Ok(registry)
    }

    /// Loads the templates now, so that the first search does not wait for that.
    pub fn load(&self) -> Result<()> {
        self.current_index().map(drop)
    }

    /// The engine that it was opened with.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Each finger in `image`, to enrol or to probe with: [`Impression::all_in`] with no position.
    pub fn impressions_in(&self, image: &Image) -> Result<Vec<Impression>> {
        Impression::all_in(image, 0, &self.engine)
    }

    /// The number of people.
    pub fn count(&self) -> Result<u64> {
        self.read(|tables| Ok(tables.people as u64))
    }

    /// Everybody, in the order of their ids' bytes.
    pub fn list(&self) -> Result<Vec<Listed>> {
        self.read(|tables| tables.list())
    }

    /// The templates of `person`, as they were enrolled, or [`Error::UnknownPerson`].
    pub fn get(&self, person: &str) -> Result<Person> {
        let found = self.read(|tables| self.person(tables, person))?;
        found.ok_or_else(|| Error::UnknownPerson(person.into()))
    }

    /// Removes `person`, or gives [`Error::UnknownPerson`]. No byte of their templates stays in the
    /// file or its journal.
    pub fn remove(&self, person: &str) -> Result<()> {
        let remove = || {
            let mut tables = Tables::to_write(&self.database)?;
            let fingers = tables.fingers_of(person)?;
            if !fingers.is_empty() {
                tables.remove(person, &fingers)?;
                tables.commit()?;
            }
            Ok(!fingers.is_empty())
        };
        let was_there = self.named(remove())?;
        was_there
            .then_some(())
            .ok_or_else(|| Error::UnknownPerson(person.into()))
    }

    /// Seals every template with `key`, or unseals them with `None`, in one transaction. Other
    /// handles then get [`Error::WrongKey`] until they are opened with it.
    ///
    /// It also stores the search's codes anew if the models have changed, whatever the key.
    pub fn change_key(&self, key: Option<Key>) -> Result<()> {
        let reseal = |tables: Tables| {
            tables.reseal(key, |row| match row.kind {
                IMPRESSIONS => Ok(content::encode(
                    &content::decode(row, &self.engine)?,
                    &self.engine,
                )),
                _ => Ok(row.content.to_vec()),
            })
        };
        self.named(Tables::to_write(&self.database).and_then(reseal))
    }

    pub(super) fn person(&self, tables: &Tables, id: &str) -> Result<Option<Person>> {
        let hand = tables.hand_of(id, &self.engine)?;
        let fingers = Vec::from_iter(hand.into_iter().map(|(_, finger)| finger));
        Ok((!fingers.is_empty()).then(|| Person {
            id: id.into(),
            fingers,
        }))
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        self.named(Tables::to_read(&self.database).and_then(|tables| read(&tables)))
    }

    pub(super) fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_file(&self.path))
    }

    /// The index, up to the file's last change, and the number of people then.
    pub(super) fn current_index(&self) -> Result<(RwLockReadGuard<'_, Index>, u64)> {
        loop {
            let step = |tables: &Tables| {
                Ok(self
                    .index_step(tables)?
                    .map(|index| (index, tables.people as u64)))
            };
            if let Some(current) = self.read(step)? {
                return Ok(current);
            }
        }
    }

    /// Brings the index nearer to `tables`, and gives it if it is there.
    pub(super) fn index_step(&self, tables: &Tables) -> Result<Option<RwLockReadGuard<'_, Index>>> {
        if self.index().revision != tables.revision {
            self.index_mut().advance(tables, |_, _| ())?;
        }
        Ok(Some(self.index()).filter(|index| index.revision == tables.revision))
    }

    pub(super) fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.index.read().expect(POISONED)
    }

    pub(super) fn index_mut(&self) -> RwLockWriteGuard<'_, Index> {
        self.index.write().expect(POISONED)
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Registry")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
