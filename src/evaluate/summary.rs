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
const FMR10000: f64 = 0.0001;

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

/// A [`Summary`], and the figure that only a large set has. It prints as one table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The figures of the FVC protocol.
    pub summary: Summary,
    /// The FNMR at an FMR of 0.01%; `None` with fewer than 10,000 impostor pairs.
    pub fmr10000: Option<Estimate>,
}

impl Scores {
    /// EER, FMR100, FMR1000 and ZeroFMR, with their intervals.
    pub fn summary(&self, bootstrap: &Bootstrap) -> Result<Summary> {
        Ok(self.report(bootstrap)?.summary)
    }

    /// Those, and the FNMR at an FMR of 0.01%.
    pub fn report(&self, bootstrap: &Bootstrap) -> Result<Report> {
        check_limit(
            "the number of resamples",
            bootstrap.resamples,
            MAX_RESAMPLES,
        )?;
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
        let [eer, fmr100, fmr1000, fmr10000, zero_fmr] = std::array::from_fn(|k| {
            let mut sorted: Vec<f64> = drawn.iter().map(|figures| figures[k]).collect();
            sorted.sort_by(f64::total_cmp);
            let tail = ((1.0 - CONFIDENCE) / 2.0 * sorted.len() as f64) as usize;
            Estimate {
                value: values[k],
                low: sorted[tail].min(values[k]),
                high: sorted[sorted.len() - 1 - tail].max(values[k]).max(unseen),
            }
        });
        let summary = Summary {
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
        };
        let fmr10000 = rates.resolves(FMR10000).then_some(fmr10000);
        Ok(Report { summary, fmr10000 })
    }

    /// The rates of fingers drawn with replacement. With finger f drawn w(f) times, its genuine
    /// pairs count w(f) times, and its impostor pairs with finger g count w(f) w(g) times.
    ///
    /// The figures need only the highest scores, so the rest of each curve is left as one step.
    fn resampled(&self, bootstrap: &Bootstrap) -> impl Iterator<Item = ErrorRates> {
        let (fingers, count) = (&self.roster.fingers, self.roster.finger_count());
        let kind = |pair: &ScoredPair| (fingers[pair.probe], fingers[pair.reference], pair.genuine);
        let mut descending = Vec::from_iter(self.pairs().iter().map(|p| (p.score, kind(p))));
        descending.sort_unstable_by_key(|pair| pair.1);
        let kinds = descending.chunk_by(|a, b| a.1 == b.1);
        let kinds = Vec::from_iter(kinds.map(|pairs| (pairs[0].1, pairs.len() as u64)));
        descending.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut random = fastrand::Rng::with_seed(bootstrap.seed);
        (0..bootstrap.resamples).filter_map(move |_| {
            let mut draws = vec![0; count];
            (0..count).for_each(|_| draws[random.u64(..count as u64) as usize] += 1);
            let tally = |score, (probe, reference, genuine): (usize, usize, bool), pairs: u64| {
                let other = if genuine { 1 } else { draws[reference] };
                Tally::new(score, genuine, pairs * draws[probe] * other)
            };
            let all = kinds.iter().map(|&(kind, pairs)| tally(0.0, kind, pairs));
            let total = all.fold((0, 0), |(g, i), t| (g + t.genuine, i + t.impostor));
            let tallies = descending
                .iter()
                .map(|&(score, kind)| tally(score, kind, 1));
            ErrorRates::from_ascending(highest(tallies, total).into_iter().rev()).ok()
        })
    }
}

fn figures(rates: &ErrorRates) -> [f64; 5] {
    let [a, b, c, d] = [FMR100, FMR1000, FMR10000, 0.0].map(|fmr| rates.fnmr_at(fmr));
    [rates.eer(), a, b, c, d]
}

/// The `descending` tallies until the FMR has passed both the FNMR and [`FMR100`], and then one for
/// all that is left of the totals.
fn highest(descending: impl Iterator<Item = Tally>, (genuine, impostor): (u64, u64)) -> Vec<Tally> {
    let mut rest = Tally {
        score: f32::INFINITY,
        genuine,
        impostor,
    };
    let mut tallies = Vec::new();
    for tally in descending {
        let fmr = (impostor - rest.impostor) as f64 / impostor as f64;
        let fnmr = rest.genuine as f64 / genuine as f64;
        let is_lower = tally.score < rest.score;
        rest.score = tally.score;
        if is_lower && fmr > FMR100.max(fnmr) {
            break;
        }
        rest.genuine -= tally.genuine;
        rest.impostor -= tally.impostor;
        tallies.push(tally);
    }
    tallies.push(rest);
    tallies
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
            self.write_row(f, name, estimate)?;
        }
        Ok(())
    }
}

impl Summary {
    fn write_row(&self, f: &mut fmt::Formatter, name: &str, row: Option<Estimate>) -> fmt::Result {
        write!(f, "\n{name:<27}")?;
        match row.map(|e| [e.value, e.low, e.high].map(|share| 100.0 * share)) {
            Some([value, low, high]) => {
                write!(f, "{value:>6.2}%  (95% interval {low:.2} to {high:.2})")
            }
            None => write!(f, " not resolved by {} impostor pairs", self.impostor),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.summary.fmt(f)?;
        self.summary
            .write_row(f, "FNMR at FMR 0.01%", self.fmr10000)
    }
}

#[test]
fn the_highest_scores_give_the_figures_of_the_whole_curve() {
    let mut rng = fastrand::Rng::with_seed(1);
    for lead in (0..400).map(|round| round % 40 * 3) {
        let mut score = |is_genuine| rng.u32(..100) + if is_genuine { lead } else { 0 };
        let mut all =
            Vec::from_iter((0..1000).map(|i| Tally::new(score(i < 50) as f32, i < 50, 1)));
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        let top = highest(all.iter().copied(), (50, 950));
        let [whole, part] = [all, top].map(|t| ErrorRates::from_ascending(t.into_iter().rev()));
        assert_eq!(figures(&whole.unwrap()), figures(&part.unwrap()));
    }
}
