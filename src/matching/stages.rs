//! A comparison from start to end: seeds for every pair of prints, and a pairing for those that
//! pass the gate.

use fearless_simd_macros::simd;

use super::calibration::{LOWEST_CEILING, dirt_ceiling};
use super::judge::mean_logit;
use super::minutia_features::minutia_features;
use super::pairing::{FEWEST_PAIRS, best_pairing, leading_pairs};
use super::score_model::{ScoreModel, bias_inputs, smallness};
use super::seeds::{Seeds, find_seeds};
use super::side::{Side, prefetch_for_pairing, prefetch_for_seeds};
use super::summaries::{PairingFeatures, SeedFeatures};
use crate::simd::int8::DotBytes;

/// Outside these the first judge decides alone, since the others cannot change the outcome.
/// The first is two logits under the score 11, further than the judges differ.
const DOUBTFUL_SCORES: std::ops::Range<f32> = 10.33..150.0;
/// The same of the first dirt judge, from this logit on.
const CLEARLY_OWN: f32 = 4.0;

/// How two sides came to their score.
#[derive(Default)]
pub(crate) struct Trace {
    pub pairs: Vec<(usize, usize)>,
    /// Whether they agree best at another scale than the stated one.
    pub is_rescaled: bool,
}

/// The score of two sides, the smaller first, and its `trace` if asked.
#[simd]
pub(crate) fn run<S: DotBytes>(
    simd: S,
    model: &ScoreModel,
    sides: [&Side; 2],
    trace: Option<&mut Trace>,
) -> f32 {
    let (within, calibration) = (&model.tolerances, &model.calibration);
    prefetch_for_seeds(sides);
    let mut seeds = Seeds::new(simd);
    let consensus = find_seeds(simd, sides, within, &mut seeds);
    let gate_logit = model
        .gate
        .run(simd, &SeedFeatures::of(sides, &seeds, &consensus).inputs());
    if let Some(score) = calibration.early_score(gate_logit) {
        if let Some(trace) = trace {
            trace.pairs = leading_pairs(&seeds, &consensus);
            trace.is_rescaled = seeds.guess.departure > 0.0;
        }
        return score;
    }
    prefetch_for_pairing(sides);
    let pairing = best_pairing(simd, sides, &seeds, &consensus, within);
    if let Some(trace) = trace {
        trace
            .pairs
            .extend(pairing.pairs.iter().map(|pair| (pair.a, pair.b)));
        trace.is_rescaled = seeds.guess.departure > 0.0;
    }
    if pairing.pairs.len() < FEWEST_PAIRS {
        return calibration.gate_score();
    }
    let minutiae = minutia_features(simd, sides, &seeds, &pairing);
    let features = PairingFeatures::of(sides, (&seeds, &consensus), &pairing);
    let bias = within.bias_weight * model.impostor_bias.run(simd, &bias_inputs(sides))
        + model.small_bias * smallness(sides);
    let scored = |logit: f32| calibration.final_score(gate_logit, logit - bias);
    let is_doubtful = |first| DOUBTFUL_SCORES.contains(&scored(first));
    let score = scored(mean_logit(
        simd,
        &model.judges,
        (&minutiae, &features),
        is_doubtful,
    ));
    if score <= LOWEST_CEILING || model.dirt_judges.is_empty() {
        return score;
    }
    let is_doubtful = |first| first < CLEARLY_OWN;
    score.min(dirt_ceiling(mean_logit(
        simd,
        &model.dirt_judges,
        (&minutiae, &features),
        is_doubtful,
    )))
}

#[test]
fn every_path_gives_the_same_score_and_pairs_to_the_bit() {
    use crate::simd::{levels, vectorised};
    use crate::{Engine, Template, matching::Basis, synthetic::Finger};

    let engine = Engine::embedded();
    let templates = [0, 1, 2, 3, 4, 5]
        .map(|n| Template::from_image(&Finger::new(n / 2).print(n).image).unwrap());
    for basis in [Basis::Minutiae, Basis::Texture] {
        for pair in templates.windows(2) {
            let [a, b] = [0, 1].map(|n| engine.side(&pair[n], basis));
            let outcomes = Vec::from_iter(levels().into_iter().map(|(_, level)| {
                let (model, mut trace) = (engine.models().scores(basis), Trace::default());
                let score =
                    vectorised!(level, simd => run(simd, model, [&a, &b], Some(&mut trace)));
                (score, trace.pairs)
            }));
            assert!(
                outcomes.iter().all(|outcome| *outcome == outcomes[0]),
                "{outcomes:?}"
            );
        }
    }
}
