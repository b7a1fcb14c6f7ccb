//! Searching for the tolerances under which a pairing best tells a finger from the others.

use fastrand::Rng;

use super::trials::Trial;
use crate::matching::tolerances::Tolerances;

/// The most pairs that each setting is tried on.
const GENUINE_PAIRS: usize = 8000;
const IMPOSTOR_PAIRS: usize = 24_000;
/// Each pass tries every tolerance larger and smaller by its factor.
const FACTORS: [f32; 3] = [1.25, 1.12, 1.06];
/// A change must lower the cost by this share, so that noise moves nothing.
const LEAST_GAIN: f64 = 0.003;

/// Coordinate descent from `start`. A tolerance of zero stays zero, and none changes its sign.
pub(super) fn refit(
    start: Tolerances,
    genuine: &[Trial],
    impostor: &[Trial],
    rng: &mut Rng,
) -> Tolerances {
    let genuine = rng.choose_multiple(genuine.iter().copied(), GENUINE_PAIRS);
    let impostor = rng.choose_multiple(impostor.iter().copied(), IMPOSTOR_PAIRS);
    descend(start, |within| {
        let odds = |trials: &[Trial]| Vec::from_iter(trials.iter().map(|trial| trial.odds(within)));
        mean_log_rank(&odds(&genuine), odds(&impostor))
    })
}

fn descend(start: Tolerances, cost: impl Fn(&Tolerances) -> f64) -> Tolerances {
    let (mut best, mut least) = (start, cost(&start));
    for factor in FACTORS {
        for index in 0..Tolerances::COUNT {
            for factor in [factor, factor.recip()] {
                let mut tried = best;
                *tried.values_mut()[index] *= factor;
                let cost = cost(&tried);
                if cost < least * (1.0 - LEAST_GAIN) {
                    (best, least) = (tried, cost);
                    break;
                }
            }
        }
    }
    best
}

/// How far down the impostors each genuine pair comes, whatever the scale of the odds.
fn mean_log_rank(genuine: &[f32], mut impostor: Vec<f32>) -> f64 {
    impostor.sort_unstable_by(|a, b| b.total_cmp(a));
    let log_rank = |odds: &f32| (impostor.partition_point(|other| other >= odds) as f64).ln_1p();
    genuine.iter().map(log_rank).sum::<f64>() / genuine.len() as f64
}

#[test]
fn the_descent_moves_only_the_tolerances_that_lower_the_cost() {
    let start = Tolerances::TEXTURE;
    let found = descend(start, |t| {
        f64::from(1.0 + (t.along - 3.9).abs() + (t.reach - 110.0).abs() / 30.0)
    });
    assert!(
        (found.along - 3.9).abs() < 0.1 && (found.reach - 110.0).abs() < 3.0,
        "{found:?}"
    );
    assert_eq!(
        Tolerances {
            along: start.along,
            reach: start.reach,
            ..found
        },
        start
    );
    assert_eq!(
        mean_log_rank(&[9.0, 2.0], vec![1.0, 2.0, 3.0]),
        2f64.ln_1p() / 2.0
    );
}
