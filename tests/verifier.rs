//! The default verifier on generated prints.

use minutia::image::Ridges;
use minutia::learn::Schedule;
use minutia::synthetic::{Finger, Print};
use minutia::verify::{
    ConvVerifier, LabelledPrint, Verifier, VerifyOptions, WedgeVerifier, label, verifier_from_bytes,
};
use minutia::{Angle, Error, Image, Minutia};

fn verifier() -> &'static ConvVerifier {
    ConvVerifier::embedded()
}

fn displaced(minutia: &Minutia, along: f32, across: f32, degrees: f32) -> Minutia {
    let (dx, dy) = minutia.direction.turn(along, across);
    Minutia::new(
        minutia.x + dx,
        minutia.y + dy,
        minutia.direction + Angle::from_degrees(degrees),
    )
}

/// Places on plain ridges, well away from any minutia.
fn false_candidates(print: &Print) -> Vec<Minutia> {
    let inside = |m: &Minutia| (40.0..280.0).contains(&m.x) && (40.0..360.0).contains(&m.y);
    let is_far = |m: &Minutia| print.minutiae.iter().all(|real| real.distance_to(m) > 18.0);
    print
        .minutiae
        .iter()
        .map(|m| displaced(m, 25.0, 9.0, 0.0))
        .filter(inside)
        .filter(is_far)
        .collect()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.into_iter().collect();
    assert!(!values.is_empty());
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn true_minutiae_score_high_and_plain_ridges_low() {
    let print = Finger::new(1).print(0);
    assert!(
        mean(
            verifier()
                .probabilities(&print.image, &print.minutiae)
                .unwrap()
        ) > 0.8
    );
    assert!(
        mean(
            verifier()
                .probabilities(&print.image, &false_candidates(&print))
                .unwrap()
        ) < 0.05
    );
}

#[test]
fn displaced_candidates_move_back_and_twins_merge() {
    let print = Finger::new(2).print(0);
    let ridges = Ridges::new(&print.image);
    let settled = verifier().verify(&print.image, &print.minutiae).unwrap();
    let off: Vec<_> = settled
        .iter()
        .map(|m| displaced(m, 3.0, -4.0, 12.0))
        .collect();
    let corrected = verifier().assess(&ridges, &off).unwrap();
    let pairs = || corrected.iter().zip(&settled);
    assert!(mean(pairs().map(|(a, b)| a.distance_to(b))) < 1.5);
    assert!(mean(pairs().map(|(a, b)| a.direction.degrees_to(b.direction))) < 3.0);
    let merged = verifier()
        .verify(&print.image, &[&settled[..], &off].concat())
        .unwrap();
    assert!(
        merged.len().abs_diff(settled.len()) <= 2,
        "{} for {}",
        merged.len(),
        settled.len()
    );
}

#[test]
fn a_poor_list_keeps_ten_and_a_blank_image_none() {
    let print = Finger::new(3).print(0);
    let candidates = [&print.minutiae[..4], &false_candidates(&print)].concat();
    let ridges = Ridges::new(&print.image);
    let kept = |options| {
        verifier()
            .verify_with(&ridges, &candidates, &options)
            .unwrap()
            .len()
    };
    let usual = VerifyOptions {
        check_fit: false,
        ..VerifyOptions::default()
    };
    assert!((10..candidates.len()).contains(&kept(usual)));
    // Correction would move some of the false ones onto true minutiae nearby.
    let strict = VerifyOptions {
        threshold: Some(0.5),
        correct: false,
        ..usual
    };
    assert_eq!(kept(strict), 10);
    assert_eq!(
        kept(VerifyOptions {
            keep_at_least: 0,
            ..strict
        }),
        4
    );
    for grey in [0, 128, 255] {
        let blank = Image::new(vec![grey; 320 * 400], 320, 400, 500.0).unwrap();
        assert_eq!(verifier().verify(&blank, &candidates).unwrap(), []);
    }
}

#[test]
fn another_prints_candidates_do_not_fit() {
    let (print, other) = (Finger::new(4).print(0), Finger::new(5).print(0));
    for verifier in [verifier() as &dyn Verifier, WedgeVerifier::embedded()] {
        let result = verifier.verify(&print.image, &other.minutiae);
        assert!(
            matches!(result, Err(Error::CandidatesDoNotFit(_))),
            "{result:?}"
        );
    }
}

#[test]
fn bad_candidates_are_named_and_none_give_none() {
    let print = Finger::new(6).print(0);
    assert_eq!(verifier().verify(&print.image, &[]).unwrap(), []);
    for x in [f32::NAN, f32::INFINITY, -5.0, 400.0] {
        let result = verifier().verify(
            &print.image,
            &[print.minutiae[0], Minutia::new(x, 9.0, Angle::ZERO)],
        );
        assert!(
            matches!(result, Err(Error::InvalidMinutia { index: 1, .. })),
            "{x}"
        );
    }
}

fn labelled(seed: u64) -> LabelledPrint {
    let print = Finger::new(seed).print(0);
    let candidates = [&print.minutiae[..], &false_candidates(&print)].concat();
    LabelledPrint {
        image: print.image,
        finger: seed.to_string(),
        reference: print.minutiae,
        candidates,
    }
}

#[test]
fn training_is_seeded_learns_and_survives_storage() {
    let prints: Vec<_> = (10..14).map(labelled).collect();
    let tuned = |seed| {
        verifier()
            .fine_tuned(&prints, &Schedule::new(2, seed))
            .unwrap()
            .to_bytes()
    };
    assert!(tuned(1) == tuned(1) && tuned(1) != tuned(2));

    let trained = ConvVerifier::train(&prints, &Schedule::new(120, 1)).unwrap();
    let (loaded, unseen) = (
        verifier_from_bytes(&trained.to_bytes()).unwrap(),
        labelled(20),
    );
    let probabilities = loaded
        .probabilities(&unseen.image, &unseen.candidates)
        .unwrap();
    assert_eq!(
        probabilities,
        trained
            .probabilities(&unseen.image, &unseen.candidates)
            .unwrap()
    );
    let is_right = |(candidate, p): (&Minutia, f32)| {
        f32::from(label(candidate, &unseen.reference, 500.0) == Some(p > 0.5))
    };
    assert!(mean(unseen.candidates.iter().zip(probabilities).map(is_right)) > 0.8);
}

#[test]
fn training_without_minutiae_and_a_damaged_model_are_refused() {
    let empty = LabelledPrint {
        reference: Vec::new(),
        ..labelled(1)
    };
    for prints in [&[][..], &[empty]] {
        let result = ConvVerifier::train(prints, &Schedule::new(1, 0));
        assert!(matches!(result, Err(Error::InsufficientData(_))));
    }
    let mut bytes = verifier().to_bytes();
    bytes[100] ^= 1;
    assert!(matches!(
        verifier_from_bytes(&bytes),
        Err(Error::Malformed { .. })
    ));
}

#[test]
fn a_label_outside_its_image_is_refused() {
    let mut print = labelled(1);
    print.reference[2].y = 500.0;
    let result = verifier().fine_tuned(&[print], &Schedule::new(1, 0));
    assert!(matches!(
        result,
        Err(Error::InvalidMinutia { index: 2, .. })
    ));
}

#[test]
fn a_checksummed_model_whose_outputs_would_overflow_is_refused() {
    // The file ends with the last layer's 16 scales, the count and values of its 16 units, and the CRC.
    let mut bytes = verifier().to_bytes();
    bytes.truncate(bytes.len() - 4);
    let second_scale = bytes.len() - 4 * (15 + 1 + 16);
    bytes[second_scale..][..4].copy_from_slice(&f32::MAX.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let error = ConvVerifier::from_bytes(&bytes).err().unwrap();
    assert!(error.to_string().contains("out of range"), "{error}");
}
