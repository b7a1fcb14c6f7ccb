//! Measuring a small sensor: every probe against every finger that touches enrolled.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::prints::{MAX_PAIRS, NamedPrint, Roster};
use super::scores::{Failure, Scores};
use super::system::Progress;
use crate::engine::{Engine, EnrolledFinger, Touch};
use crate::error::{Error, Result, check_limit};
use crate::threads::Pool;

/// The probes that are read, and then compared, between two reports of progress.
const PROBES_A_BATCH: usize = 16;

/// How touches are measured.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TouchTest<'a> {
    /// The models.
    pub engine: &'a Engine,
    /// Whether each finger learns from the probes that it accepts, whatever their names.
    pub adapts: bool,
    /// So many threads share the work, or all cores for 0. The results are the same.
    pub threads: usize,
    /// Hears of progress, on the caller's thread.
    pub progress: Option<&'a dyn Fn(Progress)>,
}

impl<'a> TouchTest<'a> {
    /// On one thread, with no learning.
    pub fn new(engine: &'a Engine) -> Self {
        Self {
            engine,
            adapts: false,
            threads: 1,
            progress: None,
        }
    }

    /// Enrols each finger of `enrolments`, and scores each of `probes` against each. Both are taken
    /// in the order of the numbers that their names end in. An unusable touch is a failure.
    pub fn scores(&self, enrolments: &[NamedPrint], probes: &[NamedPrint]) -> Result<Scores> {
        let Self { engine, adapts, .. } = *self;
        let (pool, probes) = (Pool::new(self.threads)?, by_number(probes));
        let mut touches = BTreeMap::<&str, Vec<_>>::new();
        for touch in by_number(enrolments) {
            touches.entry(&touch.finger).or_default().push(touch);
        }
        check_limit(
            "the number of pairs",
            probes.len() * touches.len(),
            MAX_PAIRS,
        )?;
        let names = probes.iter().map(|probe| (&*probe.name, &*probe.finger));
        let roster = Roster::new(names.chain(touches.keys().map(|&finger| (finger, finger))))?;
        let (mut fingers, mut failures) = (Vec::new(), Vec::new());
        for enrolled in pool.map(&Vec::from_iter(touches.values()), |touches| {
            enrol(engine, touches)
        }) {
            let (finger, refused) = enrolled?;
            fingers.push(Mutex::new(finger));
            failures.extend(refused);
        }
        let mut scores = Vec::new();
        for (batch, done) in probes
            .chunks(PROBES_A_BATCH)
            .zip((0..).step_by(PROBES_A_BATCH))
        {
            let read = pool.map(batch, |probe| Touch::read_ahead(engine, &probe.image));
            let mut columns = Vec::from_iter(
                pool.map(&fingers, |finger| column(finger, &read, adapts))
                    .into_iter()
                    .map(Vec::into_iter),
            );
            for (probe, read) in batch.iter().zip(read) {
                let row = Vec::from_iter(
                    columns
                        .iter_mut()
                        .filter_map(|column| column.next().flatten()),
                );
                scores.extend(row.iter().map(|score| score.as_ref().ok().copied()));
                scores.extend(vec![None; fingers.len() - row.len()]);
                failures.extend(
                    read.err()
                        .or(row.into_iter().find_map(Result::err))
                        .map(|error| failure(probe, error))
                        .transpose()?,
                );
            }
            let progress = Progress {
                step: "matching",
                done: done + batch.len(),
                total: probes.len(),
            };
            self.progress.iter().for_each(|report| report(progress));
        }
        let pairs = (0..scores.len())
            .map(|pair| (pair / fingers.len(), probes.len() + pair % fingers.len()));
        Ok(Scores::new(
            roster,
            &Vec::from_iter(pairs),
            &scores,
            failures,
        ))
    }
}

fn enrol(engine: &Engine, touches: &[&NamedPrint]) -> Result<(EnrolledFinger, Vec<Failure>)> {
    let mut finger = EnrolledFinger::with_engine(engine.clone());
    let refused = touches
        .iter()
        .filter_map(|touch| Some(failure(touch, finger.add(&touch.image).err()?)));
    let refused = refused.collect::<Result<_>>()?;
    Ok((finger, refused))
}

/// One finger's score for each of `touches` that could be read.
fn column(
    finger: &Mutex<EnrolledFinger>,
    touches: &[Result<Touch>],
    adapts: bool,
) -> Vec<Option<Result<f32>>> {
    let mut finger = finger.lock().expect("one thread has the finger");
    let mut compare = |touch| {
        if adapts {
            finger.learn_read(touch)
        } else {
            finger.compare_read(touch)
        }
    };
    touches
        .iter()
        .map(|touch| Some(compare(touch.as_ref().ok()?).map(|comparison| comparison.score)))
        .collect()
}

fn by_number(touches: &[NamedPrint]) -> Vec<&NamedPrint> {
    let mut sorted = Vec::from_iter(touches);
    sorted.sort_by_cached_key(|touch| {
        let digits = touch.name.rsplit(|c: char| !c.is_ascii_digit()).next();
        (
            digits.and_then(|digits| digits.parse::<u64>().ok()),
            touch.name.clone(),
        )
    });
    sorted
}

/// What is not the touch's fault, such as a limit, ends the measurement.
fn failure(touch: &NamedPrint, error: Error) -> Result<Failure> {
    match error.is_bad_capture() {
        true => Ok(Failure {
            name: touch.name.clone(),
            reason: error.to_string(),
        }),
        false => Err(error.in_file(&touch.name)),
    }
}
