//! Error rates from genuine and impostor scores.

use crate::error::{Error, Result};

/// Lets 0.001 × 1000 count as one whole comparison, whatever the rounding.
const ROUNDING: f64 = 1e-9;

/// The error rates when scores at or above a threshold match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OperatingPoint {
    /// The least score that matches.
    pub threshold: f32,
    /// The share of impostor pairs that match.
    pub fmr: f64,
    /// The share of genuine pairs that do not.
    pub fnmr: f64,
}

/// The trade-off between false matches and false non-matches. A score at the threshold matches.
#[derive(Clone, Debug)]
pub struct ErrorRates {
    curve: Vec<OperatingPoint>,
    genuine: u64,
    impostor: u64,
}

/// How many genuine and impostor pairs have one score.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub score: f32,
    pub genuine: u64,
    pub impostor: u64,
}

impl Tally {
    pub fn new(score: f32, is_genuine: bool, count: u64) -> Self {
        let genuine = if is_genuine { count } else { 0 };
        Self {
            score,
            genuine,
            impostor: count - genuine,
        }
    }
}

impl ErrorRates {
    /// From scores, each with whether it is genuine.
    pub fn new(scores: impl IntoIterator<Item = (f32, bool)>) -> Result<Self> {
        let mut scores: Vec<_> = scores.into_iter().collect();
        if scores.iter().any(|score| score.0.is_nan()) {
            return Err(Error::InvalidArgument("a score is not a number".into()));
        }
        scores.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let tally = |&(score, is_genuine)| Tally::new(score, is_genuine, 1);
        Self::from_ascending(scores.iter().map(tally))
    }

    pub(super) fn from_ascending(tallies: impl Iterator<Item = Tally> + Clone) -> Result<Self> {
        let add = |(genuine, impostor), t: Tally| (genuine + t.genuine, impostor + t.impostor);
        let (genuine, impostor) = tallies.clone().fold((0, 0), add);
        if genuine == 0 || impostor == 0 {
            let counts = format!("{genuine} genuine and {impostor} impostor scores");
            return Err(Error::InsufficientData(counts));
        }
        let point = |threshold, below: (u64, u64)| OperatingPoint {
            threshold,
            fmr: (impostor - below.1) as f64 / impostor as f64,
            fnmr: below.0 as f64 / genuine as f64,
        };
        let (mut curve, mut below) = (Vec::<OperatingPoint>::new(), (0, 0));
        for tally in tallies {
            if curve.last().is_none_or(|last| last.threshold < tally.score) {
                curve.push(point(tally.score, below));
            }
            below = add(below, tally);
        }
        curve.push(point(f32::INFINITY, below));
        Ok(Self {
            curve,
            genuine,
            impostor,
        })
    }

    /// The ROC and DET curve: a point for each distinct score, ascending, and one above them all.
    pub fn curve(&self) -> &[OperatingPoint] {
        &self.curve
    }

    /// The number of genuine scores.
    pub fn genuine(&self) -> u64 {
        self.genuine
    }

    /// The number of impostor scores.
    pub fn impostor(&self) -> u64 {
        self.impostor
    }

    /// The rate at which FMR and FNMR cross. Tied scores move both at once, so between two
    /// thresholds the curve is taken as straight.
    pub fn eer(&self) -> f64 {
        // The first point has an FMR of 1, and the last an FNMR of 1.
        let past = self.curve.partition_point(|point| point.fmr > point.fnmr);
        let (before, after) = (self.curve[past - 1], self.curve[past]);
        let (lead, lag) = (before.fmr - before.fnmr, after.fnmr - after.fmr);
        before.fnmr + (after.fnmr - before.fnmr) * lead / (lead + lag)
    }

    /// The lowest FNMR whose FMR is at most `fmr`. FMR100 is at 0.01, FMR1000 at 0.001 and
    /// ZeroFMR at 0. See [`resolves`](Self::resolves) for whether the figure means anything.
    pub fn fnmr_at(&self, fmr: f64) -> f64 {
        self.at_fmr(fmr).fnmr
    }

    /// The lowest threshold whose FMR is at most `fmr`.
    pub fn at_fmr(&self, fmr: f64) -> OperatingPoint {
        let is_enough = |point: &OperatingPoint| point.fmr <= fmr;
        self.point(self.curve.partition_point(|point| !is_enough(point)))
    }

    /// The rates when scores of `threshold` or more match.
    pub fn at_threshold(&self, threshold: f32) -> OperatingPoint {
        let index = self.curve.partition_point(|p| p.threshold < threshold);
        OperatingPoint {
            threshold,
            ..self.point(index)
        }
    }

    /// Whether there are enough impostor scores for one of them to match at `fmr`.
    pub fn resolves(&self, fmr: f64) -> bool {
        fmr * self.impostor as f64 >= 1.0 - ROUNDING
    }

    /// The area under the ROC curve: the chance that a genuine score beats an impostor's.
    pub fn auc(&self) -> f64 {
        let strip =
            |p: &[OperatingPoint]| (p[0].fmr - p[1].fmr) * (1.0 - (p[0].fnmr + p[1].fnmr) / 2.0);
        self.curve.windows(2).map(strip).sum()
    }

    /// The percent by which the FNMR at `fmr` is below `baseline`'s; `None` where either cannot
    /// resolve that rate, or the baseline has no errors to save.
    pub fn improvement_over(&self, baseline: &Self, fmr: f64) -> Option<f64> {
        let before = baseline.fnmr_at(fmr);
        let is_known = self.resolves(fmr) && baseline.resolves(fmr) && before > 0.0;
        is_known.then(|| 100.0 * (before - self.fnmr_at(fmr)) / before)
    }

    fn point(&self, index: usize) -> OperatingPoint {
        self.curve[index.min(self.curve.len() - 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rates(genuine: &[f32], impostor: &[f32]) -> Result<ErrorRates> {
        let genuine = genuine.iter().map(|&score| (score, true));
        ErrorRates::new(genuine.chain(impostor.iter().map(|&score| (score, false))))
    }

    #[test]
    fn tied_scores_match_together() {
        let rates = rates(&[2.0, 5.0, 6.0, 7.0], &[1.0, 2.0, 2.0, 5.0]).unwrap();
        assert_eq!(rates.eer(), 0.25);
        assert_eq!((rates.fnmr_at(0.25), rates.fnmr_at(0.0)), (0.25, 0.5));
        assert_eq!(rates.at_fmr(0.0).threshold, 6.0);
        assert_eq!(rates.at_threshold(1.5).fmr, 0.75);
        assert_eq!(rates.auc(), 13.5 / 16.0);
        assert!(rates.resolves(0.25) && !rates.resolves(0.2));
    }

    #[test]
    fn the_eer_is_interpolated_across_a_tie() {
        // Three in ten genuine pairs score 0, as all impostors do: from (1, 0) to (0, 0.3).
        let genuine = [[0.0; 3].as_slice(), &[9.0; 7]].concat();
        let eer = rates(&genuine, &[0.0; 50]).unwrap().eer();
        assert!((eer - 0.3 / 1.3).abs() < 1e-12, "{eer}");
    }

    #[test]
    fn identical_scores_are_chance() {
        let rates = rates(&[3.0; 5], &[3.0; 7]).unwrap();
        assert_eq!(
            (rates.eer(), rates.auc(), rates.fnmr_at(0.1)),
            (0.5, 0.5, 1.0)
        );
    }

    #[test]
    fn one_class_or_nan_is_refused() {
        assert!(rates(&[1.0], &[]).is_err());
        assert!(rates(&[1.0], &[f32::NAN]).is_err());
    }
}
