//! What adding a touch reports, and whom the finger then matches.

use minutia::capture::Fault;
use minutia::evaluate::{NamedPrint, TouchTest};
use minutia::synthetic::{Finger, Impression};
use minutia::touch::MAX_TOUCHES;
use minutia::{Angle, Engine, EnrolledFinger, Error, Image, Template};

use crate::cut::middle;
use crate::spoil::{blank, greys, image_of, pasted};
use crate::{ENROLLED, FINGERS, MATCH, SIZE, enrolled, outcome, print, probes, score};

fn window(image: &Image, left: usize, top: usize) -> Image {
    image.cropped(left, top, SIZE.0, SIZE.1).unwrap()
}

#[test]
fn owners_match_at_any_angle_and_strangers_do_not() {
    let (matched, stranger) = outcome(&ENROLLED, SIZE, |touch| touch);
    assert!(matched >= 0.8 && stranger < MATCH, "{matched} {stranger}");
}

#[test]
fn sensors_of_every_shape_work() {
    for (size, least) in [((64, 64), 0.2), ((176, 54), 0.7), ((160, 160), 0.95)] {
        let fingers =
            Vec::from_iter((0..FINGERS).map(|finger| enrolled(finger, size, |touch| touch)));
        let (matched, stranger) = outcome(&fingers, size, |touch| touch);
        assert!(
            matched >= least && stranger < MATCH,
            "{size:?}: {matched} {stranger}"
        );
    }
}

#[test]
fn a_whole_print_is_a_touch_on_either_side_and_on_a_page() {
    let mut finger = EnrolledFinger::new();
    let page = pasted(&blank(1400, 1500), &[(&print(0, 0), 900, 300)]);
    assert_eq!(finger.add(&page).unwrap().completeness, 1.0);
    for (own, other) in [
        (print(0, 1), print(1, 1)),
        (middle(&print(0, 1), SIZE), middle(&print(1, 1), SIZE)),
    ] {
        assert!(score(&finger, &own) >= MATCH && score(&finger, &other) < MATCH);
    }
    assert!(
        score(&ENROLLED[0], &print(0, 2)) >= MATCH && score(&ENROLLED[1], &print(0, 2)) < MATCH
    );
}

#[test]
fn a_touch_reports_new_area_or_that_it_is_too_like_an_earlier_one() {
    let (image, mut finger) = (print(0, 0), EnrolledFinger::new());
    let first = finger.add(&window(&image, 100, 130)).unwrap();
    assert!(first.new_share > 0.99 && !first.is_stitched && !first.is_too_alike);
    assert!((first.completeness - 96.0 * 96.0 / 38_750.0).abs() < 0.02);

    let half = finger
        .add(
            &window(&image, 100, 178)
                .rotated(Angle::from_degrees(90.0))
                .unwrap(),
        )
        .unwrap();
    assert!(
        half.is_stitched && !half.is_too_alike && (half.new_share - 0.5).abs() < 0.1,
        "{half:?}"
    );
    assert!((half.completeness / first.completeness - 1.5).abs() < 0.1);

    for _ in 0..=MAX_TOUCHES {
        let again = finger.add(&window(&image, 101, 150)).unwrap();
        assert!(
            again.is_too_alike && again.completeness < 1.05 * half.completeness,
            "{again:?}"
        );
    }
    assert!(finger.touches() <= 6, "{finger:?}");
}

#[test]
fn touches_that_do_not_overlap_are_kept_and_a_third_joins_them() {
    let (image, mut finger) = (print(0, 0), EnrolledFinger::new());
    let one = finger.add(&window(&image, 110, 100)).unwrap().completeness;
    assert!(!finger.add(&window(&image, 110, 196)).unwrap().is_stitched);
    for top in [104, 190] {
        let compared = finger.compare(&window(&image, 114, top)).unwrap();
        assert!(compared.score >= MATCH, "{compared:?}");
    }
    let across = window(&image, 112, 151);
    assert!(finger.compare(&across).unwrap().overlap < 0.65);
    let bridge = finger.add(&window(&image, 110, 148)).unwrap();
    assert!(
        bridge.is_stitched && (bridge.completeness / one - 2.0).abs() < 0.1,
        "{bridge:?}"
    );
    assert!(finger.compare(&across).unwrap().overlap > 0.9);
}

