//! The wedge, Gabor and fused verifiers on generated prints.

use minutia::evaluate::ErrorRates;
use minutia::features::Selection;
use minutia::image::Ridges;
use minutia::learn::MlpOptions;
use minutia::synthetic::Finger;
use minutia::verify::*;
use minutia::{Angle, Error, Image, Kind, Minutia};

fn embedded() -> [&'static dyn Verifier; 3] {
    [
        WedgeVerifier::embedded(),
        GaborVerifier::embedded(),
        FusedVerifier::embedded(),
    ]
}

/// A print whose candidates are its minutiae, and then as many points on the ridges beside them.
fn labelled(seed: u64) -> LabelledPrint {
    let print = Finger::new(seed).print(0);
    let (width, height) = (print.image.width() as f32, print.image.height() as f32);
    let beside = print.minutiae.iter().map(|m| {
        let (dx, dy) = m.direction.turn(0.0, 22.0);
        Minutia::new(
            (m.x + dx).clamp(0.0, width),
            (m.y + dy).clamp(0.0, height),
            m.direction,
        )
    });
    LabelledPrint {
        candidates: print.minutiae.iter().copied().chain(beside).collect(),
        finger: seed.to_string(),
        image: print.image,
        reference: print.minutiae,
    }
}

fn eer(verifier: &dyn Verifier, prints: &[LabelledPrint]) -> f64 {
    let scores = prints.iter().flat_map(|print| {
        let probabilities = verifier
            .probabilities(&print.image, &print.candidates)
            .unwrap();
        probabilities
            .into_iter()
            .zip(print.labels())
            .filter_map(|(p, label)| Some((p, label?)))
    });
    ErrorRates::new(scores).unwrap().eer()
}

#[test]
fn the_embedded_models_tell_minutiae_from_plain_ridges() {
    let prints = [1, 2, 3].map(labelled);
    let rates = embedded().map(|verifier| eer(verifier, &prints));
    assert!(
        rates[0] < 0.15 && rates[1] < 0.06 && rates[2] < 0.06,
        "{rates:?}"
    );
}

#[test]
fn a_probability_depends_on_neither_kind_polarity_nor_the_other_candidates() {
    let print = labelled(4);
    let many = print.candidates.repeat(3);
    let unknown: Vec<_> = many
        .iter()
        .map(|&m| Minutia {
            kind: Kind::Unknown,
            ..m
        })
        .collect();
    for verifier in embedded() {
        let usual = verifier
            .probabilities(&print.image, &print.candidates)
            .unwrap();
        let others = verifier
            .probabilities(&print.image.inverted(), &unknown)
            .unwrap();
        assert_eq!(others.len(), many.len());
        assert!(
            usual
                .iter()
                .cycle()
                .zip(others)
                .all(|(a, b)| (a - b).abs() < 0.02)
        );
    }
}

#[test]
fn flat_ground_gets_no_probability() {
    for (width, height) in [(1, 1), (3, 200), (100, 100)] {
        let flat = vec![180; width * height];
        let ramp = (0..width * height)
            .map(|index| (index / width / 2) as u8)
            .collect();
        for pixels in [flat, ramp] {
            let image = Image::new(pixels, width, height, 500.0).unwrap();
            let middle = Minutia::new(width as f32 / 2.0, height as f32 / 2.0, Angle::ZERO);
            for verifier in embedded() {
                assert_eq!(verifier.probabilities(&image, &[middle]).unwrap(), [0.0]);
            }
        }
    }
}

#[test]
fn bad_candidates_are_named_and_none_give_nothing() {
    let ridges = Ridges::new(&Image::new(vec![0; 2500], 50, 50, 500.0).unwrap());
    for verifier in embedded() {
        assert!(verifier.assess(&ridges, &[]).unwrap().is_empty());
        for (x, degrees) in [(f32::NAN, 0.0), (70.0, 0.0), (5.0, f32::NAN)] {
            let mut candidates = vec![Minutia::new(5.0, 5.0, Angle::ZERO); 100];
            candidates[90] = Minutia::new(x, 5.0, Angle::from_degrees(degrees));
            let result = verifier.assess(&ridges, &candidates);
            assert!(matches!(
                result,
                Err(Error::InvalidMinutia { index: 90, .. })
            ));
        }
    }
}

#[test]
fn training_is_repeatable_and_its_models_work_after_loading() {
    let (prints, unseen) = (
        [10, 11, 12, 13, 14, 15].map(labelled),
        [20, 21].map(labelled),
    );
    let network = MlpOptions {
        epochs: 40,
        ..MlpOptions::default()
    };
    let wedge = || {
        WedgeVerifier::train(
            &prints,
            &WedgeTraining {
                network: network.clone(),
                threshold: 0.25,
            },
        )
        .unwrap()
    };
    let loaded = WedgeVerifier::from_bytes(&wedge().to_bytes()).unwrap();
    assert!(loaded == wedge() && loaded.threshold() == 0.25 && eer(&loaded, &unseen) < 0.2);

    let fused = FusedVerifier::train(
        &prints,
        &FusedTraining {
            network,
            ..FusedTraining::default()
        },
    )
    .unwrap();
    assert!(
        eer(
            &FusedVerifier::from_bytes(&fused.to_bytes()).unwrap(),
            &unseen
        ) < 0.1
    );

    for options in [GaborTraining::default(), GaborTraining::published()] {
        let gabor = || GaborVerifier::train(&prints, &options).unwrap();
        let loaded = GaborVerifier::from_bytes(&gabor().to_bytes()).unwrap();
        assert!(loaded == gabor() && eer(&loaded, &unseen) < 0.15);
    }
}

#[test]
fn training_without_both_classes_or_any_feature_is_refused() {
    let mut print = labelled(5);
    let strict = GaborTraining {
        selection: Selection::Above(100.0),
        ..GaborTraining::default()
    };
    let mut errors = vec![GaborVerifier::train(std::slice::from_ref(&print), &strict).err()];
    print.candidates.clone_from(&print.reference);
    for prints in [&[print][..], &[]] {
        errors.push(WedgeVerifier::train(prints, &WedgeTraining::default()).err());
        errors.push(GaborVerifier::train(prints, &GaborTraining::default()).err());
        errors.push(FusedVerifier::train(prints, &FusedTraining::default()).err());
    }
    assert!(
        errors
            .iter()
            .all(|error| matches!(error, Some(Error::InsufficientData(_)))),
        "{errors:?}"
    );
}

#[test]
fn a_damaged_or_foreign_model_is_refused() {
    let models = [
        WedgeVerifier::embedded().to_bytes(),
        GaborVerifier::embedded().to_bytes(),
        FusedVerifier::embedded().to_bytes(),
    ];
    type Loader = fn(&[u8]) -> Option<Error>;
    let loaders: [Loader; 3] = [
        |bytes| WedgeVerifier::from_bytes(bytes).err(),
        |bytes| GaborVerifier::from_bytes(bytes).err(),
        |bytes| FusedVerifier::from_bytes(bytes).err(),
    ];
    for (index, load) in loaders.into_iter().enumerate() {
        let (model, mut flipped) = (&models[index], models[index].clone());
        flipped[model.len() / 2] ^= 1;
        assert!(load(model).is_none());
        for bytes in [
            &flipped[..],
            &model[..model.len() - 1],
            &[],
            &models[(index + 1) % 3],
        ] {
            assert!(matches!(load(bytes), Some(Error::Malformed { .. })));
        }
    }
}
