//! The paired t-test, and Holm's correction for several tests.

use std::fmt;

use super::student::Student;
use super::summary::{CONFIDENCE, Estimate};
use crate::error::{Error, Result};

/// A p-value, kept as its logarithm so that one below 1e-308 is still right.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct PValue(f64);

impl PValue {
    /// From a probability, which is brought into 0 to 1.
    pub fn new(probability: f64) -> Self {
        Self(probability.clamp(0.0, 1.0).log10())
    }

    /// The probability; 0 below about 1e-308.
    pub fn value(self) -> f64 {
        10f64.powf(self.0)
    }

    /// Its logarithm to base 10.
    pub fn log10(self) -> f64 {
        self.0
    }
}

impl fmt::Display for PValue {
    /// Two digits, however small: `0.43`, `4.2e-9`, `3.0e-1407`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Where the digits would round to 10.0, the next exponent takes over.
        let exponent = (self.0 - 0.995f64.log10()).floor();
        f.pad(&match exponent {
            f64::NEG_INFINITY => "0".to_owned(),
            -1.0.. => format!("{:.2}", self.value()),
            -2.0.. => format!("{:.3}", self.value()),
            _ => format!("{:.1}e{exponent}", 10f64.powf(self.0 - exponent)),
        })
    }
}

/// Holm's adjusted p-values, in the same order. Rejecting those at or below α keeps the chance
/// of any false rejection at or below α.
///
/// With p(1) ≤ … ≤ p(m), the i-th becomes the largest min(1, (m − j + 1) p(j)) over j ≤ i.
pub fn holm(p_values: &[PValue]) -> Vec<PValue> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].0.total_cmp(&p_values[b].0));
    let (mut adjusted, mut largest) = (p_values.to_vec(), f64::NEG_INFINITY);
    for (rank, &index) in order.iter().enumerate() {
        let remaining = (order.len() - rank) as f64;
        largest = largest.max(p_values[index].0 + remaining.log10());
        adjusted[index] = PValue(largest.min(0.0));
    }
    adjusted
}

/// A two-sided paired t-test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedTest {
    /// The number of pairs.
    pub count: usize,
    /// The mean difference over its standard error.
    pub t: f64,
    /// 1 if every difference is zero, and 0 if all are the same other number.
    pub p: PValue,
    /// The mean difference.
    pub difference: Estimate,
    /// Cohen's d: the mean difference over the differences' standard deviation. Its interval
    /// comes from the noncentral t distribution.
    pub effect: Estimate,
}

impl PairedTest {
    /// Tests whether the mean of `differences`, two or more, is zero.
    pub fn new(differences: &[f64]) -> Result<Self> {
        let (count, n) = (differences.len(), differences.len() as f64);
        let student = Student::new(count.saturating_sub(1)).ok_or_else(|| {
            Error::InsufficientData(format!("a t-test needs two differences, but has {count}"))
        })?;
        // Measured from the first, equal differences have a deviation of exactly zero.
        let first = differences[0];
        let mean = first + differences.iter().map(|d| d - first).sum::<f64>() / n;
        let variance = differences.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / (n - 1.0);
        if !variance.is_finite() {
            return Err(Error::InvalidArgument(
                "a difference is not a finite number".into(),
            ));
        }
        let error = (variance / n).sqrt();
        let t = if mean == 0.0 { 0.0 } else { mean / error };
        let upper = (1.0 + CONFIDENCE) / 2.0;
        let margin = student.quantile(upper) * error;
        let effect_at = |probability| {
            let is_certain = error == 0.0 || t.is_infinite();
            (if is_certain {
                t
            } else {
                student.noncentrality(t, probability)
            }) / n.sqrt()
        };
        Ok(Self {
            count,
            t,
            p: PValue(student.log10_two_sided(t)),
            difference: Estimate {
                value: mean,
                low: mean - margin,
                high: mean + margin,
            },
            effect: Estimate {
                value: t / n.sqrt(),
                low: effect_at(upper),
                high: effect_at(1.0 - upper),
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sawtooth(count: usize, shift: f64) -> Vec<f64> {
        (0..count)
            .map(|i| (i * 37 % 23) as f64 - 11.0 + shift)
            .collect()
    }

    /// Recorded from SciPy 1.17.1: t, p and the interval from `ttest_1samp`, then the effect's
    /// interval from `nct.cdf`.
    #[test]
    #[rustfmt::skip]
    fn agrees_with_scipy() {
        let sleep = vec![1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        for (differences, recorded) in [
            (sleep, [4.06212768338, 2.83289019738e-3, 0.70011423672, 2.45988576328, 0.4146278, 2.1180165]),
            (vec![-3.0, 1.0], [-0.5, 0.70483276470, -26.41240947235, 24.41240947235, -1.7382397, 1.1572888]),
            (sawtooth(30, 0.5), [0.05345159012, 0.95773862437, -2.48421428025, 2.61754761359, -0.3481724, 0.3675227]),
            (sawtooth(280, -3.0), [-7.59172817202, 4.76419047485e-13, -3.80487226893, -2.23798487393, -0.5763478, -0.3302968]),
            (sawtooth(2800, 5.0), [39.8517658878, 1.75027852488e-275, 4.75127026157, 5.24301545272, 0.7111085, 0.7950403]),
            (sawtooth(20000, 0.05), [1.04785354601, 0.29471875102, -0.04278847814, 0.14108847814, -0.00644988, 0.02126858]),
        ] {
            let PairedTest { t, p, difference, effect, .. } = PairedTest::new(&differences).unwrap();
            let found = [t, p.value(), difference.low, difference.high, effect.low, effect.high];
            for (k, (found, recorded)) in found.into_iter().zip(recorded).enumerate() {
                let tolerance = if k < 4 { 1e-7 } else { 1e-5 };
                assert!((found / recorded - 1.0).abs() < tolerance, "{found} against {recorded}");
            }
        }
    }

    /// Recorded by integrating SciPy's `t.logpdf`, since its p-value is 0 here.
    #[test]
    fn a_p_value_below_any_float_keeps_its_digits() {
        let p = PairedTest::new(&sawtooth(2800, 20.0)).unwrap().p;
        assert!((p.log10() + 1_406.518_609_5).abs() < 1e-6, "{p}");
        assert_eq!(p.to_string(), "3.0e-1407");
        let shown = [1.0, 0.432, 0.0432, 9.97e-5].map(|p| PValue::new(p).to_string());
        assert_eq!(shown, ["1.00", "0.43", "0.043", "1.0e-4"]);
    }

    #[test]
    fn equal_differences_give_no_nan() {
        let none = PairedTest::new(&[0.0; 9]).unwrap();
        assert_eq!((none.t, none.p.value(), none.effect.high), (0.0, 1.0, 0.0));
        let all = PairedTest::new(&[-0.1; 9]).unwrap();
        assert_eq!(
            (all.t, all.p.value(), all.difference.high),
            (f64::NEG_INFINITY, 0.0, -0.1)
        );
        assert!(PairedTest::new(&[1.0]).is_err() && PairedTest::new(&[1.0, f64::NAN]).is_err());
    }

    #[test]
    fn holm_steps_down_and_never_reorders() {
        let adjusted = holm(&[0.04, 0.01, 0.03, 0.005, 0.7].map(PValue::new));
        for (found, expected) in adjusted.iter().zip([0.09, 0.04, 0.09, 0.025, 0.7]) {
            assert!(
                (found.value() - expected).abs() < 1e-12,
                "{found} against {expected}"
            );
        }
    }
}
