//! One block's share of a deduplication that is spread over machines, or over time.

use super::codes::Recipe;
use super::dedupe::DedupeOptions;
use super::pairs::Pair;
use super::partners::Partners;
use super::short_list::Candidate;
use super::templates::{Gallery, MAX_GALLERY_TEMPLATES};
use crate::error::{Error, Result};
use crate::stored::{Format, Reader, Writer};

const FORMAT: Format = Format {
    name: "row of a deduplication",
    tag: *b"DROW",
    version: 1,
    max_bytes: u32::MAX as usize,
};

/// A block against itself, and against the later blocks that it has met so far: ids and scores, and
/// no fingerprint.
///
/// The finished rows of all blocks hold exactly the pairs that [`Gallery::dedupe`] finds in one
/// gallery of those blocks in their order, whatever their sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct DedupeRow {
    recipe: Recipe,
    least: f32,
    remaining: u64,
    /// The first id of each later block that it has met.
    met: Vec<u64>,
    /// For each template of its own block.
    partners: Vec<Partners>,
}

impl DedupeRow {
    /// `block` against itself, where later blocks hold `later` templates. State the
    /// [`population`](DedupeOptions::population) of all blocks.
    pub fn begin(block: &Gallery, later: u64, options: &DedupeOptions) -> Result<Self> {
        let size = block.len() as u64;
        let population = (options.population)
            .filter(|&population| population >= size.saturating_add(later).max(1))
            .ok_or_else(|| invalid("a row needs the population of all blocks"))?;
        let least = options.threshold.score(population);
        let within = |place| size - 1 - place as u64;
        let partners = block.each_template(options, within, |place, entry| {
            let partners = Partners::new(entry.id, within(place) + later, population);
            partners.after(entry, block, place + 1, least)
        })?;
        let row = Self {
            recipe: block.recipe(),
            least,
            remaining: later,
            met: Vec::new(),
            partners,
        };
        Ok(row.without_needless_failures())
    }

    /// The row after its own `block` has also met `other`. The later blocks may come in any order.
    /// The threshold and the population stay those that it began with.
    pub fn after(&self, block: &Gallery, other: &Gallery, options: &DedupeOptions) -> Result<Self> {
        block.check_apart_from(other)?;
        let ids = self.partners.iter().map(|partners| partners.id);
        if self.recipe != block.recipe() || !ids.eq(block.ids()) {
            return Err(invalid("the row is of another block, or of other models"));
        }
        if let Some(&id) = self.met.iter().find(|&&id| other.contains(id)) {
            return Err(Error::DuplicateId(id));
        }
        let count = other.len() as u64;
        let remaining = (self.remaining.checked_sub(count))
            .ok_or_else(|| invalid("the later blocks hold more templates than were stated"))?;
        let partners = block.each_template(
            options,
            |_| count,
            |place, entry| self.partners[place].after(entry, other, 0, self.least),
        )?;
        let row = Self {
            remaining,
            met: Vec::from_iter(self.met.iter().copied().chain(other.ids().next())),
            partners,
            ..*self
        };
        Ok(row.without_needless_failures())
    }

    /// They serve only to keep out partners that are yet to come.
    fn without_needless_failures(mut self) -> Self {
        if self.remaining == 0 {
            for list in self.partners.iter_mut().flat_map(|one| &mut one.lists) {
                list.retain(|partner| partner.score >= self.least);
            }
        }
        self
    }

    /// How many templates of later blocks it has yet to meet.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// The matching pairs of a finished row, in the order of their ids.
    pub fn pairs(&self) -> Result<Vec<Pair>> {
        if self.remaining > 0 {
            return Err(invalid("the row has yet to meet some of the later blocks"));
        }
        let mut pairs = Vec::from_iter(self.partners.iter().flat_map(|one| one.pairs(self.least)));
        pairs.sort_unstable_by_key(|pair| pair.ids);
        Ok(pairs)
    }

    /// The row in the library's versioned, checksummed format, to go on with later. Until it is
    /// finished, that is up to 2 KB for each template and basis of comparison.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.recipe);
        writer.value(self.least);
        writer.value(self.remaining);
        writer.list(&self.met);
        writer.value(self.partners.len() as u32);
        for partners in &self.partners {
            writer.value([partners.id, partners.most_failures]);
            for list in &partners.lists {
                Candidate::write_all(list, &mut writer);
            }
        }
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let mut row = Self {
            recipe: reader.value()?,
            least: reader.value()?,
            remaining: reader.value()?,
            met: reader.list()?,
            partners: Vec::new(),
        };
        for _ in 0..reader.count(0..=MAX_GALLERY_TEMPLATES)? {
            let [id, most_failures] = reader.value()?;
            let mut list = || Candidate::read_all(&mut reader, usize::MAX);
            row.partners.push(Partners {
                id,
                most_failures,
                lists: [list()?, list()?],
            });
        }
        reader.finish()?;
        Ok(row)
    }
}

fn invalid(reason: &str) -> Error {
    Error::InvalidArgument(reason.into())
}
