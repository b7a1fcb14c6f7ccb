//! An extractor and a matcher, run over a set of prints.

use std::borrow::Cow;

use super::prints::{NamedPrint, Protocol, Roster};
use super::scores::{Failure, Scores};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::Matcher;
use crate::threads::Pool;

/// The work given to each thread between two reports of progress.
const IMAGES_A_BATCH: usize = 8;
const PAIRS_A_BATCH: usize = 128;

/// How far a step of a measurement has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// `extracting` or `matching`. A measurement may repeat them.
    pub step: &'static str,
    /// The images or pairs finished.
    pub done: usize,
    /// How many this step has.
    pub total: usize,
}

/// The system under test: any [`Extractor`] and [`Matcher`].
///
/// They are called on the caller's thread, one call at a time, unless
/// [`with_threads`](Self::with_threads) says otherwise. Any error of the extractor, or an empty
/// list, is a failure to extract, and is counted. An error of the matcher ends the measurement,
/// unless it says that there is no finger or too few minutiae.
pub struct System<'a, E: Extractor, M> {
    extractor: &'a E,
    matcher: &'a M,
    threads: Option<Threads<E, M>>,
    progress: Option<&'a dyn Fn(Progress)>,
}

type Extracted<E> = Result<<E as Extractor>::Features>;
/// A probe and a reference, unless one of them failed to extract.
type Pair<'f, E> = Option<[&'f <E as Extractor>::Features; 2]>;
type ExtractAll<E> = fn(&Pool, &E, &[Cow<Image>]) -> Vec<Extracted<E>>;
type Scored = Result<Option<f32>>;

/// Made where the types are known to be `Sync`, so that nothing else has to ask for it.
struct Threads<E: Extractor, M> {
    pool: Pool,
    extract: ExtractAll<E>,
    score: fn(&Pool, &M, &[Pair<E>]) -> Vec<Scored>,
}

impl<'a, E: Extractor, M: Matcher<E::Features>> System<'a, E, M> {
    /// A system that starts no threads.
    pub fn new(extractor: &'a E, matcher: &'a M) -> Self {
        Self {
            extractor,
            matcher,
            threads: None,
            progress: None,
        }
    }

    /// Shares the work among `count` threads, or all cores for 0. The results are the same.
    /// With 1, every call stays on the caller's thread.
    pub fn with_threads(mut self, count: usize) -> Result<Self>
    where
        E: Sync,
        M: Sync,
        E::Features: Send + Sync,
    {
        self.threads = None;
        if count != 1 {
            self.threads = Some(Threads {
                pool: Pool::new(count)?,
                extract: |pool, extractor, images| {
                    pool.map(images, |image| extract(extractor, image))
                },
                score: |pool, matcher, pairs| pool.map(pairs, |&pair| score(matcher, pair)),
            });
        }
        Ok(self)
    }

    /// Reports progress, always on the caller's thread.
    pub fn with_progress(mut self, progress: &'a dyn Fn(Progress)) -> Self {
        self.progress = Some(progress);
        self
    }

    /// Extracts every print and scores the pairs of `protocol`.
    pub fn scores(&self, prints: &[NamedPrint], protocol: Protocol) -> Result<Scores> {
        self.compare(prints, &self.extract(prints)?, protocol)
    }

    /// Each print's features, or why it has none. It is an error if no print has any.
    pub fn extract(&self, prints: &[NamedPrint]) -> Result<Vec<Result<E::Features>>> {
        let features = self.extract_from(prints, |image| Ok(Cow::Borrowed(image)))?;
        check_any_extracted(prints.iter().map(|print| &print.name), &features)?;
        Ok(features)
    }

    /// Scores the pairs of `protocol`, given what [`extract`](Self::extract) gave.
    pub fn compare(
        &self,
        prints: &[NamedPrint],
        features: &[Result<E::Features>],
        protocol: Protocol,
    ) -> Result<Scores> {
        if features.len() != prints.len() {
            let message = format!(
                "features of {} prints, but {} prints",
                features.len(),
                prints.len()
            );
            return Err(Error::InvalidArgument(message));
        }
        self.compare_roster(Roster::of(prints)?, features, protocol)
    }

    pub(super) fn compare_roster(
        &self,
        roster: Roster,
        features: &[Extracted<E>],
        protocol: Protocol,
    ) -> Result<Scores> {
        let pairs = roster.pairs(|a, b| roster.includes(protocol, a, b))?;
        let scores = self.score_pairs(&pairs, features, features)?;
        let failures = named_failures(&roster.names, features);
        Ok(Scores::new(roster, &pairs, &scores, failures))
    }

