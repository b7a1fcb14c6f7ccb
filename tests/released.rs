//! What a release stored opens whole, and does its job against a fresh extraction.
//!
//! `golden/v1` was written by version 0.1.0 from generated prints, and is never to be rewritten.
//! Its templates are of finger 5, and its gallery holds fingers 1 to 6, the even ones without
//! texture. Its models were trained briefly, as a user might, and its scores fitted to them.

use std::path::PathBuf;

use minutia::image::Ridges;
use minutia::learn::{Bayes, Fisher, Mlp};
use minutia::matching::{Basis, GeometryModel, ScoreModel, SearchOptions, ShortList, TextureModel};
use minutia::ndarray::array;
use minutia::synthetic::Finger;
use minutia::verify::{
    ConvVerifier, FusedVerifier, GaborVerifier, WedgeVerifier, verifier_from_bytes,
};
use minutia::{Engine, Gallery, Minutia, Template};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/golden/v1", name]
        .iter()
        .collect()
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

fn model(name: &str) -> Vec<u8> {
    bytes(&format!("models/{name}.model"))
}

fn fresh(engine: &Engine, finger: u64) -> Template {
    engine
        .template(&Finger::new(finger).print(2).image)
        .unwrap()
}

#[test]
fn templates_match_their_finger_alone_and_are_written_back_the_same() {
    let [mate, stranger] = [5, 6].map(|finger| fresh(Engine::embedded(), finger));
    for name in ["minutiae", "texture", "own-texture"] {
        let stored = bytes(&format!("{name}.template"));
        let template = Template::from_bytes(&stored).unwrap();
        assert_eq!(template.to_bytes(), stored);
        assert!(template.compare(&mate).unwrap().is_match(1e-6), "{name}");
        assert!(
            !template.compare(&stranger).unwrap().is_match(1e-4),
            "{name}"
        );
    }
}

#[test]
fn the_gallery_finds_each_of_its_fingers_with_any_models_and_keeps_its_templates() {
    for engine in [Engine::default(), Engine::open(path("models")).unwrap()] {
        let gallery = Gallery::open_with(path("six.gallery"), engine.clone()).unwrap();
        for finger in 1..=7 {
            let hits = gallery
                .search(&fresh(&engine, finger), &SearchOptions::default())
                .unwrap();
            assert!(
                hits.iter()
                    .map(|hit| hit.id)
                    .eq((finger <= 6).then_some(finger)),
                "{finger}: {hits:?}"
            );
        }
        let folder = tempfile::tempdir().unwrap();
        gallery.save(folder.path().join("again")).unwrap();
        let again = Gallery::open(folder.path().join("again")).unwrap();
        assert_eq!(
            (again.len(), again.get(5).unwrap().to_bytes()),
            (6, bytes("texture.template"))
        );
    }
}

#[test]
fn the_short_list_merges_with_a_fresh_part() {
    let mut list = ShortList::from_bytes(&bytes("probe.shortlist")).unwrap();
    assert_eq!(list.to_bytes(), bytes("probe.shortlist"));
    let probe = Template::from_bytes(&bytes("probe.template")).unwrap();
    let mut part = Gallery::new();
    part.add(50, &fresh(Engine::embedded(), 5)).unwrap();
    list.merge(&part.search_part(&probe, &SearchOptions::default()).unwrap())
        .unwrap();
    let mut found = Vec::from_iter(list.hits().iter().map(|hit| hit.id));
    found.sort_unstable();
    assert_eq!((list.searched(), found), (7, vec![5, 50]));
}

#[test]
fn a_users_models_make_an_engine_that_knows_their_templates() {
    let engine = Engine::open(path("models")).unwrap();
    let stored = Template::from_bytes(&bytes("own-texture.template")).unwrap();
    let [mate, stranger] = [5, 6].map(|finger| fresh(&engine, finger));
    for (stored, basis) in [
        (stored.without_texture(), Basis::Minutiae),
        (stored, Basis::Texture),
    ] {
        let comparison = engine.compare(&stored, &mate);
        assert!(
            comparison.basis == basis && comparison.is_match(1e-4),
            "{comparison:?}"
        );
        assert!(!engine.compare(&stored, &stranger).is_match(1e-4));
    }
}

#[test]
fn a_model_keeps_its_id_in_the_new_file() {
    macro_rules! check {
        ($kind:ty, $name:literal) => {
            let old = model($name);
            let id = u32::from_le_bytes(*old.last_chunk().unwrap());
            let new = <$kind>::from_bytes(&old).unwrap().to_bytes();
            assert_eq!((old[8], new[8]), (1, 2), "the versions");
            assert_eq!(<$kind>::from_bytes(&new).unwrap().id(), id, $name);
        };
    }
    check!(ConvVerifier, "verifier");
    check!(TextureModel, "texture");
    check!(GeometryModel, "geometry");
    check!(ScoreModel, "geometry_scores");
    check!(ScoreModel, "texture_scores");
}

#[test]
fn verifiers_tell_minutiae_from_plain_ridges_also_after_they_are_stored_again() {
    let print = Finger::new(5).print(2);
    let ridges = Ridges::new(&print.image);
    // Midway between two minutiae there is seldom a third.
    let between = |two: &[Minutia]| Minutia {
        x: two[0].x.midpoint(two[1].x),
        y: two[0].y.midpoint(two[1].y),
        ..two[0]
    };
    let decoys = Vec::from_iter(print.minutiae.windows(2).map(between));
    for (name, again) in [
        (
            "verifier",
            ConvVerifier::from_bytes(&model("verifier"))
                .unwrap()
                .to_bytes(),
        ),
        (
            "wedge",
            WedgeVerifier::from_bytes(&model("wedge"))
                .unwrap()
                .to_bytes(),
        ),
        (
            "gabor",
            GaborVerifier::from_bytes(&model("gabor"))
                .unwrap()
                .to_bytes(),
        ),
        (
            "fused",
            FusedVerifier::from_bytes(&model("fused"))
                .unwrap()
                .to_bytes(),
        ),
    ] {
        let [old, new] = [model(name), again].map(|bytes| verifier_from_bytes(&bytes).unwrap());
        let mean = |candidates: &[Minutia]| {
            let assessed = old.assess(&ridges, candidates).unwrap();
            assert_eq!(assessed, new.assess(&ridges, candidates).unwrap());
            assessed.iter().map(|m| m.quality).sum::<f32>() / candidates.len() as f32
        };
        let (genuine, false_) = (mean(&print.minutiae), mean(&decoys));
        assert!(genuine > 0.7 && false_ < 0.3, "{name}: {genuine}, {false_}");
    }
}

#[test]
fn classifiers_part_the_classes_that_they_learnt() {
    let features = array![[0.5, 0.5], [3.5, 3.5]];
    for logits in [
        Bayes::from_bytes(&model("bayes"))
            .unwrap()
            .log_odds(features.view()),
        Fisher::from_bytes(&model("fisher"))
            .unwrap()
            .project(features.view()),
        Mlp::from_bytes(&model("mlp"))
            .unwrap()
            .log_odds(features.view()),
    ] {
        let logits = logits.unwrap();
        assert!(logits[0] < -1.0 && logits[1] > 1.0, "{logits:?}");
    }
}
