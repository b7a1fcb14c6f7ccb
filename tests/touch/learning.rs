//! Learning from use.

use fastrand::Rng;
use minutia::EnrolledFinger;
use minutia::touch::MAX_LEARNING_BYTES;

use crate::cut::{Whole, middle};
use crate::{ENROLLED, MATCH, SIZE, print, probes, score};

#[test]
fn a_finger_grows_by_use_only_when_asked() {
    let mut finger = EnrolledFinger::new();
    // Off the middle, so that many probes miss it at first.
    let first = print(0, 0).cropped(80, 110, SIZE.0, SIZE.1).unwrap();
    finger.add(&first).unwrap();
    let matches = |finger: &EnrolledFinger| {
        probes(0, SIZE)
            .skip(60)
            .take(20)
            .filter(|probe| score(finger, probe) >= MATCH)
            .count()
    };
    let before = matches(&finger);
    assert_eq!(finger.touches(), 1);
    for probe in probes(0, SIZE).take(60) {
        let (touches, compared) = (finger.touches(), finger.compare(&probe).unwrap());
        let learnt = finger.compare_and_learn(&probe).unwrap();
        assert_eq!(learnt.score, compared.score);
        assert_eq!(finger.touches(), touches + usize::from(learnt.is_learnt));
        assert!(!learnt.is_learnt || learnt.score >= 60.0);
    }
    let after = matches(&finger);
    assert!(
        after >= before + 5 && finger.completeness() > 0.6,
        "{before} {after} {finger:?}"
    );
}

#[test]
fn a_long_run_of_strangers_teaches_nothing() {
    let (mut finger, rng) = (ENROLLED[0].clone(), &mut Rng::with_seed(1));
    for stranger in 1..=15 {
        let whole = Whole::new(&print(stranger, 2));
        for _ in 0..40 {
            let compared = finger.compare_and_learn(&whole.touch(SIZE, 180.0, rng));
            assert!(!compared.is_ok_and(|comparison| comparison.is_learnt));
        }
    }
    assert_eq!(finger.to_bytes(), ENROLLED[0].to_bytes());
}

#[test]
fn learning_stops_at_its_size_and_enrolment_at_its_limit() {
    let mut finger = EnrolledFinger::new();
    finger.add(&middle(&print(0, 0), SIZE)).unwrap();
    let wider = middle(&print(0, 0), (160, 160));
    assert!(finger.clone().compare_and_learn(&wider).unwrap().is_learnt);
    // Other fingers' prints overlap nothing, and so are all kept.
    let mut others = (1..).map(|other| print(other, 0));
    while finger.to_bytes().len() <= MAX_LEARNING_BYTES {
        finger.add(&others.next().unwrap()).unwrap();
    }
    let full = finger.compare_and_learn(&wider).unwrap();
    assert!(full.score >= 60.0 && !full.is_learnt, "{full:?}");
    let error = others
        .take(60)
        .find_map(|other| finger.add(&other).err())
        .unwrap();
    assert!(
        matches!(error, minutia::Error::LimitExceeded { .. }),
        "{error}"
    );
    EnrolledFinger::from_bytes(&finger.to_bytes()).unwrap();
}
