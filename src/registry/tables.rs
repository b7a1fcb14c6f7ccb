//! One transaction on a registry's tables. It seals and opens a finger's content, and does not read it.

use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{CachedStatement, OptionalExtension, Params, params};

use super::database::{Database, malformed};
use super::key::Key;
use super::padding::padding;
use super::person::Listed;
use super::seal::Seal;
use crate::error::Result;

/// Never reached, and low enough that a finger and one of its impressions make one `u64`.
const MAX_REVISION: i64 = 1 << 48;

/// One row of `fingers`, unsealed.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub person: &'a str,
    pub position: u8,
    /// How its content is read.
    pub kind: &'a str,
    /// How many impressions or touches it was made of.
    pub captures: u32,
    pub content: &'a [u8],
}

impl Row<'_> {
    /// What a sealed content is bound to.
    fn owner(&self) -> Vec<u8> {
        let (kind, person) = (self.kind.as_bytes(), self.person.as_bytes());
        [&[self.position], kind, &[0], person].concat()
    }
}

/// Rolls back unless it is committed.
pub(super) struct Tables<'a> {
    database: MutexGuard<'a, Database>,
    seal: Seal,
    /// The number of the last change. A finger goes by the revision that added it.
    pub revision: i64,
    pub people: i64,
}

impl<'a> Tables<'a> {
    pub fn to_read(database: &'a Mutex<Database>) -> Result<Self> {
        Self::begin(database, "BEGIN")
    }

    /// Waits until no other process writes.
    pub fn to_write(database: &'a Mutex<Database>) -> Result<Self> {
        Self::begin(database, "BEGIN IMMEDIATE")
    }

    fn begin(database: &'a Mutex<Database>, begin: &str) -> Result<Self> {
        let mut tables = Self {
            // A panic has rolled its transaction back.
            database: database.lock().unwrap_or_else(PoisonError::into_inner),
            seal: Seal::new(None)?,
            revision: 0,
            people: 0,
        };
        tables.execute(begin, [])?;
        let head = "SELECT revision, people, key_check FROM registry";
        let (revision, people, key_check) = tables
            .statement(head)?
            .query_one([], |row| row.try_into())?;
        if !(0..=MAX_REVISION).contains(&revision) || !(0..=revision).contains(&people) {
            return Err(malformed("its counts are out of range"));
        }
        // Each time, since another process may have changed the key.
        tables.seal = Seal::checked(tables.database.key.as_ref(), key_check)?;
        (tables.revision, tables.people) = (revision, people);
        Ok(tables)
    }

    pub fn commit(&mut self) -> Result<()> {
        let head = params![self.revision, self.people, self.seal.check()];
        self.execute(
            "UPDATE registry SET revision = ?, people = ?, key_check = ?",
            head,
        )?;
        self.execute("COMMIT", [])
    }

    /// Everybody, in the order of their ids' bytes.
    pub fn list(&self) -> Result<Vec<Listed>> {
        let mut statement = self.statement(
            "SELECT person, position, captures FROM fingers ORDER BY person, position",
        )?;
        let (mut rows, mut all) = (statement.query([])?, Vec::<Listed>::new());
        while let Some(row) = rows.next()? {
            let (id, position, captures): (String, u8, u32) = row.try_into()?;
            match all.last_mut().filter(|last| last.id == id) {
                Some(last) => {
                    last.positions.push(position);
                    last.captures += captures as usize;
                }
                None => all.push(Listed {
                    id,
                    positions: vec![position],
                    captures: captures as usize,
                }),
            }
        }
        Ok(all)
    }

    pub fn owner_of(&self, finger: i64) -> Result<Option<String>> {
        let mut statement = self.statement("SELECT person FROM fingers WHERE revision = ?")?;
        Ok(statement.query_one([finger], |row| row.get(0)).optional()?)
    }

    pub fn fingers_of(&self, person: &str) -> Result<Vec<i64>> {
        self.numbers("SELECT revision FROM fingers WHERE person = ?", [person])
    }

    /// The next revision that left a trace, or the last one.
    pub fn first_change_after(&self, revision: i64) -> Result<i64> {
        let firsts = self.numbers(
            "SELECT * FROM (SELECT revision FROM fingers WHERE revision > ?1 ORDER BY 1 LIMIT 1)
             UNION ALL
             SELECT * FROM (SELECT revision FROM removals WHERE revision > ?1 ORDER BY 1 LIMIT 1)",
            [revision],
        )?;
        Ok(firsts.into_iter().fold(self.revision, i64::min))
    }

