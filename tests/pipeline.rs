//! A pipeline gives what its stages give when they are called by hand.

use std::sync::Arc;

use minutia::extract::{Extractor, Verified};
use minutia::matching::Matcher;
use minutia::pipeline::{Pipeline, PipelineBuilder, Verification};
use minutia::synthetic::{Finger, Impression};
use minutia::twist::{Combine, Outcome, TwistOptions, Twister};
use minutia::verify::{ConvVerifier, Verifier, WedgeVerifier};
use minutia::{Error, Image, Minutia, Template};
use minutia_nbis::{NamedPipeline, bozorth3, mindtct};

fn mates() -> [Image; 2] {
    [1, 2].map(|impression| Finger::new(1).print(impression).image)
}

fn score(pipeline: &Pipeline) -> f32 {
    let [a, b] = mates().map(|image| pipeline.extract(&image).unwrap());
    let score = pipeline.similarity(&a, &b).unwrap().score;
    assert_eq!(score, pipeline.compare(&a, &b).unwrap().score);
    score
}

fn nbis() -> PipelineBuilder {
    Pipeline::builder().extractor(mindtct).matcher(bozorth3)
}

#[test]
fn the_builtin_stages_score_as_templates_do() {
    let [a, b] = mates().map(|image| Template::from_image(&image).unwrap());
    assert_eq!(score(&Pipeline::default()), a.compare(&b).unwrap().score);

    let [a, b] =
        mates().map(|image| Template::from_minutiae(&mindtct(&image).unwrap(), 500.0).unwrap());
    let minutiae_only = Pipeline::builder().extractor(mindtct).minutiae_only();
    assert_eq!(
        score(&minutiae_only.build().unwrap()),
        a.compare(&b).unwrap().score
    );
}

#[test]
fn an_extractor_s_minutiae_are_verified_as_chosen() {
    let [image, _] = mates();
    let found = |stages: PipelineBuilder| -> Vec<Minutia> {
        stages
            .build()
            .unwrap()
            .extract(&image)
            .unwrap()
            .as_ref()
            .to_vec()
    };
    assert_eq!(found(nbis()), mindtct(&image).unwrap());

    let mut by_hand = Verified::new(mindtct, ConvVerifier::embedded());
    let corrected = nbis().verification(Verification::DropAndCorrect);
    assert_eq!(found(corrected), by_hand.extract(&image).unwrap());
    by_hand.options.correct = false;
    let dropped = nbis().verification(Verification::Drop);
    assert_eq!(found(dropped.clone()), by_hand.extract(&image).unwrap());

    by_hand.verifier = WedgeVerifier::embedded();
    let wedge = Arc::new(WedgeVerifier::embedded().clone());
    assert_eq!(
        found(dropped.verifier(wedge.clone())),
        by_hand.extract(&image).unwrap()
    );
    assert!(nbis().verifier(wedge).build().is_err());
}

#[test]
fn the_twist_is_a_twister_s_and_needs_an_image() {
    let always = TwistOptions {
        high: f32::MAX,
        ..TwistOptions::default()
    };
    let twister = Twister::new(mindtct, bozorth3)
        .with_options(always)
        .unwrap();
    let [a, b] = mates().map(|image| twister.subject(image).unwrap());
    let by_hand = twister.compare(&a, &b).unwrap();
    assert_eq!(by_hand.outcome, Outcome::Twisted);

    let pipeline = nbis().twist(always).build().unwrap();
    let [a, b] = mates().map(|image| pipeline.extract(&image).unwrap());
    assert_eq!(pipeline.compare(&a, &b).unwrap().reports, [by_hand]);

    let [a, b] = [a, b].map(|found| {
        pipeline
            .features_without_image(found.as_ref().into(), 500.0)
            .unwrap()
    });
    let report = pipeline.compare(&a, &b).unwrap().reports[0];
    assert_eq!(
        (report.score, report.outcome),
        (by_hand.first, Outcome::NoImage)
    );
}

/// Rings around one ridge ending, on which MINDTCT's port panics.
fn fatal_to_mindtct() -> Image {
    let (width, height) = (62, 82);
    let grey = |index: usize| {
        let (x, y) = ((index % width) as f64 - 17.0, (index / width) as f64 - 74.0);
        let phase = x.hypot(y) * std::f64::consts::TAU / 10.0 + y.atan2(x);
        if phase.sin() > 0.0 { 255 } else { 0 }
    };
    let pixels = Vec::from_iter((0..width * height).map(grey));
    Image::new(pixels, width, height, 500.0).unwrap()
}

