//! RIST, the rotational invariance statistical test of Jain, Wilber and Boult.

mod counts;
mod table;
mod turn_test;

use std::borrow::Cow;

pub use counts::{CountTest, rist_on_counts};
pub use turn_test::{Observation, TurnTest, Verdict};

use super::prints::{NamedPrint, Roster};
use super::scores::{Failure, failure_score};
use super::system::{System, failures};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::Tolerance;
use crate::geometry::{Angle, Minutia, check_minutiae};
use crate::image::{Image, Turn};
use crate::matching::Matcher;

/// The turns that lose nothing, so that no change can be put down to interpolation.
pub const QUARTER_TURNS: [f32; 3] = [90.0, 180.0, 270.0];
const EXACTLY: Tolerance = Tolerance {
    pixels: 1.0,
    degrees: 2.0,
};

/// Makes a matcher's features from an image and minutiae in its pixels, without extracting. For a
/// matcher of plain lists, it returns the list.
pub type Rebuild<'a, F> = &'a dyn Fn(&Image, Vec<Minutia>) -> Result<F>;

/// What turning the probes does to a system. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Rist {
    /// The results at each angle.
    pub turns: Vec<Turned>,
    /// The upright prints that failed to extract. Their pairs stay in, with the lowest score.
    pub failures: Vec<Failure>,
}

/// The results at one angle.
#[derive(Clone, Debug, PartialEq)]
pub struct Turned {
    /// The turn, counter-clockwise.
    pub degrees: f32,
    /// The test on the scores of the genuine pairs, with the earlier print turned.
    pub scores: TurnTest,
    /// The same with the minutiae turned, not extracted again. If only `scores` rejects, the
    /// extractor is the cause; if this does too, the matcher.
    pub control: Option<TurnTest>,
    /// The test on the number of minutiae.
    pub counts: CountTest,
    /// The share of the upright minutiae that come back within 12 px (at 500 dpi) and 30 degrees.
    pub returned: f64,
    /// The share that come back within 1 px and 2 degrees.
    pub returned_exactly: f64,
    /// The turned prints that failed to extract.
    pub failures: Vec<Failure>,
}

impl Rist {
    /// Whether any angle changes the scores.
    pub fn rejects(&self) -> bool {
        self.turns
            .iter()
            .any(|turn| turn.scores.verdict() == Verdict::Rejected)
    }

    /// Corrects the tests of several sets together. Scores, controls and counts are each a family.
    pub fn correct_together(sets: &mut [Self]) {
        let mut turns: Vec<&mut Turned> = sets.iter_mut().flat_map(|set| &mut set.turns).collect();
        TurnTest::correct_together(turns.iter_mut().map(|turn| &mut turn.scores));
        TurnTest::correct_together(turns.iter_mut().filter_map(|turn| turn.control.as_mut()));
        TurnTest::correct_together(turns.iter_mut().map(|turn| &mut turn.counts.signed));
    }
}

