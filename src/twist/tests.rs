use std::cell::{Cell, RefCell};

use super::*;
use crate::matching::{Matcher, Similarity};
use crate::synthetic::{Finger, Impression, Print};
use crate::{Angle, Error, Image, Minutia, Result};

type List = Vec<Minutia>;

fn turned_print(finger: u64, degrees: f32, seed: u64) -> Print {
    let rotation = Angle::from_degrees(degrees);
    Finger::new(finger)
        .press(&Impression {
            rotation,
            ..Impression::random(seed)
        })
        .unwrap()
}

/// Two prints of one finger, the second turned 33 degrees from the first.
fn subjects() -> [Subject<List>; 2] {
    [(0.0, 1), (33.0, 2)].map(|(degrees, seed)| {
        let print = turned_print(1, degrees, seed);
        Subject::new(print.minutiae, print.image).unwrap()
    })
}

fn bare(subject: &Subject<List>) -> Subject<List> {
    Subject::without_image(subject.features().clone(), 500.0).unwrap()
}

/// Finds one minutia, at the centre.
fn centre(image: &Image) -> Result<List> {
    let (x, y) = (image.width() as f32 / 2.0, image.height() as f32 / 2.0);
    Ok(vec![Minutia::new(x, y, Angle::ZERO)])
}

/// A matcher that gives these scores in turn, and may be called no more often.
fn scripted(scores: &[f32]) -> impl Fn(&List, &List) -> Result<f32> + use<> {
    let scores = RefCell::new(Vec::from_iter(scores.iter().rev().copied()));
    move |_, _| Ok(scores.borrow_mut().pop().expect("one match too many"))
}

#[test]
fn the_alignment_finds_any_turn_across_resolutions_and_pairs_the_right_minutiae() {
    for seed in 0..12 {
        let probe = turned_print(seed, 0.0, 1);
        let rotation = Angle::from_degrees(31.0 * seed as f32);
        let impression = Impression {
            rotation,
            ..Impression::random(2).at_dpi(700.0)
        };
        let reference = Finger::new(seed).press(&impression).unwrap();
        let align = |other: &Print| {
            Alignment::estimate(&probe.minutiae, 500.0, &other.minutiae, other.image.dpi()).unwrap()
        };
        let found = align(&reference).unwrap();
        assert!(found.rotation.degrees_to(rotation) < 3.0, "{found:?}");
        assert!(found.support > 1.0 && found.pairs.len() >= 20, "{found:?}");
        for &(i, j) in &found.pairs {
            assert_eq!(probe.ids[i], reference.ids[j]);
            assert!(
                found
                    .apply(&probe.minutiae[i])
                    .is_near(&reference.minutiae[j], 21.0, 10.0)
            );
        }
        let stranger = align(&turned_print(seed + 100, 0.0, 2));
        assert!(stranger.is_none_or(|found| found.support < 0.6));
    }
}

#[test]
fn the_alignment_of_too_few_or_absurd_minutiae_is_none_or_an_error() {
    let good = turned_print(1, 0.0, 1).minutiae;
    let estimate = |other: &[Minutia], dpi| Alignment::estimate(&good, 500.0, other, dpi);
    assert_eq!(estimate(&[], 500.0).unwrap(), None);
    assert_eq!(estimate(&good[..1], 500.0).unwrap(), None);
    assert!(matches!(
        estimate(&good, 0.0),
        Err(Error::InvalidArgument(_))
    ));
    let moved = |x: f32| Vec::from_iter(good.iter().map(|m| Minutia { x: m.x * x, ..*m }));
    assert!(matches!(
        estimate(&moved(f32::NAN), 500.0),
        Err(Error::InvalidMinutia { .. })
    ));
    for list in [moved(1e35), moved(0.0), vec![good[0]; 300]] {
        let found = Alignment::estimate(&list, 250.0, &list, 250.0).unwrap();
        assert!(found.is_none_or(|a| (a.support + a.rotation.radians() + a.shift.0).is_finite()));
    }
}

#[test]
fn a_pair_in_the_band_is_twisted_and_a_repeated_angle_is_not_extracted_again() {
    let [probe, reference] = subjects();
    let calls = Cell::new(0);
    let extractor = |image: &Image| {
        calls.set(calls.get() + 1);
        centre(image)
    };
    let twister = Twister::new(extractor, scripted(&[20.0, 50.0, 20.0, 10.0]));
    let report = twister.compare(&probe, &reference).unwrap();
    assert_eq!(
        (report.first, report.second, report.score),
        (20.0, Some(50.0), 50.0)
    );
    assert_eq!((report.outcome, report.extractions), (Outcome::Twisted, 2));
    assert_eq!(report.probe_turn, Some(Angle::from_degrees(35.0)));
    assert_eq!(report.reference_turn, Some(Angle::from_degrees(-35.0)));
    let swapped = twister.compare(&reference, &probe).unwrap();
    assert_eq!(
        (swapped.score, swapped.extractions, calls.get()),
        (20.0, 0, 2)
    );
}

#[test]
fn the_higher_score_counts_by_the_support_on_any_scale() {
    let [probe, mate] = subjects();
    let stranger = turned_print(101, 0.0, 2);
    let stranger = Subject::new(stranger.minutiae, stranger.image).unwrap();
    let weight = |reference, first: f32, second: f32| {
        let every_pair = TwistOptions {
            low: f32::MIN,
            high: f32::MAX,
            min_support: 0.0,
            ..TwistOptions::default()
        };
        let twister = Twister::new(centre, scripted(&[first, second])).with_options(every_pair);
        let report = twister.unwrap().compare(&probe, reference).unwrap();
        (report.score - first) / (second - first)
    };
    assert_eq!(weight(&mate, 20.0, 50.0), 1.0);
    let rise = weight(&stranger, 20.0, 50.0);
    assert!(0.0 < rise && rise < 0.5, "{rise}");
    assert!((weight(&stranger, -0.9, -0.3) - rise).abs() < 1e-4);
    assert_eq!(weight(&stranger, 50.0, 20.0), 0.5);
    assert_eq!(weight(&mate, 50.0, 20.0), 0.0);
}

