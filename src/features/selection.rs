//! Choosing the features that tell the classes apart.

use crate::error::{Result, check_range};

/// `D = |μ₁ − μ₀| / (σ₁ + σ₀)`, from a feature's mean and standard deviation in each class.
///
/// It is 0 where the means are equal, also for a constant feature.
pub fn discriminability([(mean_0, deviation_0), (mean_1, deviation_1)]: [(f32, f32); 2]) -> f32 {
    ((mean_1 - mean_0).abs() / (deviation_0 + deviation_1)).max(0.0)
}

/// Which features to keep, by their [`discriminability`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// Those whose D exceeds this. The paper's 0.5 can keep none of the plain Gabor coefficients.
    Above(f32),
    /// This many of the best, or all if there are fewer.
    Best(usize),
}

impl Default for Selection {
    fn default() -> Self {
        Self::Best(192)
    }
}

impl Selection {
    /// The indices kept, best first, given each feature's mean and deviation in each class.
    pub fn choose(self, spreads: &[[(f32, f32); 2]]) -> Result<Vec<usize>> {
        let score = |index: usize| discriminability(spreads[index]);
        let mut order: Vec<usize> = (0..spreads.len()).collect();
        order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        match self {
            Self::Above(threshold) => {
                check_range("the threshold on D", threshold, 0.0..=f32::INFINITY)?;
                order.retain(|&index| score(index) > threshold);
            }
            Self::Best(count) => order.truncate(count),
        }
        Ok(order)
    }
}
