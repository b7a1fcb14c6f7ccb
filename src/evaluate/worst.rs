//! The pairs that a system got most wrong, and which of them the labels are likelier to be wrong about.

use std::fmt;

use super::scores::{ScoredPair, Scores};
use crate::formats::to_cell;

/// The share of genuine pairs that may score under a clear match, and of impostor pairs over the
/// usual. Wrong labels are taken to be rarer than this.
const TAIL: f64 = 0.1;
/// How far past the impostors' tail a clear match lies, and a chance score reaches, in steps as long
/// as from their median to that tail. So no scale of scores is assumed.
const CLEAR_STEPS: f32 = 6.0;
const CHANCE_STEPS: f32 = 2.0;

/// Why a pair's labels are in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// They are named as two fingers, and score as genuine pairs do.
    OneFinger,
    /// They are named as one finger and do not match, and one of them matches another finger.
    OtherFinger,
    /// One of them matches none of its finger's other prints, which match each other.
    Outsider,
}

/// One of the worst pairs. It prints as its fields, parted by tabs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorstPair {
    /// The names of its prints.
    pub names: [String; 2],
    /// Whether they are named as one finger.
    pub genuine: bool,
    /// Its score.
    pub score: f32,
    /// Why its labels may be wrong.
    pub doubt: Option<Doubt>,
}

/// What each print's pairs say of its label.
#[derive(Clone, Copy, Default)]
struct Evidence {
    matches_own: bool,
    matches_other: bool,
}

impl Scores {
    /// The `count` genuine pairs of lowest score, and then the `count` impostor pairs of highest, the
    /// worst first. Pairs that failed are not among them.
    pub fn worst_pairs(&self, count: usize) -> Vec<WorstPair> {
        let [mut genuine, mut impostor] = [true, false].map(|is_genuine| {
            let pairs = self.pairs().iter();
            Vec::from_iter(pairs.filter(|pair| pair.genuine == is_genuine && !pair.failed))
        });
        genuine.sort_by(|a, b| a.score.total_cmp(&b.score));
        impostor.sort_by(|a, b| b.score.total_cmp(&a.score));
        let doubt = self.doubts(&genuine, &impostor);
        let worst = |pair: &&ScoredPair| WorstPair {
            names: [pair.probe, pair.reference].map(|print| self.names()[print].clone()),
            genuine: pair.genuine,
            score: pair.score,
            doubt: doubt.as_ref().and_then(|doubt| doubt(pair)),
        };
        let both = genuine
            .iter()
            .take(count)
            .chain(impostor.iter().take(count));
        both.map(worst).collect()
    }

    /// Judges a pair by all the pairs, each kind of which has its worst first.
    fn doubts(
        &self,
        genuine: &[&ScoredPair],
        impostor: &[&ScoredPair],
    ) -> Option<impl Fn(&ScoredPair) -> Option<Doubt> + use<'_>> {
        let at = |pairs: &[&ScoredPair], share: f64| {
            Some(pairs.get((share * pairs.len() as f64) as usize)?.score)
        };
        let (tail, median) = (at(impostor, TAIL)?, at(impostor, 0.5)?);
        let chance = tail + CHANCE_STEPS * (tail - median);
        // Wrong labels put some genuine pairs among the impostors, so those do not set the level.
        let matched = &genuine[genuine.partition_point(|pair| pair.score <= chance)..];
        let clear = at(matched, TAIL)?.max(tail + CLEAR_STEPS * (tail - median));

        let fingers = &self.roster.fingers;
        let mut prints = vec![Evidence::default(); fingers.len()];
        let mut agrees = vec![false; self.roster.finger_count()];
        for pair in genuine.iter().chain(impostor) {
            for print in [pair.probe, pair.reference] {
                prints[print].matches_own |= pair.genuine && pair.score > chance;
                prints[print].matches_other |= !pair.genuine && pair.score >= clear;
                agrees[fingers[print]] |= pair.genuine && pair.score >= clear;
            }
        }
        Some(move |pair: &ScoredPair| {
            let any = |holds: fn(Evidence) -> bool| {
                holds(prints[pair.probe]) || holds(prints[pair.reference])
            };
            match pair.genuine {
                false => (pair.score >= clear).then_some(Doubt::OneFinger),
                true if pair.score > chance => None,
                true if any(|print| print.matches_other) => Some(Doubt::OtherFinger),
                true => (agrees[fingers[pair.probe]] && any(|print| !print.matches_own))
                    .then_some(Doubt::Outsider),
            }
        })
    }
}

impl fmt::Display for WorstPair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [a, b] = self.names.each_ref().map(|name| to_cell(name));
        let kind = if self.genuine { "genuine" } else { "impostor" };
        write!(f, "{a}\t{b}\t{}\t{kind}", self.score)?;
        self.doubt.map_or(Ok(()), |doubt| write!(f, "\t{doubt}"))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OneFinger => "likely a wrong label: they score as one finger does",
            Self::OtherFinger => "likely a wrong label: one of them matches another finger",
            Self::Outsider => "one of them matches no print of its finger: a poor or misplaced one",
        })
    }
}
