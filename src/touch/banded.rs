//! Least squares whose unknowns are tied only to their neighbours.

/// The normal equations: a symmetric, positive definite matrix that is zero beyond a band.
#[derive(Clone)]
pub(crate) struct Banded {
    /// For each row, the `reach` entries before the diagonal, and the diagonal's.
    lower: Vec<f32>,
    reach: usize,
    right: Vec<f32>,
}

impl Banded {
    pub fn zeros(unknowns: usize, reach: usize) -> Self {
        Self {
            lower: vec![0.0; unknowns * (reach + 1)],
            reach,
            right: vec![0.0; unknowns],
        }
    }

    /// Where `row` would start, if it reached column 0.
    #[inline(always)]
    fn start(&self, row: usize) -> usize {
        (row + 1) * self.reach
    }

    /// Asks that the sum of `terms`, each an unknown and its factor, be `target`.
    #[inline]
    pub fn add(&mut self, terms: &[(usize, f32)], target: f32, weight: f32) {
        for &(row, factor) in terms {
            let (start, factor) = (self.start(row), weight * factor);
            self.right[row] += factor * target;
            for &(column, other) in terms.iter().filter(|term| term.0 <= row) {
                self.lower[start + column] += factor * other;
            }
        }
    }

    /// The unknowns, by Cholesky's factors.
    pub fn solve(mut self) -> Vec<f32> {
        const LEAST_PIVOT: f32 = 1e-6;
        let dot = |a: &[f32], b: &[f32]| ndarray::aview1(a).dot(&ndarray::aview1(b));
        for row in 0..self.right.len() {
            let (first, start) = (row.saturating_sub(self.reach), self.start(row));
            for column in first..=row {
                let other = self.start(column);
                let known = dot(
                    &self.lower[start + first..start + column],
                    &self.lower[other + first..other + column],
                );
                let rest = self.lower[start + column] - known;
                // The diagonal is kept as its reciprocal.
                self.lower[start + column] = match column == row {
                    true => rest.max(LEAST_PIVOT).sqrt().recip(),
                    false => rest * self.lower[other + column],
                };
            }
            let known = dot(
                &self.lower[start + first..start + row],
                &self.right[first..row],
            );
            self.right[row] = (self.right[row] - known) * self.lower[start + row];
        }
        for row in (0..self.right.len()).rev() {
            let (first, start) = (row.saturating_sub(self.reach), self.start(row));
            self.right[row] *= self.lower[start + row];
            let value = self.right[row];
            for (right, factor) in self.right[first..row]
                .iter_mut()
                .zip(&self.lower[start + first..])
            {
                *right -= factor * value;
            }
        }
        self.right
    }
}

#[test]
fn consistent_equations_are_solved_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    let truth = Vec::from_iter((0..30).map(|_| rng.f32()));
    let mut equations = Banded::zeros(truth.len(), 4);
    for first in (0..26).cycle().take(130) {
        let terms = [first, first + 4, first + rng.usize(1..4)].map(|at| (at, rng.f32() - 0.5));
        let target = terms.iter().map(|&(at, factor)| truth[at] * factor).sum();
        equations.add(&terms, target, 0.5 + rng.f32());
    }
    for (found, truth) in equations.solve().iter().zip(truth) {
        assert!((found - truth).abs() < 1e-3);
    }
}