    pub fn removed_in(&self, revisions: RangeInclusive<i64>) -> Result<Vec<i64>> {
        self.numbers(
            "SELECT finger FROM removals WHERE revision BETWEEN ? AND ?",
            revisions.into_inner(),
        )
    }

    /// Lends `take` each finger that was added in `revisions` and is still there.
    pub fn added_in(
        &self,
        revisions: RangeInclusive<i64>,
        mut take: impl FnMut(i64, Row) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.statement(
            "SELECT revision, person, position, kind, captures, content FROM fingers
             WHERE revision BETWEEN ? AND ?",
        )?;
        let mut rows = statement.query(revisions.into_inner())?;
        while let Some(row) = rows.next()? {
            let stored = Row {
                person: row.get_ref(1)?.as_str().map_err(malformed)?,
                position: row.get(2)?,
                kind: row.get_ref(3)?.as_str().map_err(malformed)?,
                captures: row.get(4)?,
                content: row.get_ref(5)?.as_blob().map_err(malformed)?,
            };
            let content = self
                .seal
                .open(&stored.owner(), stored.content)
                .ok_or_else(|| {
                    let person = stored.person;
                    malformed(format!(
                        "a finger of {person:?} was altered, or sealed for someone else"
                    ))
                })?;
            take(
                row.get(0)?,
                Row {
                    content: &content,
                    ..stored
                },
            )?;
        }
        Ok(())
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        self.people += i64::from(self.fingers_of(row.person)?.is_empty());
        self.revision += 1;
        self.put(self.revision, row, &self.seal)
    }

    /// Of `person`'s `fingers`.
    pub fn remove(&mut self, person: &str, fingers: &[i64]) -> Result<()> {
        for &finger in fingers {
            self.revision += 1;
            self.execute("DELETE FROM fingers WHERE revision = ?", [finger])?;
            self.execute(
                "INSERT INTO removals VALUES (?, ?)",
                [self.revision, finger],
            )?;
        }
        self.people -= i64::from(!fingers.is_empty() && self.fingers_of(person)?.is_empty());
        Ok(())
    }

    /// Seals what `renew` makes of each finger's content with `key`, and commits.
    pub fn reseal(
        mut self,
        key: Option<Key>,
        renew: impl Fn(Row) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let seal = Seal::new(key.as_ref())?;
        for finger in self.numbers("SELECT revision FROM fingers ORDER BY revision", [])? {
            let mut renewed = None;
            self.added_in(finger..=finger, |_, row| {
                let texts = [row.person, row.kind].map(str::to_owned);
                renewed = Some((texts, row.position, row.captures, renew(row)?));
                Ok(())
            })?;
            if let Some(([person, kind], position, captures, content)) = renewed {
                let row = Row {
                    person: &person,
                    position,
                    kind: &kind,
                    captures,
                    content: &content,
                };
                self.put(finger, row, &seal)?;
            }
        }
        self.seal = seal;
        self.commit()?;
        self.database.key = key;
        Ok(())
    }

    fn put(&self, finger: i64, row: Row, seal: &Seal) -> Result<()> {
        let content = seal.close(&row.owner(), row.content)?;
        let padding = padding(row.person.len() + row.kind.len(), content.len()) as i64;
        self.execute(
            "REPLACE INTO fingers VALUES (?, ?, ?, ?, ?, zeroblob(?), ?)",
            params![
                finger,
                row.person,
                row.position,
                row.kind,
                row.captures,
                padding,
                &*content
            ],
        )
    }

    fn statement(&self, sql: &str) -> Result<CachedStatement<'_>> {
        Ok(self.database.connection.prepare_cached(sql)?)
    }

    fn execute(&self, sql: &str, values: impl Params) -> Result<()> {
        self.statement(sql)?.execute(values)?;
        Ok(())
    }

    fn numbers(&self, sql: &str, values: impl Params) -> Result<Vec<i64>> {
        let mut statement = self.statement(sql)?;
        let numbers = statement.query_map(values, |row| row.get(0))?;
        Ok(numbers.collect::<rusqlite::Result<_>>()?)
    }
}

impl Drop for Tables<'_> {
    fn drop(&mut self) {
        if !self.database.connection.is_autocommit() {
            // If this fails, the journal stays, and the next reader rolls back.
            let _ = self.execute("ROLLBACK", []);
        }
    }
}
