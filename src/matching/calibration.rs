//! From the networks' logits to scores: -10 log10 of the share of impostors that do as well.

use crate::error::Result;
use crate::stored::{Reader, Writer};

/// The highest score that is measured. Beyond it the scale is extrapolated.
pub const MAX_MEASURED_SCORE: f32 = 40.0;
/// Fingers that resemble each other make the strangers' tail heavier than its line. So up to this
/// much is taken off an extrapolated score, and half of that at so far beyond the measured ones.
const TAIL_CAUTION: (f32, f32) = (7.0, 10.0);
/// The most that a score can rise for the first unit of the gate's logit past the gate, at its start.
const GATE_SLOPE: f32 = 100.0;
/// The dirt judges leave a pair the usual threshold at this logit, eight times that at so much more,
/// and never less than the lowest ceiling.
const DIRT_LOGIT: f32 = -1.0;
const DIRT_SOFTNESS: f32 = 3.0;
pub(crate) const LOWEST_CEILING: f32 = 20.0;

#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    /// The gate's output at the scores 0, 1, 2 and so on. A pair that passes the last is judged.
    pub gate_logits: Vec<f32>,
    /// The judge's output at each whole score from there to [`MAX_MEASURED_SCORE`].
    pub judge_logits: Vec<f32>,
    /// The score for each further unit of the judge's output.
    pub tail_slope: f32,
}

impl Calibration {
    /// For pairs that are all judged, from the logits at the scores 0, 1, 2 and so on.
    #[cfg(feature = "train")]
    pub fn without_gate(judge_logits: Vec<f32>, tail_slope: f32) -> Self {
        Self {
            gate_logits: vec![0.0],
            judge_logits,
            tail_slope,
        }
    }

    /// The score of a pair that does not pass the gate.
    #[inline(always)]
    pub fn early_score(&self, logit: f32) -> Option<f32> {
        place_among(&self.gate_logits, logit)
    }

    /// The least score of a pair that passes the gate.
    #[inline(always)]
    pub fn gate_score(&self) -> f32 {
        (self.gate_logits.len() - 1) as f32
    }

    /// The score of a pair that passed the gate with `gate_logit`, and that the judges gave `logit`.
    #[inline(always)]
    pub fn final_score(&self, gate_logit: f32, logit: f32) -> f32 {
        // A pair that only just passed scores as one that only just did not.
        let margin = gate_logit - self.gate_logits[self.gate_logits.len() - 1];
        // Many judged pairs lie below the table, and a tie would lose their order.
        let below = self.judge_logits.get(1).map_or(0.0, |knot| knot - logit);
        let judged = match below > 0.0 {
            true => self.gate_score() + 1.0 / (1.0 + below),
            false => self.judged_score(logit),
        };
        judged.min(self.gate_score() + GATE_SLOPE * margin * (1.0 + margin))
    }

    /// The score of the judges' `logit` alone.
    #[inline(always)]
    pub fn judged_score(&self, logit: f32) -> f32 {
        match place_among(&self.judge_logits, logit) {
            Some(place) => self.gate_score() + place,
            None => {
                let beyond =
                    self.tail_slope * (logit - self.judge_logits[self.judge_logits.len() - 1]);
                let (most, reach) = TAIL_CAUTION;
                MAX_MEASURED_SCORE + beyond - most * beyond / (beyond + reach)
            }
        }
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        let gate = usize::from(reader.value::<u8>()?).min(MAX_MEASURED_SCORE as usize);
        Ok(Self {
            gate_logits: reader.finite_list(gate + 1)?,
            judge_logits: reader.finite_list(MAX_MEASURED_SCORE as usize - gate + 1)?,
            tail_slope: reader.value()?,
        })
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.value((self.gate_logits.len() - 1) as u8);
        writer.list(&self.gate_logits);
        writer.list(&self.judge_logits);
        writer.value(self.tail_slope);
    }
}

/// The highest score of a pair whose match the dirt judges take for its own by this `logit`.
#[inline(always)]
pub(crate) fn dirt_ceiling(logit: f32) -> f32 {
    let root = 1.0 + (logit - DIRT_LOGIT) / DIRT_SOFTNESS;
    (MAX_MEASURED_SCORE * root * root * root).max(LOWEST_CEILING)
}

/// The fractional index of `value` among rising `knots`: 0 before the first, and none past the last.
#[inline(always)]
fn place_among(knots: &[f32], value: f32) -> Option<f32> {
    let passed = knots.iter().filter(|&&knot| knot <= value).count();
    let above = knots.get(passed)?;
    Some(match passed.checked_sub(1) {
        Some(index) => index as f32 + (value - knots[index]) / (above - knots[index]),
        None => 0.0,
    })
}

#[test]
fn scores_rise_without_a_jump_through_both_stages() {
    let calibration = Calibration {
        gate_logits: (0..=10).map(|knot| knot as f32 / 2.0).collect(),
        judge_logits: (0..=30).map(|knot| knot as f32).collect(),
        tail_slope: 3.0,
    };
    let early = [-9.0, f32::NAN, 0.25, 4.75, 5.0].map(|logit| calibration.early_score(logit));
    assert_eq!(early, [Some(0.0), Some(0.0), Some(0.5), Some(9.5), None]);
    let last =
        [-6.0, f32::NAN, 0.0, 1.0, 30.0, 32.0].map(|logit| calibration.final_score(9.0, logit));
    assert_eq!(last, [10.125, 10.0, 10.5, 11.0, 40.0, 43.375]);
    let at_the_gate = [5.0, 5.0001].map(|gate_logit| calibration.final_score(gate_logit, 32.0));
    assert!(
        at_the_gate[0] == 10.0 && at_the_gate[1] < 10.1,
        "{at_the_gate:?}"
    );
}