    /// What `extract` makes of each of `items` with the extractor.
    pub(super) fn extract_each<T: Sync>(
        &self,
        items: &[T],
        extract: impl Fn(&E, &T) -> Extracted<E> + Sync,
    ) -> Result<Vec<Extracted<E>>>
    where
        E: Sync,
        E::Features: Send,
    {
        let extractor = self.extractor;
        let extract = |item: &T| extract(extractor, item);
        self.in_batches("extracting", items, IMAGES_A_BATCH, |batch| {
            Ok(match &self.threads {
                Some(threads) => threads.pool.map(batch, extract),
                None => batch.iter().map(extract).collect(),
            })
        })
    }

    /// The features of each print's image, after `change`.
    pub(super) fn extract_from(
        &self,
        prints: &[NamedPrint],
        change: impl Fn(&Image) -> Result<Cow<Image>>,
    ) -> Result<Vec<Extracted<E>>> {
        self.in_batches("extracting", prints, IMAGES_A_BATCH, |batch| {
            let images = batch.iter().map(|print| change(&print.image));
            let images = images.collect::<Result<Vec<_>>>()?;
            Ok(match &self.threads {
                Some(threads) => (threads.extract)(&threads.pool, self.extractor, &images),
                None => images
                    .iter()
                    .map(|image| extract(self.extractor, image))
                    .collect(),
            })
        })
    }

    pub(super) fn score_pairs(
        &self,
        pairs: &[(usize, usize)],
        probes: &[Extracted<E>],
        references: &[Extracted<E>],
    ) -> Result<Vec<Option<f32>>> {
        let both = |&(a, b): &(usize, usize)| {
            Some([probes[a].as_ref().ok()?, references[b].as_ref().ok()?])
        };
        self.in_batches("matching", pairs, PAIRS_A_BATCH, |batch| {
            let batch: Vec<Pair<E>> = batch.iter().map(both).collect();
            match &self.threads {
                Some(threads) => (threads.score)(&threads.pool, self.matcher, &batch)
                    .into_iter()
                    .collect(),
                None => batch
                    .iter()
                    .map(|&pair| score(self.matcher, pair))
                    .collect(),
            }
        })
    }

    fn in_batches<T, R>(
        &self,
        step: &'static str,
        items: &[T],
        a_thread: usize,
        run: impl Fn(&[T]) -> Result<Vec<R>>,
    ) -> Result<Vec<R>> {
        let threads = self
            .threads
            .as_ref()
            .map_or(1, |threads| threads.pool.threads());
        let mut results = Vec::with_capacity(items.len());
        for batch in items.chunks(a_thread * threads) {
            results.extend(run(batch)?);
            if let Some(report) = self.progress {
                report(Progress {
                    step,
                    done: results.len(),
                    total: items.len(),
                });
            }
        }
        Ok(results)
    }
}

pub(super) fn failures<F>(prints: &[NamedPrint], features: &[Result<F>]) -> Vec<Failure> {
    named_failures(prints.iter().map(|print| &print.name), features)
}

fn named_failures<'a, F>(
    names: impl IntoIterator<Item = &'a String>,
    features: &[Result<F>],
) -> Vec<Failure> {
    let failure = |(name, features): (&String, &Result<F>)| {
        Some(Failure {
            reason: features.as_ref().err()?.to_string(),
            name: name.clone(),
        })
    };
    names
        .into_iter()
        .zip(features)
        .filter_map(failure)
        .collect()
}

pub(super) fn check_any_extracted<'a, F>(
    names: impl IntoIterator<Item = &'a String>,
    features: &[Result<F>],
) -> Result<()> {
    match named_failures(names, features).as_slice() {
        all @ [first, ..] if all.len() == features.len() => Err(Error::InsufficientData(format!(
            "every print failed to extract; {:?}: {}",
            first.name, first.reason
        ))),
        _ => Ok(()),
    }
}

fn extract<E: Extractor>(extractor: &E, image: &Image) -> Extracted<E> {
    refuse_empty(extractor.extract(image)?)
}

pub(super) fn refuse_empty<F: AsRef<[Minutia]>>(features: F) -> Result<F> {
    if features.as_ref().is_empty() {
        return Err(Error::TooFewMinutiae {
            found: 0,
            needed: 1,
        });
    }
    Ok(features)
}

fn score<F>(matcher: &impl Matcher<F>, pair: Option<[&F; 2]>) -> Scored {
    let Some([probe, reference]) = pair else {
        return Ok(None);
    };
    match matcher
        .similarity(probe, reference)
        .map(|similarity| similarity.score)
    {
        Ok(score) if score.is_finite() => Ok(Some(score)),
        Ok(score) => Err(Error::Callback(
            format!("the matcher's score is {score}").into(),
        )),
        Err(error) if error.is_bad_capture() => Ok(None),
        Err(error) => Err(error),
    }
}