#[test]
fn each_reason_not_to_twist_is_reported_and_leaves_the_first_score() {
    let [probe, reference] = subjects();
    let stranger = Subject::without_image(reference.features()[..1].to_vec(), 500.0).unwrap();
    let outcome = |score: f32, probe: &Subject<List>, reference: &Subject<List>| {
        let nothing = |_: &Image| -> Result<List> { Err(Error::NoFinger) };
        let options = TwistOptions {
            low: 5.0,
            ..TwistOptions::default()
        };
        let twister = Twister::new(nothing, scripted(&[score])).with_options(options);
        let report = twister.unwrap().compare(probe, reference).unwrap();
        assert_eq!((report.score, report.second), (score, None));
        report.outcome
    };
    assert_eq!(outcome(4.0, &probe, &reference), Outcome::BelowBand);
    assert_eq!(outcome(60.0, &probe, &reference), Outcome::AboveBand);
    assert_eq!(
        outcome(5.0, &bare(&probe), &bare(&reference)),
        Outcome::NoImage
    );
    assert_eq!(outcome(5.0, &probe, &stranger), Outcome::NoAlignment);
    assert_eq!(outcome(5.0, &probe, &reference), Outcome::NothingExtracted);
}

#[test]
fn one_image_is_enough_and_its_new_minutiae_come_back_in_its_own_pixels() {
    let [probe, reference] = subjects();
    let seen = RefCell::new(Vec::new());
    let matcher = |a: &List, b: &List| {
        seen.replace(vec![a.clone(), b.clone()]);
        Ok(20.0)
    };
    let report = Twister::new(centre, matcher)
        .compare(&bare(&probe), &reference)
        .unwrap();
    assert_eq!((report.probe_turn, report.extractions), (None, 1));
    let seen = seen.into_inner();
    assert_eq!(&seen[0], probe.features());
    let added = Minutia::new(159.5, 199.5, Angle::from_degrees(35.0));
    assert!(seen[1].last().unwrap().is_near(&added, 1.0, 0.1));
    assert_eq!(seen[1].len(), reference.features().len() + 1);
}

#[test]
fn unmerged_features_pool_both_turns() {
    let [probe, reference] = subjects();
    for (combine, expected) in [
        (Combine::Max, 30.0),
        (Combine::Mean, 30.0),
        (Combine::Last, 20.0),
    ] {
        let options = TwistOptions {
            combine,
            ..TwistOptions::default()
        };
        let twister =
            Twister::unmerged(centre, scripted(&[30.0, 14.0, 26.0])).with_options(options);
        assert_eq!(
            twister.unwrap().compare(&probe, &reference).unwrap().score,
            expected
        );
    }
}

#[test]
fn the_matcher_s_own_rotation_comes_first() {
    struct Knowing;
    impl Matcher<List> for Knowing {
        fn similarity(&self, _: &List, _: &List) -> Result<Similarity> {
            Ok(Similarity {
                score: 20.0,
                rotation: Some(Angle::from_degrees(-72.0)),
            })
        }
    }
    let [probe, reference] = subjects();
    let report = Twister::new(centre, Knowing)
        .compare(&probe, &reference)
        .unwrap();
    assert_eq!(report.probe_turn, Some(Angle::from_degrees(-75.0)));
}

#[test]
fn the_caller_s_failures_come_back_and_are_not_remembered() {
    let [probe, reference] = subjects();
    let fails = Cell::new(true);
    let extractor = |image: &Image| match fails.replace(false) {
        true => Err(Error::Callback("out of memory".into())),
        false => centre(image),
    };
    let twister = Twister::new(extractor, scripted(&[20.0, 20.0, 30.0, f32::NAN]));
    let compare = || twister.compare(&probe, &reference);
    assert!(compare().unwrap_err().to_string().contains("out of memory"));
    assert_eq!(compare().unwrap().score, 30.0);
    assert!(matches!(compare(), Err(Error::Callback(_))));
}

#[test]
fn options_out_of_range_are_refused() {
    let good = TwistOptions::default();
    for options in [
        TwistOptions { low: 70.0, ..good },
        TwistOptions {
            low: f32::NAN,
            ..good
        },
        TwistOptions::for_threshold(f32::NAN),
        TwistOptions {
            min_support: -1.0,
            ..good
        },
        TwistOptions {
            step_degrees: 0.0,
            ..good
        },
    ] {
        assert!(
            Twister::new(centre, scripted(&[]))
                .with_options(options)
                .is_err()
        );
    }
}

#[test]
fn fusion_takes_the_best_extractor() {
    let extractors: [fn(&Image) -> Result<List>; 2] = [|_| Ok(Vec::new()), centre];
    let count = |a: &List, b: &List| Ok((a.len() + b.len()) as f32);
    let twisters = extractors.map(|extractor| Twister::new(extractor, count));
    let fusion = Fusion::new(twisters.into(), Combine::Max).unwrap();
    let subjects = fusion.subjects(turned_print(1, 0.0, 1).image).unwrap();
    let fused = fusion.compare(&subjects, &subjects).unwrap();
    assert_eq!((fused.score, fused.reports[0].score), (2.0, 0.0));
    assert!(fusion.compare(&subjects, &subjects[..1]).is_err());
}
