//! The scores of a set's pairs, with the failures among them.

use super::prints::{Protocol, Roster};
use super::rates::ErrorRates;
use crate::error::{Error, Result};

/// One pair of prints, by their places in [`Scores::names`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredPair {
    /// The print given to the matcher first.
    pub probe: usize,
    /// The other.
    pub reference: usize,
    /// Whether both show one finger.
    pub genuine: bool,
    /// Higher for the same finger. A failed pair has 0, or the lowest score if that is less.
    pub score: f32,
    /// Whether the system gave no score.
    pub failed: bool,
}

/// A print that the extractor gave no minutiae for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The print's name.
    pub name: String,
    /// The extractor's message.
    pub reason: String,
}

/// A point of the error-against-rejection curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RejectionPoint {
    /// The least quality that both prints of a pair must have.
    pub quality: f32,
    /// The share of genuine pairs that this rejects.
    pub rejected: f64,
    /// The FNMR of the rest.
    pub fnmr: f64,
}

/// What a system scored on a set of prints. Pairs that failed stay in, as non-matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub(super) roster: Roster,
    pairs: Vec<ScoredPair>,
    failures: Vec<Failure>,
}

/// The score of a failed pair: 0, as in the FVC protocol, unless real scores go lower.
pub(super) fn failure_score<'a>(scores: impl IntoIterator<Item = &'a Option<f32>>) -> f32 {
    scores.into_iter().flatten().copied().fold(0.0, f32::min)
}

impl Scores {
    pub(super) fn new(
        roster: Roster,
        pairs: &[(usize, usize)],
        scores: &[Option<f32>],
        failures: Vec<Failure>,
    ) -> Self {
        let lowest = failure_score(scores);
        let scored = |(&(probe, reference), score): (_, &Option<f32>)| ScoredPair {
            probe,
            reference,
            genuine: roster.is_genuine(probe, reference),
            score: score.unwrap_or(lowest),
            failed: score.is_none(),
        };
        Self {
            pairs: pairs.iter().zip(scores).map(scored).collect(),
            roster,
            failures,
        }
    }

    /// From a name and a finger for each print, and for each pair two places among those and its
    /// score, or `None` if it failed.
    pub fn from_pairs<'a>(
        prints: impl IntoIterator<Item = (&'a str, &'a str)>,
        pairs: impl IntoIterator<Item = ((usize, usize), Option<f32>)>,
        failures: Vec<Failure>,
    ) -> Result<Self> {
        let roster = Roster::new(prints.into_iter())?;
        let (places, scores): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let count = roster.names.len();
        if let Some((a, b)) = places.iter().find(|&&(a, b)| a == b || a.max(b) >= count) {
            let reason = format!("{a} and {b} are not two of {count} prints");
            return Err(Error::InvalidArgument(reason));
        }
        if !scores.iter().flatten().all(|score| score.is_finite()) {
            let reason = "a score is not a finite number".into();
            return Err(Error::InvalidArgument(reason));
        }
        Ok(Self::new(roster, &places, &scores, failures))
    }

    /// Each print's finger. They are numbered in the order in which they appear.
    pub fn fingers(&self) -> &[usize] {
        &self.roster.fingers
    }

    /// The prints' names.
    pub fn names(&self) -> &[String] {
        &self.roster.names
    }

    /// Every pair that was compared.
    pub fn pairs(&self) -> &[ScoredPair] {
        &self.pairs
    }

    /// The prints that failed to extract.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// Only the pairs of `protocol`.
    pub fn restricted_to(&self, protocol: Protocol) -> Self {
        let mut scores = self.clone();
        let roster = &self.roster;
        scores
            .pairs
            .retain(|pair| roster.includes(protocol, pair.probe, pair.reference));
        scores
    }

    /// With every sign changed, for a system whose scores are distances.
    pub fn negated(&self) -> Self {
        let places = self.pairs.iter().map(|pair| (pair.probe, pair.reference));
        let scores = self
            .pairs
            .iter()
            .map(|pair| (!pair.failed).then_some(-pair.score));
        let (places, scores): (Vec<_>, Vec<_>) = places.zip(scores).unzip();
        Self::new(self.roster.clone(), &places, &scores, self.failures.clone())
    }

    /// The error rates at every threshold.
    pub fn rates(&self) -> Result<ErrorRates> {
        self.roster.check_genuine()?;
        ErrorRates::new(self.pairs.iter().map(|pair| (pair.score, pair.genuine)))
    }

    /// How the FNMR at `threshold` falls as genuine pairs are rejected, worst print first.
    ///
    /// `qualities` has a figure for each of [`names`](Self::names). One that predicts failure
    /// gives a curve that falls at once; pairs of equal quality go together.
    pub fn error_against_rejection(
        &self,
        qualities: &[f32],
        threshold: f32,
    ) -> Result<Vec<RejectionPoint>> {
        if qualities.len() != self.names().len() || qualities.iter().any(|q| q.is_nan()) {
            let message = format!(
                "each of the {} prints needs a quality that is a number",
                self.names().len()
            );
            return Err(Error::InvalidArgument(message));
        }
        let quality_and_miss = |pair: &ScoredPair| {
            let quality = qualities[pair.probe].min(qualities[pair.reference]);
            (quality, pair.failed || pair.score < threshold)
        };
        let mut pairs: Vec<_> = self
            .pairs
            .iter()
            .filter(|pair| pair.genuine)
            .map(quality_and_miss)
            .collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let misses_among = |pairs: &[(f32, bool)]| pairs.iter().filter(|pair| pair.1).count();
        let (mut kept, mut misses) = (pairs.len(), misses_among(&pairs));
        let mut curve = Vec::new();
        for tied in pairs.chunk_by(|a, b| a.0 == b.0) {
            curve.push(RejectionPoint {
                quality: tied[0].0,
                rejected: (pairs.len() - kept) as f64 / pairs.len() as f64,
                fnmr: misses as f64 / kept as f64,
            });
            kept -= tied.len();
            misses -= misses_among(tied);
        }
        Ok(curve)
    }
}

#[test]
fn rejecting_the_poor_print_removes_its_errors() {
    let scores = Scores::parse("a_1 a_2 50\na_1 a_3 5\na_2 a_3 6\nb_1 b_2 60\na_1 b_1 3").unwrap();
    let curve = scores
        .error_against_rejection(&[0.9, 0.8, 0.1, 0.8, 0.9], 20.0)
        .unwrap();
    let points: Vec<_> = curve
        .iter()
        .map(|point| (point.rejected, point.fnmr))
        .collect();
    assert_eq!(points, [(0.0, 0.5), (0.5, 0.0)]);
    assert!(scores.error_against_rejection(&[0.5], 20.0).is_err());
}