#[test]
fn a_touch_with_no_minutiae_is_usable() {
    let print = Finger::new(2000).press(&Impression::default()).unwrap();
    let corners = (100..240)
        .step_by(4)
        .flat_map(|top| (70..190).step_by(4).map(move |left| (left, top)));
    let is_bare = |&(left, top): &(usize, usize)| {
        let inside =
            |at: f32, start: usize| (start as f32 + 4.0..start as f32 + 60.0).contains(&at);
        !print
            .minutiae
            .iter()
            .any(|minutia| inside(minutia.x, left) && inside(minutia.y, top))
    };
    let (left, top) = corners.clone().find(is_bare).unwrap();
    let bare = print.image.cropped(left, top, 64, 64).unwrap();
    assert!(Template::from_image(&bare).is_err());
    assert!(EnrolledFinger::new().add(&bare).unwrap().completeness > 0.08);
}

#[test]
fn an_unusable_touch_says_why_and_changes_nothing() {
    let (mut finger, good) = (ENROLLED[0].clone(), middle(&print(0, 2), SIZE));
    let slap = pasted(
        &blank(800, 500),
        &[(&print(0, 0), 20, 50), (&print(1, 0), 420, 50)],
    );
    for (touch, reason) in [
        (blank(96, 96), Error::NoFinger),
        (
            image_of(&(greys(&good) * 0.04 + 200.0)),
            Error::BadCapture(Fault::TooFaint),
        ),
        (
            middle(&good, (96, 30)),
            Error::BadCapture(Fault::TooLittleFinger),
        ),
        (
            middle(&good, (1, 1)),
            Error::BadCapture(Fault::TooLittleFinger),
        ),
        (slap, Error::BadCapture(Fault::SeveralFingers)),
    ] {
        for error in [
            finger.add(&touch).unwrap_err(),
            finger.compare(&touch).unwrap_err(),
        ] {
            assert_eq!(error.to_string(), reason.to_string());
        }
    }
    assert_eq!(finger.to_bytes(), ENROLLED[0].to_bytes());
    assert_eq!(EnrolledFinger::new().compare(&good).unwrap().score, 0.0);
}

#[test]
fn a_measurement_scores_as_the_finger_does_on_any_number_of_threads() {
    let named = |finger: usize, touches: Vec<Image>| {
        let numbered = touches.into_iter().zip(8..);
        Vec::from_iter(
            numbered.map(|(touch, number)| NamedPrint::new(format!("f{finger}_{number}"), touch)),
        )
    };
    let enrolments = [0, 1]
        .map(|finger| named(finger, vec![middle(&print(finger, 0), (160, 160))]))
        .concat();
    let mut tried = named(0, probes(0, SIZE).take(3).chain([blank(96, 96)]).collect());
    tried.reverse();
    let mut test = TouchTest::new(Engine::embedded());
    test.adapts = true;
    let scores = test.scores(&enrolments, &tried).unwrap();
    assert_eq!(
        scores.names(),
        ["f0_8", "f0_9", "f0_10", "f0_11", "f0", "f1"]
    );
    assert_eq!(scores.failures()[0].name, "f0_11");

    let mut finger = EnrolledFinger::new();
    finger.add(&enrolments[0].image).unwrap();
    let expected = tried.iter().rev().map(|probe| {
        finger
            .compare_and_learn(&probe.image)
            .map_or(0.0, |result| result.score)
    });
    assert!(
        scores
            .pairs()
            .iter()
            .filter(|pair| pair.genuine)
            .map(|pair| pair.score)
            .eq(expected)
    );
    test.threads = 2;
    assert_eq!(test.scores(&enrolments, &tried).unwrap(), scores);
}
