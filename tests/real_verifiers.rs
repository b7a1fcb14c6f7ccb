//! The error rates of the verifiers on real prints. `--nocapture` shows them.
#![cfg(feature = "image-files")]

mod data;

use minutia::evaluate::ErrorRates;
use minutia::features::{Selection, discriminability};
use minutia::image::Ridges;
use minutia::learn::{Fisher, LabelledFeatures};
use minutia::verify::*;
use minutia::{Kind, Minutia};
use ndarray::{Array2, Axis};

/// The labelled prints of `part`, with their candidates' kinds forgotten as in an xyt file.
fn prints(part: &str, source: &str) -> Vec<LabelledPrint> {
    let sets = data::sets(&data::root().unwrap(), part, source).unwrap();
    let mut prints: Vec<_> = sets.into_iter().flat_map(|set| set.prints).collect();
    for candidate in prints.iter_mut().flat_map(|print| &mut print.candidates) {
        candidate.kind = Kind::Unknown;
    }
    prints
}

/// The same prints, with each genuine candidate moved onto its reference minutia.
fn centred(prints: &[LabelledPrint]) -> Vec<LabelledPrint> {
    let mut prints = prints.to_vec();
    for print in &mut prints {
        for candidate in &mut print.candidates {
            let confirms = |m: &&Minutia| label(candidate, &[**m], print.image.dpi()) == Some(true);
            let nearest = print.reference.iter().filter(confirms).min_by(|a, b| {
                a.distance_to(candidate)
                    .total_cmp(&b.distance_to(candidate))
            });
            if let Some(truth) = nearest {
                (candidate.x, candidate.y, candidate.direction) =
                    (truth.x, truth.y, truth.direction);
            }
        }
    }
    prints
}

/// In percent, over all labelled candidates pooled.
fn eer(prints: &[LabelledPrint], scores: impl Fn(&LabelledPrint) -> Vec<f32>) -> f64 {
    let scored = prints
        .iter()
        .flat_map(|print| scores(print).into_iter().zip(print.labels()));
    100.0
        * ErrorRates::new(scored.filter_map(|(score, label)| Some((score, label?))))
            .unwrap()
            .eer()
}

fn verifier_eer(verifier: &dyn Verifier, prints: &[LabelledPrint]) -> f64 {
    eer(prints, |print| {
        verifier
            .probabilities(&print.image, &print.candidates)
            .unwrap()
    })
}

