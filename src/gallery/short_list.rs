//! What a search leaves behind, and how the parts of a gallery come to the answer of the whole.
//!
//! A template's coarse score depends on it and the probe alone, and ids break ties. So each of the
//! whole's n best by coarse score is among the n best by coarse score of its own part, and taking the best n of
//! the parts' lists gives exactly the whole's list, however the gallery was split.

use std::cmp::Reverse;

use super::codes::Recipe;
use super::options::{MAX_SHORT_LIST, SearchOptions, Threshold};
use crate::error::{Error, Result};
use crate::matching::Template;
use crate::stored::checksum_of;
use crate::stored::{Format, Reader, Writer};

const FORMAT: Format = Format {
    name: "short list",
    tag: *b"SLST",
    version: 1,
    max_bytes: 2 * MAX_SHORT_LIST * size_of::<Candidate>() + 1024,
};

/// A template that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The id that it was added under.
    pub id: u64,
    /// What [`Template::compare`] gives for it and the probe.
    pub score: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Candidate {
    pub id: u64,
    /// The first pass's figure.
    pub coarse_score: u32,
    /// The matcher's.
    pub score: f32,
}

impl Candidate {
    fn rank(&self) -> (Reverse<u32>, u64) {
        (Reverse(self.coarse_score), self.id)
    }

    pub fn write_all(list: &[Self], writer: &mut Writer) {
        writer.value(list.len() as u32);
        for candidate in list {
            writer.value(candidate.id);
            writer.value(candidate.coarse_score);
            writer.value(candidate.score);
        }
    }

    pub fn read_all(reader: &mut Reader, most: usize) -> Result<Vec<Self>> {
        let count = reader.count(0..=most)?;
        let read = |_| {
            Ok(Self {
                id: reader.value()?,
                coarse_score: reader.value()?,
                score: reader.value()?,
            })
        };
        (0..count).map(read).collect()
    }
}

/// The outcome of [`Gallery::search_part`](super::Gallery::search_part): ids and scores, and no
/// fingerprint.
///
/// The lists of galleries that each hold a part, merged in any order, give the very hits of one
/// gallery that holds everything. A false-identification rate then applies to the whole's size.
#[derive(Clone, Debug, PartialEq)]
pub struct ShortList {
    /// The probe's checksum.
    probe: u32,
    recipe: Recipe,
    options: SearchOptions,
    searched: u64,
    /// One for each basis, the best by coarse score first.
    lists: [Vec<Candidate>; 2],
}

impl ShortList {
    pub(super) fn new(
        probe: &Template,
        recipe: Recipe,
        options: &SearchOptions,
        searched: u64,
        mut lists: [Vec<Candidate>; 2],
    ) -> Self {
        for list in &mut lists {
            list.sort_unstable_by_key(Candidate::rank);
        }
        Self {
            probe: checksum_of(&probe.to_bytes()),
            recipe,
            options: SearchOptions {
                threads: 1,
                ..*options
            },
            searched,
            lists,
        }
    }

    /// Takes in another part's list.
    ///
    /// It refuses, and changes nothing, if that is of another probe, other options (`threads`
    /// aside) or other models, or if both lists hold one id.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let differences = [
            (self.probe != other.probe, "for different probes"),
            (self.options != other.options, "with different options"),
            (self.recipe != other.recipe, "with different models"),
        ];
        if let Some((_, how)) = differences.iter().find(|difference| difference.0) {
            let reason = format!("the parts were searched {how}");
            return Err(Error::InvalidArgument(reason));
        }
        let candidates = self.lists.iter().chain(&other.lists).flatten();
        let mut ids: Vec<u64> = candidates.map(|candidate| candidate.id).collect();
        ids.sort_unstable();
        if let Some(pair) = ids.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::DuplicateId(pair[0]));
        }
        self.searched = self.searched.saturating_add(other.searched);
        let places = self.options.places_among(self.searched);
        for ((list, others), places) in self.lists.iter_mut().zip(&other.lists).zip(places) {
            list.extend(others);
            list.sort_by_key(Candidate::rank);
            list.truncate(places);
        }
        Ok(())
    }

    /// The number of templates in the parts so far.
    pub fn searched(&self) -> u64 {
        self.searched
    }

    /// The answer of the parts so far: the best first, and the lower id first among equals.
    pub fn hits(&self) -> Vec<Hit> {
        self.best(
            self.options.count,
            self.options.threshold.score(self.searched),
        )
    }

    pub(crate) fn best(&self, count: usize, least: f32) -> Vec<Hit> {
        let passed = self.lists.iter().flatten().filter(|c| c.score >= least);
        let mut hits: Vec<_> =
            (passed.map(|&Candidate { id, score, .. }| Hit { id, score })).collect();
        hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
        hits.truncate(count);
        hits
    }

    /// The list in the library's versioned, checksummed format, to be sent to where it is merged.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.probe);
        writer.value(self.recipe);
        writer.value([self.options.count, self.options.short_list].map(|count| count as u32));
        let (is_rate, threshold) = match self.options.threshold {
            Threshold::FalseIdentificationRate(rate) => (1u8, rate),
            Threshold::Score(score) => (0, score.into()),
        };
        writer.value(is_rate);
        writer.value(threshold);
        writer.value(self.searched);
        for list in &self.lists {
            Candidate::write_all(list, &mut writer);
        }
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let (probe, recipe) = (reader.value()?, reader.value()?);
        let options = SearchOptions {
            count: reader.value::<u32>()? as usize,
            short_list: reader.value::<u32>()? as usize,
            threshold: match (reader.value::<u8>()?, reader.value::<f64>()?) {
                (0, score) => Threshold::Score(score as f32),
                (_, rate) => Threshold::FalseIdentificationRate(rate),
            },
            threads: 1,
        };
        options.check().map_err(|error| reader.malformed(error))?;
        let searched = reader.value()?;
        let mut list = || Candidate::read_all(&mut reader, options.places());
        let lists = [list()?, list()?];
        reader.finish()?;
        Ok(Self {
            probe,
            recipe,
            options,
            searched,
            lists,
        })
    }
}

/// The best by coarse score of the candidates offered so far.
pub(super) struct Leaders {
    places: usize,
    /// No candidate below this can get a place any more.
    bar: u32,
    candidates: Vec<Candidate>,
}

impl Leaders {
    pub fn new(places: usize) -> Self {
        Self {
            places,
            bar: 0,
            candidates: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, candidate: Candidate) {
        if candidate.coarse_score >= self.bar {
            self.candidates.push(candidate);
            if self.candidates.len() == 2 * self.places {
                self.cut();
            }
        }
    }

    pub fn extend(&mut self, candidates: Vec<Candidate>) {
        candidates.into_iter().for_each(|other| self.offer(other));
    }

    fn cut(&mut self) {
        if self.candidates.len() > self.places {
            let last = self.places - 1;
            (self.candidates).select_nth_unstable_by_key(last, Candidate::rank);
            self.candidates.truncate(self.places);
            self.bar = self.candidates[last].coarse_score;
        }
    }

    /// In no particular order.
    pub fn finish(mut self) -> Vec<Candidate> {
        self.cut();
        self.candidates
    }
}
