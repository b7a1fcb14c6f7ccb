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

/// BOZORTH3's usual thresholds.
const THRESHOLDS: [f32; 3] = [25.0, 30.0, 40.0];

/// What a pipeline gives on the six sets. Rates are their mean, in percent.
#[derive(Debug, Default)]
struct Figures {
    eer: f64,
    fnmr: f64,
    /// At each of [`THRESHOLDS`].
    strangers_accepted: [u64; 3],
    owners_refused: [f64; 3],
}

fn figures(name: NamedPipeline) -> Figures {
    let (pipeline, mut all) = (name.build(), Figures::default());
    let share = 100.0 / SETS.len() as f64;
    for set in SETS {
        let scores = system(&pipeline).scores(&prints(set), Protocol::AllPairs);
        let rates = scores.unwrap().rates().unwrap();
        let (eer, fnmr) = (rates.eer(), rates.fnmr_at(1e-3));
        println!("{name}, {set}: {:.2} / {:.1}", 100.0 * eer, 100.0 * fnmr);
        all.eer += share * eer;
        all.fnmr += share * fnmr;
        for (index, threshold) in THRESHOLDS.into_iter().enumerate() {
            let point = rates.at_threshold(threshold);
            all.strangers_accepted[index] += (point.fmr * rates.impostor() as f64).round() as u64;
            all.owners_refused[index] += share * point.fnmr;
        }
    }
    println!("{name}: {all:.2?}");
    all
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_twist_and_the_verifier_cut_errors_and_keep_the_thresholds_of_nbis() {
    let nbis = figures(NamedPipeline::Nbis);
    let [twist, verified, both] = [
        NamedPipeline::NbisTwist,
        NamedPipeline::NbisVerified,
        NamedPipeline::NbisVerifiedTwist,
    ]
    .map(figures);
    assert!(twist.fnmr <= 0.75 * nbis.fnmr);
    // The EER, the FNMR, the strangers accepted, and the owners refused at the highest threshold.
    for (found, eer, fnmr, strangers, owners) in [
        (twist, 5.1, 13.3, [52, 15, 2], 21.0),
        (verified, 3.0, 6.0, [2, 1, 0], 18.0),
        (both, 1.95, 3.6, [2, 1, 0], 10.5),
    ] {
        assert!(found.eer <= eer && found.fnmr <= fnmr, "{found:?}");
        assert!(found.owners_refused[2] <= owners, "{found:?}");
        for (index, most) in strangers.into_iter().enumerate() {
            let promised = nbis.strangers_accepted[index] * 13 / 10 + 2;
            let accepted = found.strangers_accepted[index];
            assert!(accepted <= most.min(promised), "{found:?}");
        }
    }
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