fn samples(
    prints: &[LabelledPrint],
    features: impl Fn(&LabelledPrint) -> Array2<f32>,
) -> LabelledFeatures {
    let (mut values, mut labels) = (Vec::new(), Vec::new());
    for print in prints {
        for (row, label) in features(print).axis_iter(Axis(0)).zip(print.labels()) {
            if let Some(label) = label {
                values.extend(row);
                labels.push(label);
            }
        }
    }
    let shape = (labels.len(), values.len() / labels.len());
    LabelledFeatures::new(Array2::from_shape_vec(shape, values).unwrap(), labels).unwrap()
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_embedded_models_meet_their_targets() {
    let (mindtct, fingerjet) = (prints("test", "mindtct"), prints("test", "fingerjetfx"));
    let columns = [&mindtct, &centred(&mindtct), &fingerjet];
    let own = eer(&mindtct, |print| {
        print.candidates.iter().map(|m| m.quality).collect()
    });
    println!("EER %: MINDTCT's candidates, centred, FingerJetFX's\nMINDTCT's reliability {own:.1}");
    let verifiers: [(&str, &dyn Verifier, f64); 3] = [
        ("wedge", WedgeVerifier::embedded(), 12.0),
        ("gabor", GaborVerifier::embedded(), 8.5),
        ("fused", FusedVerifier::embedded(), 6.7),
    ];
    for (name, verifier, target) in verifiers {
        let rates = columns.map(|prints| verifier_eer(verifier, prints));
        println!("{name} {rates:.1?}");
        assert!(rates[0] <= target, "{name}: {}", rates[0]);
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn each_departure_from_the_published_gabor_method_helps() {
    let (training, mindtct) = (prints("train", "mindtct"), prints("test", "mindtct"));
    let columns = [&mindtct, &centred(&mindtct)];
    let published = GaborTraining::published;
    let steps = [
        ("best 12 coefficients", published()),
        (
            "all 272 coefficients",
            GaborTraining {
                selection: Selection::Best(272),
                ..published()
            },
        ),
        (
            "relative phases, D > 0.5",
            GaborTraining {
                features: GaborFeatures::RelativePhases,
                selection: Selection::Above(0.5),
                ..published()
            },
        ),
    ];
    let rates = steps.map(|(name, options)| {
        let verifier = GaborVerifier::train(&training, &options).unwrap();
        let rates = columns.map(|prints| verifier_eer(&verifier, prints));
        println!(
            "{name} ({} features) {rates:.1?}",
            verifier.selected().len()
        );
        rates[0]
    });
    assert!(rates[2] < rates[0].min(rates[1]));
    assert!(verifier_eer(GaborVerifier::embedded(), &mindtct) < rates[2]);

    let coefficients = samples(&training, |print| {
        GaborVerifier::features(
            &Ridges::new(&print.image),
            &print.candidates,
            GaborFeatures::Coefficients,
        )
        .unwrap()
    });
    let best = coefficients
        .spreads()
        .into_iter()
        .map(discriminability)
        .fold(0.0, f32::max);
    println!("the best coefficient's D {best:.2}");
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_wedge_energies_are_not_linearly_separable() {
    let energies = |print: &LabelledPrint| {
        WedgeVerifier::features(&Ridges::new(&print.image), &print.candidates).unwrap()
    };
    let (training, test) = (prints("train", "mindtct"), prints("test", "mindtct"));
    let fisher = Fisher::train(&samples(&training, energies)).unwrap();
    let rates = [&training, &test].map(|prints| {
        eer(prints, |print| {
            fisher.project(energies(print).view()).unwrap()
        })
    });
    println!(
        "Fisher: J {:.2}, EER on train and test {rates:.1?}",
        fisher.criterion()
    );
    assert!(rates[0] > 10.0 && rates[1] > verifier_eer(WedgeVerifier::embedded(), &test));
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_default_verifier_serves_an_extractor_that_it_never_saw_too() {
    for (source, target) in [("mindtct", 2.85), ("fingerjetfx", 4.35)] {
        let eer = verifier_eer(ConvVerifier::embedded(), &prints("test", source));
        println!("default verifier on {source}: EER {eer:.2}%");
        assert!(eer <= target);
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_prints_own_candidates_fit_and_another_fingers_seldom_do() {
    for source in ["mindtct", "fingerjetfx"] {
        let (prints, verifier) = (prints("test", source), ConvVerifier::embedded());
        let (mut tried, mut refused) = (0, 0);
        for (print, other) in prints.iter().zip(prints.iter().cycle().skip(8)) {
            let kept = verifier.verify(&print.image, &print.candidates).unwrap();
            assert!(
                kept.len() >= 10 || print.candidates.len() < 15,
                "{}",
                print.finger
            );
            // Only those inside the image, since one outside gives the list away at once.
            let ridges = Ridges::new(&print.image);
            let mut foreign = other.candidates.clone();
            foreign.retain(|candidate| ridges.check_candidates(&[*candidate]).is_ok());
            let result = verifier.verify(&print.image, &foreign);
            tried += 1;
            refused += usize::from(matches!(result, Err(minutia::Error::CandidatesDoNotFit(_))));
        }
        println!("{source}: {refused} of {tried} foreign lists refused");
        assert!(refused * 100 >= tried * 94);
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn verification_helps_bozorth3_on_every_set() {
    const UNVERIFIED_EERS: [f64; 6] = [4.19, 2.64, 5.55, 11.44, 4.64, 8.96];
    let sets = data::sets(&data::root().unwrap(), "test", "mindtct").unwrap();
    let (mut eer, mut fnmr) = (0.0, 0.0);
    for (set, unverified) in sets.iter().zip(UNVERIFIED_EERS) {
        let verify = |p: &LabelledPrint| {
            ConvVerifier::embedded()
                .verify(&p.image, &p.candidates)
                .unwrap()
        };
        let (prints, lists) = (&set.prints, Vec::from_iter(set.prints.iter().map(verify)));
        let pairs = (0..lists.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let trial = |(a, b): (usize, usize)| {
            (
                minutia_nbis::bozorth3(&lists[a], &lists[b]).unwrap(),
                prints[a].finger == prints[b].finger,
            )
        };
        let rates = ErrorRates::new(pairs.map(trial)).unwrap();
        assert!(100.0 * rates.eer() < unverified, "{}", set.name);
        eer += 100.0 * rates.eer() / 6.0;
        fnmr += 100.0 * rates.fnmr_at(1e-3) / 6.0;
    }
    println!("verified, from NIST's own MINDTCT: {eer:.2} / {fnmr:.2}");
    assert!(eer <= 3.1 && fnmr <= 6.2);
}
