//! Whether a figure changes when images are turned, decided on each finger's mean.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::evaluate::statistics::{PValue, PairedTest, holm};
use crate::evaluate::summary::{CONFIDENCE, Estimate};

/// A change of the mean by less than this many percent is too small to matter.
const NEGLIGIBLE_PERCENT: f64 = 2.0;

/// One pair's score, or one image's feature count, before and after a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// Any number that is the same for one finger, and for no other.
    pub finger: usize,
    /// The figure with the image upright.
    pub upright: f64,
    /// The figure with the image turned.
    pub turned: f64,
}

/// What a test says of invariance, at a level of 5% after correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The turn changes the figure.
    Rejected,
    /// No change was shown, but one of over 2% was not ruled out: it takes more fingers.
    TooFewFingers,
    /// No change was shown, and its interval lies within 2% of the mean.
    NotRejected,
}

/// The test of one figure at one angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnTest {
    /// The mean figure with the images upright.
    pub upright: f64,
    /// The mean figure with the images turned.
    pub turned: f64,
    /// The paper's test, on every observation. Those of one finger are not independent, so it
    /// rejects too often.
    pub each: PairedTest,
    /// The test that decides, on each finger's mean.
    pub fingers: PairedTest,
    /// That test's p-value, corrected for the tests made with it.
    pub corrected: PValue,
}

impl TurnTest {
    /// A test that stands alone, on two fingers or more.
    pub fn new(observations: &[Observation]) -> Result<Self> {
        let differences: Vec<f64> = observations.iter().map(|o| o.turned - o.upright).collect();
        let mut by_finger: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for (observation, &difference) in observations.iter().zip(&differences) {
            by_finger
                .entry(observation.finger)
                .or_default()
                .push(difference);
        }
        if by_finger.len() < 2 {
            let message = format!(
                "the rotation test needs two fingers, but has {}",
                by_finger.len()
            );
            return Err(Error::InsufficientData(message));
        }
        let means: Vec<f64> = by_finger.into_values().map(mean).collect();
        let fingers = PairedTest::new(&means)?;
        Ok(Self {
            upright: mean(observations.iter().map(|o| o.upright)),
            turned: mean(observations.iter().map(|o| o.turned)),
            each: PairedTest::new(&differences)?,
            fingers,
            corrected: fingers.p,
        })
    }

    /// Corrects `tests` as one family, by Holm's method, in place of any earlier correction.
    pub fn correct_together<'a>(tests: impl IntoIterator<Item = &'a mut Self>) {
        let tests: Vec<&mut Self> = tests.into_iter().collect();
        let p_values: Vec<PValue> = tests.iter().map(|test| test.fingers.p).collect();
        for (test, corrected) in tests.into_iter().zip(holm(&p_values)) {
            test.corrected = corrected;
        }
    }

    /// The fingers' mean change, in percent of the upright mean.
    pub fn percent_change(&self) -> Estimate {
        let percent = |change: f64| {
            if change == 0.0 {
                0.0
            } else {
                100.0 * change / self.upright.abs()
            }
        };
        let Estimate { value, low, high } = self.fingers.difference;
        Estimate {
            value: percent(value),
            low: percent(low),
            high: percent(high),
        }
    }

    /// The decision.
    pub fn verdict(&self) -> Verdict {
        let change = self.percent_change();
        if self.corrected <= PValue::new(1.0 - CONFIDENCE) {
            Verdict::Rejected
        } else if change.high.max(-change.low) > NEGLIGIBLE_PERCENT {
            Verdict::TooFewFingers
        } else {
            Verdict::NotRejected
        }
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
    sum / count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten fingers of eight impressions. Each extraction, upright or turned, has its own luck,
    /// which all of its pairs share.
    fn simulated(random: &mut fastrand::Rng, shift: f64) -> TurnTest {
        let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let mut observations = Vec::new();
        for finger in 0..10 {
            for probe in 0..7 {
                let luck = [2.0 * normal(), 2.0 * normal() + shift];
                for _ in probe..7 {
                    let [upright, turned] = luck.map(|luck| 100.0 + luck + 5.0 * normal());
                    observations.push(Observation {
                        finger,
                        upright,
                        turned,
                    });
                }
            }
        }
        TurnTest::new(&observations).unwrap()
    }

    #[test]
    fn an_invariant_system_is_rejected_at_the_nominal_rate_by_fingers_but_not_by_pairs() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut tests: Vec<_> = (0..1800).map(|_| simulated(&mut random, 0.0)).collect();
        let is_rejected = |test: &TurnTest| test.verdict() == Verdict::Rejected;
        let by_fingers = tests.iter().filter(|test| is_rejected(test)).count();
        let by_pairs = tests
            .iter()
            .filter(|test| test.each.p.value() <= 0.05)
            .count();
        // 5%, give or take three standard deviations.
        assert!((62..=118).contains(&by_fingers), "{by_fingers} of 1800");
        assert!(by_pairs > 150, "{by_pairs} of 1800");

        tests.chunks_mut(3).for_each(TurnTest::correct_together);
        let families = tests
            .chunks(3)
            .filter(|family| family.iter().any(is_rejected))
            .count();
        assert!((14..=46).contains(&families), "{families} of 600");
    }

    #[test]
    fn a_real_fall_is_rejected_and_measured() {
        let test = simulated(&mut fastrand::Rng::with_seed(1), -5.0);
        let change = test.percent_change();
        assert_eq!(test.verdict(), Verdict::Rejected);
        assert!(
            change.low < -5.0 && -5.0 < change.high && change.high < -3.0,
            "{change:?}"
        );
    }

    #[test]
    fn a_wide_interval_is_not_taken_for_invariance() {
        let verdict = |turned: [f64; 2]| {
            let observation = |finger: usize| Observation {
                finger,
                upright: 100.0,
                turned: turned[finger],
            };
            TurnTest::new(&[observation(0), observation(1)])
                .unwrap()
                .verdict()
        };
        assert_eq!(verdict([90.0, 104.0]), Verdict::TooFewFingers);
        assert_eq!(verdict([100.0, 100.0]), Verdict::NotRejected);
    }
}
