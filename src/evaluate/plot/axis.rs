//! Axes with round ticks: linear, logarithmic, and the normal deviates of a DET plot.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use statrs::function::erf::erfc_inv;

const LINEAR_TICKS: usize = 10;
const PERCENT_TICKS: [f64; 13] = [
    0.0001, 0.001, 0.01, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0,
];

#[derive(Clone)]
pub(super) struct Axis {
    pub title: &'static str,
    range: Range<f64>,
    scale: fn(f64) -> f64,
    ticks: Vec<f64>,
}

impl Axis {
    /// Holds all of `values` that are finite, and zero.
    pub fn linear(title: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((0.0f64, 0.0f64), |(low, high), v| (low.min(v), high.max(v)));
        let room = if high > low { (high - low) / 25.0 } else { 1.0 };
        Self::between(title, if low < 0.0 { low - room } else { low }..high + room)
    }

    pub fn between(title: &'static str, range: Range<f64>) -> Self {
        let ticks = RangedCoordf64::from(range.clone()).key_points(LINEAR_TICKS);
        Self {
            title,
            range,
            scale: |value| value,
            ticks,
        }
    }

    /// With ticks at multiples of 15 or 45.
    pub fn in_degrees(self) -> Self {
        let step = if self.range.end - self.range.start > 120.0 {
            45.0
        } else {
            15.0
        };
        Self {
            ticks: (-24..=24).map(|k| f64::from(k) * step).collect(),
            ..self
        }
    }

    pub fn log_percent(title: &'static str, range: Range<f64>) -> Self {
        Self {
            title,
            range,
            scale: f64::log10,
            ticks: PERCENT_TICKS.into(),
        }
    }

    /// Normally distributed scores give a straight DET curve on two of these.
    pub fn deviate_percent(title: &'static str, range: Range<f64>) -> Self {
        Self {
            scale: |percent| -erfc_inv(percent / 50.0),
            ..Self::log_percent(title, range)
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.range.start..=self.range.end).contains(&value)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let Range { start, end } = self.range;
        let [start, end, value] = [start, end, value.max(start).min(end)].map(self.scale);
        from + (f64::from(to - from) * (value - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .copied()
            .filter(|&tick| self.holds(tick))
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format(value: &f64) -> String {
        // Single precision drops the digits that adding up steps leaves behind.
        (*value as f32 + 0.0).to_string()
    }
}
