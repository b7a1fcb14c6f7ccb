//! One score for a person, from the scores of pairs of fingers.
//!
//! Every score is -10 log10 of a false-match rate, and so is the result. Where a stranger has
//! several chances, each gets a share of the rate; that holds however they depend on each other.

/// How strangers' scores on two fingers go together. The training sets have 0.06 and 0.11.
const CORRELATION: f64 = 0.12;
/// A finger in the stated position gets this many shares to another's one: positions may be wrong.
const STATED_SHARES: f32 = 30.0;
/// The score of a factor of e.
const NEPER: f64 = 10.0 * std::f64::consts::LOG10_E;

/// What is left of `score` if it is the best of so many `chances`.
pub(super) fn best_of(score: f32, chances: f32) -> f32 {
    (score - 10.0 * chances.log10()).max(0.0)
}

/// Of two hands' fingers with these positions, of which `score(i, j)` compares the first's `i`th
/// with the second's `j`th. Neither hand may hold a finger twice.
pub(super) fn person_score(
    first: &[u8],
    second: &[u8],
    score: impl Fn(usize, usize) -> f32,
) -> f32 {
    let scores = match first.len() <= second.len() {
        true => paired(first, second, score),
        false => paired(second, first, |j, i| score(i, j)),
    };
    match scores[..] {
        [] => 0.0,
        [only] => only,
        // One good finger must not drown among poor ones.
        [best, ..] => best_of(
            best_of(best, scores.len() as f32).max(together(&scores)),
            2.0,
        ),
    }
}

/// A score for each of `few`, against a finger of `many` that is its alone; the best first.
fn paired(few: &[u8], many: &[u8], score: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    let mut pairs = Vec::new();
    for (i, &position) in few.iter().enumerate() {
        let shares = |&other: &u8| {
            if position != 0 && other == position {
                STATED_SHARES
            } else {
                1.0
            }
        };
        let total: f32 = many.iter().map(shares).sum();
        for (j, other) in many.iter().enumerate() {
            pairs.push((best_of(score(i, j), total / shares(other)), i, j));
        }
    }
    let mut scores = Vec::new();
    while let Some(&(best, i, j)) = pairs.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        scores.push(best);
        pairs.retain(|pair| pair.1 != i && pair.2 != j);
    }
    scores
}

/// Fisher's method, on a sum that is shrunk by as much as the correlation widens its variance.
fn together(scores: &[f32]) -> f32 {
    let widening = 1.0 + CORRELATION * (scores.len() - 1) as f64;
    let sum = f64::from(scores.iter().sum::<f32>()) / NEPER / widening;
    // So many independent scores exceed it at the rate e^-sum (1 + sum + sum²/2 + ...).
    let series = (1..scores.len())
        .rev()
        .fold(1.0, |rest, power| 1.0 + rest * sum / power as f64);
    (NEPER * (sum - series.ln())) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strangers_pass_no_more_often_than_promised_though_their_fingers_go_together() {
        const TRIALS: usize = 40_000;
        let mut rng = fastrand::Rng::with_seed(1);
        let hands: [&[u8]; 4] = [&[0], &[2, 7], &[0; 3], &[2, 3, 4, 5]];
        for (first, second) in hands.iter().flat_map(|a| hands.map(|b| (a, b))) {
            let mut passed = [0; 2];
            for _ in 0..TRIALS {
                // A normal correlation of 0.15 gives the scores one of 0.125.
                let mut normal = || {
                    (-2.0 * (1.0 - rng.f64()).ln()).sqrt()
                        * (std::f64::consts::TAU * rng.f64()).cos()
                };
                let likeness = 0.15f64.sqrt() * normal();
                let table = [[(); 4]; 4].map(|row| {
                    row.map(|()| upper_tail_score(likeness + 0.85f64.sqrt() * normal()))
                });
                let score = person_score(first, second, |i, j| table[i][j]);
                passed = [
                    passed[0] + usize::from(score >= 10.0),
                    passed[1] + usize::from(score >= 20.0),
                ];
            }
            // Three deviations of the counts are allowed.
            assert!(
                passed[0] <= 4180 && passed[1] <= 460,
                "{first:?} {second:?}: {passed:?}"
            );
        }
    }

    /// Of a normal value, by a logistic fit that is within 0.0002 of the rate.
    fn upper_tail_score(z: f64) -> f32 {
        (10.0 * (1.0 + (1.5976 * z + 0.070566 * z.powi(3)).exp()).log10()) as f32
    }

    #[test]
    fn fingers_add_up_and_each_counts_once() {
        let diagonal = |i, j| if i == j { 35.0 } else { 0.0 };
        assert_eq!(person_score(&[0], &[0], diagonal), 35.0);
        assert_eq!(person_score(&[0], &[0; 10], diagonal), 25.0);
        assert!(person_score(&[2], &[2, 3, 4, 5], diagonal) > 34.0);
        assert!((45.0..55.0).contains(&person_score(&[2, 3], &[2, 3], diagonal)));
        let one_column = |_, j| if j == 0 { 35.0 } else { 0.0 };
        assert!(person_score(&[0, 0], &[0, 0], one_column) < 35.0);
    }
}
