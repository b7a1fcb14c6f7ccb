//! The rotation test on the number of features, which serves any detector.

use super::QUARTER_TURNS;
use super::turn_test::{Observation, TurnTest};
use crate::error::Result;
use crate::evaluate::prints::{NamedPrint, Roster};
use crate::evaluate::statistics::PairedTest;
use crate::geometry::Angle;
use crate::image::Image;

/// How the number of features in an image changes with one turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountTest {
    /// The turn, counter-clockwise.
    pub degrees: f32,
    /// The test on the counts themselves, which finds a turn that adds or loses features.
    pub signed: TurnTest,
    /// The paper's form, on the size of each image's change: it also finds gains and losses that
    /// cancel.
    pub absolute: PairedTest,
    /// The share of images whose count changed.
    pub changed: f64,
}

impl CountTest {
    pub(super) fn new(
        degrees: f32,
        roster: &Roster,
        upright: &[usize],
        turned: &[usize],
    ) -> Result<Self> {
        let observation = |(print, &finger): (usize, &usize)| Observation {
            finger,
            upright: upright[print] as f64,
            turned: turned[print] as f64,
        };
        let observations: Vec<_> = roster.fingers.iter().enumerate().map(observation).collect();
        let sizes: Vec<f64> = observations
            .iter()
            .map(|o| (o.turned - o.upright).abs())
            .collect();
        Ok(Self {
            degrees,
            signed: TurnTest::new(&observations)?,
            absolute: PairedTest::new(&sizes)?,
            changed: sizes.iter().filter(|&&size| size > 0.0).count() as f64 / sizes.len() as f64,
        })
    }
}

/// Tests any detector, such as SIFT or SURF, by the number of features that `count` finds in each
/// image at 90, 180 and 270 degrees. The three tests are corrected together.
///
/// The images need not be fingerprints: give unrelated ones each its own [`NamedPrint::finger`].
pub fn rist_on_counts(
    prints: &[NamedPrint],
    mut count: impl FnMut(&Image) -> Result<usize>,
) -> Result<Vec<CountTest>> {
    let roster = Roster::of(prints)?;
    let mut counts_at = |degrees: f32| -> Result<Vec<usize>> {
        let of_print =
            |print: &NamedPrint| count(&print.image.rotated(Angle::from_degrees(degrees))?);
        prints.iter().map(of_print).collect()
    };
    let upright = counts_at(0.0)?;
    let test = |&degrees: &f32| CountTest::new(degrees, &roster, &upright, &counts_at(degrees)?);
    let mut tests = QUARTER_TURNS.iter().map(test).collect::<Result<Vec<_>>>()?;
    TurnTest::correct_together(tests.iter_mut().map(|test| &mut test.signed));
    Ok(tests)
}