impl<E: Extractor, M: Matcher<E::Features>> System<'_, E, M> {
    /// The rotation test at 90, 180 and 270 degrees, with the control if `control` is given.
    pub fn rist(
        &self,
        prints: &[NamedPrint],
        control: Option<Rebuild<E::Features>>,
    ) -> Result<Rist> {
        self.sweep(prints, &QUARTER_TURNS, control)
    }

    /// The same test at any angles, in degrees. Other than quarter turns, they also measure what
    /// interpolation does to the system.
    pub fn sweep(
        &self,
        prints: &[NamedPrint],
        angles: &[f32],
        control: Option<Rebuild<E::Features>>,
    ) -> Result<Rist> {
        if let Some(degrees) = angles.iter().find(|degrees| !degrees.is_finite()) {
            return Err(Error::InvalidArgument(format!("{degrees} is not an angle")));
        }
        let roster = Roster::of(prints)?;
        roster.check_genuine()?;
        let pairs = roster.pairs(|a, b| roster.is_genuine(a, b))?;
        let upright = self.extract(prints)?;
        let score = |probes: &[Result<E::Features>]| self.score_pairs(&pairs, probes, &upright);
        let test = |before: &[Option<f32>], after: &[Option<f32>]| {
            let lowest = failure_score(before.iter().chain(after));
            let observation = |(index, pair): (usize, &(usize, usize))| Observation {
                finger: roster.fingers[pair.0],
                upright: before[index].unwrap_or(lowest).into(),
                turned: after[index].unwrap_or(lowest).into(),
            };
            TurnTest::new(
                &pairs
                    .iter()
                    .enumerate()
                    .map(observation)
                    .collect::<Vec<_>>(),
            )
        };
        let control_scores = |angle| {
            let scores = |rebuild| score(&rebuilt(prints, &upright, angle, rebuild)?);
            control.map(scores).transpose()
        };
        let (baseline, control_baseline) = (score(&upright)?, control_scores(Angle::ZERO)?);

        let turn_by = |&degrees: &f32| {
            let angle = Angle::from_degrees(degrees);
            let turned = self.extract_from(prints, |image| image.rotated(angle).map(Cow::Owned))?;
            let control = control_baseline.as_ref().zip(control_scores(angle)?);
            Ok(Turned {
                degrees,
                scores: test(&baseline, &score(&turned)?)?,
                control: control
                    .map(|(before, after)| test(before, &after))
                    .transpose()?,
                counts: CountTest::new(degrees, &roster, &counts(&upright), &counts(&turned))?,
                returned: returned(prints, &upright, &turned, angle, Tolerance::SAME_MINUTIA)?,
                returned_exactly: returned(prints, &upright, &turned, angle, EXACTLY)?,
                failures: failures(prints, &turned),
            })
        };
        let mut rist = Rist {
            turns: angles.iter().map(turn_by).collect::<Result<_>>()?,
            failures: failures(prints, &upright),
        };
        Rist::correct_together(std::slice::from_mut(&mut rist));
        Ok(rist)
    }
}

fn minutiae<F: AsRef<[Minutia]>>(features: &Result<F>) -> &[Minutia] {
    features.as_ref().map_or(&[], F::as_ref)
}

fn counts<F: AsRef<[Minutia]>>(features: &[Result<F>]) -> Vec<usize> {
    features
        .iter()
        .map(|features| minutiae(features).len())
        .collect()
}

fn turned_minutiae(print: &NamedPrint, minutiae: &[Minutia], angle: Angle) -> Vec<Minutia> {
    let turn = Turn::new(&print.image, angle);
    minutiae
        .iter()
        .map(|minutia| turn.forward(minutia))
        .collect()
}

/// The control's probes. A print that failed upright fails here too.
fn rebuilt<F: AsRef<[Minutia]>>(
    prints: &[NamedPrint],
    upright: &[Result<F>],
    angle: Angle,
    rebuild: Rebuild<F>,
) -> Result<Vec<Result<F>>> {
    let probe = |(print, features): (&NamedPrint, &Result<F>)| {
        let Ok(features) = features else {
            return Ok(Err(Error::NoFinger));
        };
        let minutiae = turned_minutiae(print, features.as_ref(), angle);
        rebuild(&print.image.rotated(angle)?, minutiae).map(Ok)
    };
    prints.iter().zip(upright).map(probe).collect()
}

fn returned<F: AsRef<[Minutia]>>(
    prints: &[NamedPrint],
    upright: &[Result<F>],
    turned: &[Result<F>],
    angle: Angle,
    tolerance: Tolerance,
) -> Result<f64> {
    let (mut found, mut total) = (0, 0);
    for (index, print) in prints.iter().enumerate() {
        let (before, after) = (minutiae(&upright[index]), minutiae(&turned[index]));
        check_minutiae(before).and(check_minutiae(after))?;
        let expected = turned_minutiae(print, before, angle);
        found += tolerance.pair_up(&expected, after, print.image.dpi()).len();
        total += expected.len();
    }
    Ok(found as f64 / total as f64)
}