#[test]
fn a_panic_of_mindtct_is_one_failed_extraction_and_the_twist_goes_on() {
    let failed = mindtct(&fatal_to_mindtct());
    assert!(matches!(failed, Err(Error::ExtractionFailed(_))));

    let always = TwistOptions {
        high: f32::MAX,
        ..TwistOptions::default()
    };
    let panics_when_turned = |_: &Image| mindtct(&fatal_to_mindtct());
    let stages = nbis().extractor(panics_when_turned).twist(always);
    let pipeline = stages.build().unwrap();
    let found = |image| pipeline.features_of(&image, mindtct(&image).unwrap());
    let [a, b] = mates().map(|image| found(image).unwrap());
    let report = pipeline.compare(&a, &b).unwrap().reports[0];
    assert_eq!(report.outcome, Outcome::NothingExtracted);
    assert!(report.score == report.first && report.score > 40.0);
}

#[test]
fn the_twist_and_the_verifier_accept_about_as_few_strangers_as_nbis() {
    let images = Vec::from_iter((0..30).map(|finger| Finger::new(finger).print(1).image));
    let scores = |name: NamedPipeline| {
        let pipeline = name.build();
        let prints = Vec::from_iter(images.iter().map(|image| pipeline.extract(image).unwrap()));
        let pairs = (0..prints.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let score = |(a, b): (usize, usize)| pipeline.similarity(&prints[a], &prints[b]);
        Vec::from_iter(pairs.map(|pair| score(pair).unwrap().score))
    };
    let mut plain = scores(NamedPipeline::Nbis);
    plain.sort_by(|a, b| b.total_cmp(a));
    // So few strangers reach no usual threshold, so take the one that a twentieth of them reach.
    let threshold = plain[plain.len() / 20];
    let accepted = |scores: &[f32]| scores.iter().filter(|&&score| score >= threshold).count();
    for name in [NamedPipeline::NbisTwist, NamedPipeline::NbisVerified] {
        let (before, after) = (accepted(&plain), accepted(&scores(name)));
        assert!(
            after <= before * 13 / 10 + 2,
            "{name}: {after} for {before}"
        );
    }
}

#[test]
fn the_twist_of_corrected_lists_alone_also_undoes_a_bend() {
    let bent = |seed| {
        let impression = Impression {
            distortion: 20.0,
            ..Impression::random(seed)
        };
        Finger::new(1).press(&impression).unwrap().image
    };
    let always = TwistOptions {
        high: f32::MAX,
        combine: Combine::Last,
        ..TwistOptions::default()
    };
    let gain = |verifier: Arc<dyn Verifier>| {
        let by_hand = Twister::new(Verified::new(mindtct, &*verifier), bozorth3)
            .with_options(always)
            .unwrap();
        let [a, b] = [1, 2].map(|seed| by_hand.subject(bent(seed)).unwrap());
        let merged = by_hand.compare(&a, &b).unwrap().score;
        let stages = nbis()
            .verification(Verification::DropAndCorrect)
            .verifier(verifier.clone());
        let pipeline = stages.twist(always).build().unwrap();
        let [a, b] = [1, 2].map(|seed| pipeline.extract(&bent(seed)).unwrap());
        pipeline.compare(&a, &b).unwrap().score / merged
    };
    assert!(gain(Arc::new(ConvVerifier::embedded().clone())) > 1.1);
    assert_eq!(gain(Arc::new(WedgeVerifier::embedded().clone())), 1.0);
}

#[test]
fn crowds_are_thinned_for_the_caller_s_matcher_alone() {
    let [image, _] = mates();
    let count = |stages: PipelineBuilder| {
        let verified = stages.verification(Verification::DropAndCorrect);
        let features = verified.build().unwrap().extract(&image).unwrap();
        features.as_ref().len()
    };
    let (thinned, whole) = (count(nbis()), count(Pipeline::builder().extractor(mindtct)));
    assert!((32..whole).contains(&thinned), "{thinned} of {whole}");
}

#[test]
fn fused_pipelines_combine_their_scores_once() {
    let parts = [nbis().build().unwrap(), Pipeline::default()];
    let fused = Pipeline::fuse(&parts, Combine::Mean).unwrap();
    assert_eq!(score(&fused), (score(&parts[0]) + score(&parts[1])) / 2.0);
    assert!(Pipeline::fuse([&fused], Combine::Max).is_err());
    assert!(Pipeline::fuse([], Combine::Max).is_err());
}

#[test]
fn only_the_pipeline_that_made_features_or_its_clone_compares_them() {
    let (pipeline, other) = (Pipeline::default(), nbis().build().unwrap());
    let [a, b] = mates().map(|image| pipeline.extract(&image).unwrap());
    assert!(pipeline.clone().compare(&a, &b).is_ok());
    assert!(other.compare(&a, &b).is_err() && other.similarity(&a, &b).is_err());
}
