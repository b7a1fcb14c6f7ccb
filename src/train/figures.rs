//! What the manifest says of how well a model does.

use std::collections::BTreeMap;

use super::data::TrainingData;
use super::recipe::Recipe;
use crate::dataset::is_kept_aside;
use crate::engine::{Engine, Models};
use crate::error::Result;
use crate::evaluate::ErrorRates;
use crate::matching::{Basis, Template};
use crate::verify::{LabelledPrint, Verifier, verifier_from_bytes};

/// The scores at which the false-match rate is given.
const SCORES: [f32; 3] = [20.0, 30.0, 40.0];

/// Impostors' scores or false candidates' probabilities, and then the genuine ones.
type Samples = [Vec<f32>; 2];

/// Of the model in `bytes`, which is among `models` if an engine uses it.
pub(super) fn figures(
    recipe: Recipe,
    bytes: &[u8],
    models: &Models,
    data: &TrainingData,
) -> Result<BTreeMap<String, f64>> {
    let mut figures = BTreeMap::new();
    let mut give = |name: String, share: f64| {
        figures.insert(name, (share * 1e5).round() / 1e3);
    };
    let [impostor, genuine] = match recipe {
        // They are measured through their scores.
        Recipe::Finder
        | Recipe::Geometry
        | Recipe::Texture
        | Recipe::Keypoints
        | Recipe::RidgeJudge => Samples::default(),
        Recipe::GeometryScores => scores(models, Basis::Minutiae, data)?,
        Recipe::TextureScores => scores(models, Basis::Texture, data)?,
        Recipe::TouchScores => super::touch::kept_aside_scores(models, &data.sets),
        _ => probabilities(&*verifier_from_bytes(bytes)?, data)?,
    };
    let labelled =
        |scores: Vec<f32>, is_genuine| scores.into_iter().map(move |score| (score, is_genuine));
    if let Ok(rates) = ErrorRates::new(labelled(impostor, false).chain(labelled(genuine, true))) {
        give("eer".into(), rates.eer());
        for score in SCORES
            .into_iter()
            .filter(|_| !recipe.fitted_to().is_empty())
        {
            let point = rates.at_threshold(score);
            give(format!("fmr_at_{score}"), point.fmr);
            give(format!("fnmr_at_{score}"), point.fnmr);
        }
    }
    Ok(figures)
}

/// Of the candidates of the fingers kept aside.
fn probabilities(verifier: &dyn Verifier, data: &TrainingData) -> Result<Samples> {
    let mut samples = Samples::default();
    for print in data.prints().filter(|print| is_kept_aside(&print.finger)) {
        let probabilities = verifier.probabilities(&print.image, &print.candidates)?;
        for (label, probability) in print.labels().into_iter().zip(probabilities) {
            if let Some(is_genuine) = label {
                samples[usize::from(is_genuine)].push(probability);
            }
        }
    }
    Ok(samples)
}

/// Of every pair in each set: from the images for texture, and otherwise from the candidates.
fn scores(models: &Models, basis: Basis, data: &TrainingData) -> Result<Samples> {
    let (engine, mut samples) = (Engine::new(models.clone())?, Samples::default());
    let template = |print: &LabelledPrint| match basis {
        Basis::Texture => engine.template(&print.image).ok(),
        Basis::Minutiae => engine
            .template_from_minutiae(&print.candidates, print.image.dpi())
            .ok(),
    };
    for set in &data.sets {
        let templates: Vec<Option<Template>> = set.prints.iter().map(template).collect();
        for (a, b) in (0..templates.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let both = templates[a].as_ref().zip(templates[b].as_ref());
            let is_genuine = set.prints[a].finger == set.prints[b].finger;
            samples[usize::from(is_genuine)].push(both.map_or(0.0, |(a, b)| engine.score(a, b)));
        }
    }
    Ok(samples)
}
