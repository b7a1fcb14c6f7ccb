//! Student's t distribution: far tails, and intervals for its noncentrality.

use std::f64::consts::{LN_10, SQRT_2};

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::ln_beta;
use statrs::function::erf::erfc;

/// From this t on, the tail comes from its series, which never underflows.
const FAR_TAIL: f64 = 8.0;
const INTEGRATION_STEPS: usize = 1000;
const BISECTIONS: usize = 40;

/// The distribution with some degrees of freedom, at least one.
pub(super) struct Student {
    freedom: f64,
    distribution: StudentsT,
}

impl Student {
    pub fn new(freedom: usize) -> Option<Self> {
        let freedom = freedom as f64;
        let distribution = StudentsT::new(0.0, 1.0, freedom).ok()?;
        Some(Self {
            freedom,
            distribution,
        })
    }

    pub fn quantile(&self, probability: f64) -> f64 {
        self.distribution.inverse_cdf(probability)
    }

    /// log10 P(|T| ≥ |t|). With a = ν/2, b = 1/2 and x = ν / (ν + t²), that probability is
    ///
    /// I(x; a, b) = x^a (1 − x)^b / (a B(a, b)) · Σₙ xⁿ (a + b)ₙ / (a + 1)ₙ
    pub fn log10_two_sided(&self, t: f64) -> f64 {
        if t.abs() < FAR_TAIL {
            return (2.0 * self.distribution.sf(t.abs())).min(1.0).log10();
        }
        let (a, b, x) = (
            self.freedom / 2.0,
            0.5,
            self.freedom / (self.freedom + t * t),
        );
        let (mut series, mut term, mut n) = (0.0, 1.0, 0.0);
        while term > series * f64::EPSILON {
            series += term;
            term *= x * (a + b + n) / (a + 1.0 + n);
            n += 1.0;
        }
        (a * x.ln() + b * (-x).ln_1p() - a.ln() - ln_beta(a, b) + series.ln()) / LN_10
    }

    /// The noncentrality δ at which P(T ≤ t) is `probability`. With S = √(χ²(ν) / ν),
    ///
    /// P(T ≤ t) = E Φ(t S − δ), and the density of S is proportional to s^(ν−1) exp(−ν s² / 2).
    pub fn noncentrality(&self, t: f64, probability: f64) -> f64 {
        let reach = 6.0 / self.freedom.sqrt();
        let (first, last) = ((1.0 - reach).max(0.0), 1.0 + reach);
        let node = |k: usize| {
            let s = first + (last - first) * (k as f64 + 0.5) / INTEGRATION_STEPS as f64;
            (
                s,
                ((self.freedom - 1.0) * s.ln() - self.freedom * (s * s - 1.0) / 2.0).exp(),
            )
        };
        let nodes: Vec<(f64, f64)> = (0..INTEGRATION_STEPS).map(node).collect();
        let total: f64 = nodes.iter().map(|node| node.1).sum();
        let limit = t.abs() * last + 10.0;
        let (mut low, mut high) = (-limit, limit);
        for _ in 0..BISECTIONS {
            let delta = (low + high) / 2.0;
            let below = |&(s, weight): &(f64, f64)| weight * erfc((delta - t * s) / SQRT_2) / 2.0;
            if nodes.iter().map(below).sum::<f64>() > probability * total {
                low = delta;
            } else {
                high = delta;
            }
        }
        (low + high) / 2.0
    }
}
