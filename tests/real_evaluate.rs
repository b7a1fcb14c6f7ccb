//! Error rates and the rotation test on real prints, against what NIST's own programs give.
#![cfg(feature = "image-files")]

mod data;

use minutia::evaluate::{Bootstrap, NamedPrint, Protocol, Rist, System, Verdict};
use minutia::files::OpenOptions;
use minutia::pipeline::Pipeline;
use minutia_nbis::NamedPipeline;

const SETS: [&str; 6] = [
    "fvc2002-db1b",
    "fvc2002-db2b",
    "fvc2002-db4b",
    "fvc2004-db1b",
    "fvc2004-db3b",
    "ink-test",
];

fn prints(set: &str) -> Vec<NamedPrint> {
    let folder = data::root().unwrap().join("test").join(set);
    let images = OpenOptions::default().images(folder).unwrap().value;
    Vec::from_iter(
        images
            .into_iter()
            .map(|(file, image)| NamedPrint::new(file.name, image)),
    )
}

fn system(pipeline: &Pipeline) -> System<'_, Pipeline, Pipeline> {
    System::new(pipeline, pipeline).with_threads(0).unwrap()
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn nbis_has_its_known_error_rates() {
    let scores = system(&NamedPipeline::Nbis.build())
        .scores(&prints(SETS[0]), Protocol::AllPairs)
        .unwrap();
    let summary = scores.summary(&Bootstrap::default()).unwrap();
    assert_eq!((summary.genuine, summary.impostor), (280, 2880));
    assert!((summary.eer.value - 0.0419).abs() < 0.003, "{summary}");
    assert!(
        (summary.fmr1000.unwrap().value - 0.1107).abs() < 0.01,
        "{summary}"
    );
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn nbis_is_not_invariant_and_its_extractor_is_the_cause() {
    let nbis = NamedPipeline::Nbis.build();
    let control = |image: &minutia::Image, minutiae| nbis.features_of(image, minutiae);
    let rist = system(&nbis)
        .rist(&prints(SETS[0]), Some(&control))
        .unwrap();
    assert!(rist.rejects(), "{rist}");
    for (turn, (mean, p)) in rist
        .turns
        .iter()
        .zip([(88.0, 4e-9f64), (89.5, 1e-7), (91.8, 2e-3)])
    {
        let scores = turn.scores;
        assert!(
            (scores.upright - 95.5).abs() < 0.2 && (scores.turned - mean).abs() < 0.2,
            "{rist}"
        );
        assert!((scores.each.p.log10() - p.log10()).abs() < 0.5, "{rist}");
        assert_eq!(
            turn.control.unwrap().verdict(),
            Verdict::NotRejected,
            "{rist}"
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_builtin_pipeline_is_invariant_on_every_set() {
    let builtin = Pipeline::default();
    let mut results = SETS.map(|set| system(&builtin).rist(&prints(set), None).unwrap());
    Rist::correct_together(&mut results);
    for (set, rist) in SETS.iter().zip(results) {
        let is_steady = rist
            .turns
            .iter()
            .all(|turn| turn.scores.percent_change().value.abs() < 0.5);
        assert!(is_steady && !rist.rejects(), "{set}\n{rist}");
    }
}
