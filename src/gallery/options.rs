//! What a search is asked for.

use crate::error::{Error, Result, check_range};
use crate::matching::Basis;
use crate::matching::comparison::score_for_rate;

/// The most that [`SearchOptions::count`] and [`SearchOptions::short_list`] can be.
pub const MAX_SHORT_LIST: usize = 1_000_000;
/// The most threads for one search.
pub const MAX_SEARCH_THREADS: usize = crate::workers::MAX_THREADS;

/// A pair without texture takes the matcher ten times as long, so such pairs get this many of a
/// short list's first thousand places, and of each further thousand.
const PLACES_WITHOUT_TEXTURE: usize = 400;

/// How well a template must match to be reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    /// The share of searches for a stranger that may report anyone, above 0 and below 1. The larger
    /// the gallery, the higher the score that this asks for.
    FalseIdentificationRate(f64),
    /// The least score, whatever the gallery's size. With 0, the best are reported however poor.
    Score(f32),
}

impl Threshold {
    /// The least score that is reported from a gallery of `templates`.
    ///
    /// A stranger gets one chance at each template, so each may have `rate / templates`.
    pub fn score(self, templates: u64) -> f32 {
        match self {
            Self::FalseIdentificationRate(rate) if rate >= 1.0 => f32::INFINITY,
            Self::FalseIdentificationRate(rate) => score_for_rate(rate / templates.max(1) as f64),
            Self::Score(score) => score,
        }
    }

    fn check(self) -> Result<()> {
        match self {
            Self::FalseIdentificationRate(rate) if rate > 0.0 && rate < 1.0 => Ok(()),
            Self::FalseIdentificationRate(rate) => Err(Error::InvalidArgument(format!(
                "the false-identification rate is {rate}; it lies between 0 and 1, such as 0.001"
            ))),
            Self::Score(score) => check_range("the least score", score, 0.0..=f32::INFINITY),
        }
    }
}

/// The options of [`Gallery::search`](super::Gallery::search).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchOptions {
    /// The most hits to report. The default is 10.
    pub count: usize,
    /// The default is a false-identification rate of 0.001.
    pub threshold: Threshold,
    /// How many templates the first pass hands to the matcher, for each [`Basis`](crate::matching::Basis)
    /// of comparison; never fewer than `count`. A gallery no larger is compared in full. In a larger
    /// one, pairs without texture get 400 places at most, or two fifths if that is more. The default
    /// is 1,000.
    pub short_list: usize,
    /// How many threads work on the search, the caller's included. The result does not depend on
    /// it. The default is 1, which starts none; nor does a build without the feature `threads`.
    pub threads: usize,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            count: 10,
            threshold: Threshold::FalseIdentificationRate(1e-3),
            short_list: 1000,
            threads: 1,
        }
    }
}

impl SearchOptions {
    /// Refuses options that are outside their ranges, as a search does.
    pub fn check(&self) -> Result<()> {
        check_range("the number of hits", self.count, 1..=MAX_SHORT_LIST)?;
        check_range("the short list", self.short_list, 1..=MAX_SHORT_LIST)?;
        check_range(
            "the number of threads",
            self.threads,
            1..=MAX_SEARCH_THREADS,
        )?;
        self.threshold.check()
    }

    /// The longest that a short list gets.
    pub(super) fn places(&self) -> usize {
        self.short_list.max(self.count)
    }

    /// The length of the short list of each basis, from so many `templates`.
    pub(super) fn places_among(&self, templates: u64) -> [usize; 2] {
        let all = self.places();
        let share = PLACES_WITHOUT_TEXTURE * self.short_list.max(1000) / 1000;
        Basis::ALL.map(|basis| match basis {
            Basis::Minutiae if templates > all as u64 => share.max(self.count).min(all),
            _ => all,
        })
    }
}
