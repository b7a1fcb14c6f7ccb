//! The standard error rates, with bootstrap intervals over fingers.

use std::fmt;

use super::rates::{ErrorRates, Tally};
use super::scores::{ScoredPair, Scores};
use crate::error::{Error, Result, check_limit};

/// Every interval is a 95% one.
pub(super) const CONFIDENCE: f64 = 0.95;
const MAX_RESAMPLES: usize = 1_000_000;
const FMR100: f64 = 0.01;
const FMR1000: f64 = 0.001;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure itself.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// How the intervals of a [`Summary`] are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap {
    /// How many times the fingers are drawn again.
    pub resamples: usize,
    /// The same seed gives the same intervals.
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self {
            resamples: 1000,
            seed: 1,
        }
    }
}

/// The figures of the FVC protocol, as shares from 0 to 1. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The number of prints.
    pub prints: usize,
    /// The number of fingers.
    pub fingers: usize,
    /// The number of genuine pairs.
    pub genuine: u64,
    /// The number of impostor pairs.
    pub impostor: u64,
    /// The prints that failed to extract.
    pub failed_prints: usize,
    /// The pairs that got no score, and count as non-matches.
    pub failed_pairs: usize,
    /// The equal error rate.
    pub eer: Estimate,
    /// The FNMR at an FMR of 1%; `None` with fewer than 100 impostor pairs.
    pub fmr100: Option<Estimate>,
    /// The FNMR at an FMR of 0.1%; `None` with fewer than 1,000 impostor pairs.
    pub fmr1000: Option<Estimate>,
    /// The FNMR just above the highest impostor score.
    pub zero_fmr: Estimate,
}

impl Scores {
    /// EER, FMR100, FMR1000 and ZeroFMR, with their intervals.
    pub fn summary(&self, bootstrap: &Bootstrap) -> Result<Summary> {
        check_limit(
            "the number of resamples",
            bootstrap.resamples,
            MAX_RESAMPLES,
        )?;
        let figures = |r: &ErrorRates| {
            [
                r.eer(),
                r.fnmr_at(FMR100),
                r.fnmr_at(FMR1000),
                r.fnmr_at(0.0),
            ]
        };
        let rates = self.rates()?;
        let drawn: Vec<_> = self
            .resampled(bootstrap)
            .map(|rates| figures(&rates))
            .collect();
        if drawn.is_empty() {
            return Err(Error::InsufficientData(
                "no resample has both genuine and impostor pairs".into(),
            ));
        }
        // Resampling cannot find errors that the set lacks: n trials with none still allow this rate.
        let unseen = 1.0 - (1.0 - CONFIDENCE).powf(1.0 / rates.genuine() as f64);
        let values = figures(&rates);
        let [eer, fmr100, fmr1000, zero_fmr] = std::array::from_fn(|k| {
            let mut sorted: Vec<f64> = drawn.iter().map(|figures| figures[k]).collect();
            sorted.sort_by(f64::total_cmp);
            let tail = ((1.0 - CONFIDENCE) / 2.0 * sorted.len() as f64) as usize;
            Estimate {
                value: values[k],
                low: sorted[tail].min(values[k]),
                high: sorted[sorted.len() - 1 - tail].max(values[k]).max(unseen),
            }
        });
        Ok(Summary {
            prints: self.names().len(),
            fingers: self.roster.finger_count(),
            genuine: rates.genuine(),
            impostor: rates.impostor(),
            failed_prints: self.failures().len(),
            failed_pairs: self.pairs().iter().filter(|pair| pair.failed).count(),
            eer,
            fmr100: rates.resolves(FMR100).then_some(fmr100),
            fmr1000: rates.resolves(FMR1000).then_some(fmr1000),
            zero_fmr,
        })
    }

    /// The rates of fingers drawn with replacement. With finger f drawn w(f) times, its genuine
    /// pairs count w(f) times, and its impostor pairs with finger g count w(f) w(g) times.
    fn resampled(&self, bootstrap: &Bootstrap) -> impl Iterator<Item = ErrorRates> {
        let mut ascending = self.pairs().to_vec();
        ascending.sort_by(|a, b| a.score.total_cmp(&b.score));
        let (fingers, count) = (&self.roster.fingers, self.roster.finger_count());
        let mut random = fastrand::Rng::with_seed(bootstrap.seed);
        (0..bootstrap.resamples).filter_map(move |_| {
            let mut draws = vec![0; count];
            (0..count).for_each(|_| draws[random.u64(..count as u64) as usize] += 1);
            let tally = |pair: &ScoredPair| {
                let other = if pair.genuine {
                    1
                } else {
                    draws[fingers[pair.reference]]
                };
                Tally::new(pair.score, pair.genuine, draws[fingers[pair.probe]] * other)
            };
            ErrorRates::from_ascending(ascending.iter().map(tally)).ok()
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            prints,
            fingers,
            genuine,
            impostor,
            failed_prints,
            failed_pairs,
            ..
        } = self;
        writeln!(
            f,
            "{prints} prints of {fingers} fingers: {genuine} genuine and {impostor} impostor pairs"
        )?;
        write!(
            f,
            "failures to extract: {failed_prints}; pairs with no score, counted as non-matches: {failed_pairs}"
        )?;
        for (name, estimate) in [
            ("EER", Some(self.eer)),
            ("FMR100 (FNMR at FMR 1%)", self.fmr100),
            ("FMR1000 (FNMR at FMR 0.1%)", self.fmr1000),
            ("ZeroFMR", Some(self.zero_fmr)),
        ] {
            write!(f, "\n{name:<27}")?;
            match estimate.map(|e| [e.value, e.low, e.high].map(|share| 100.0 * share)) {
                Some([value, low, high]) => {
                    write!(f, "{value:>6.2}%  (95% interval {low:.2} to {high:.2})")?
                }
                None => write!(f, " not resolved by {impostor} impostor pairs")?,
            }
        }
        Ok(())
    }
}
