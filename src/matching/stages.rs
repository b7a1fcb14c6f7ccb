//! A comparison from start to end: seeds for every pair of prints, and a pairing for those that
//! pass the gate.

use fearless_simd_macros::simd;

use super::judge;
use super::minutia_features::minutia_features;
use super::pairing::{FEWEST_PAIRS, best_pairing};
use super::score_model::{ScoreModel, bias_inputs};
use super::seeds::seeds;
use super::side::Side;
use super::summaries::{PairingFeatures, SeedFeatures};
use crate::simd::int8::DotBytes;

/// The score of two sides, the smaller first, and their `pairs` if asked.
#[simd]
pub(crate) fn run<S: DotBytes>(
    simd: S,
    model: &ScoreModel,
    sides: [&Side; 2],
    pairs: Option<&mut Vec<(usize, usize)>>,
) -> f32 {
    let within = &model.tolerances;
    let seeds = seeds(simd, sides[0], sides[1], within);
    let consensus = seeds.leading_consensus(simd);
    let gate_logit = model
        .gate
        .run(simd, &SeedFeatures::of(sides, &seeds, &consensus).inputs());
    let early = model.calibration.early_score(gate_logit);
    if let (Some(score), None) = (early, &pairs) {
        return score;
    }
    let pairing = best_pairing(simd, sides, &seeds, &consensus, within);
    if let Some(pairs) = pairs {
        pairs.extend(pairing.pairs.iter().map(|pair| (pair.a, pair.b)));
    }
    if let Some(score) = early {
        return score;
    }
    if pairing.pairs.len() < FEWEST_PAIRS {
        return 0.0;
    }
    let minutiae = minutia_features(simd, sides, &seeds, &pairing);
    let features = PairingFeatures::of(sides, &consensus, &pairing);
    let logit = judge::logit(simd, &model.judge, &minutiae, &features);
    let bias = within.bias_weight * model.impostor_bias.run(simd, &bias_inputs(sides));
    model.calibration.final_score(logit - bias)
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
                let (model, mut pairs) = (engine.models().scores(basis), Vec::new());
                let score =
                    vectorised!(level, simd => run(simd, model, [&a, &b], Some(&mut pairs)));
                (score, pairs)
            }));
            assert!(
                outcomes.iter().all(|outcome| *outcome == outcomes[0]),
                "{outcomes:?}"
            );
        }
    }
}
