//! Nothing of the sensor's may make a match.

use minutia::capture::Fault;
use minutia::{EnrolledFinger, Error, Image};

use crate::spoil::{
    Layer, blank, dead_columns, grating, image_of, ink, noise, stripes, text, through,
};
use crate::{ENROLLED, FINGERS, MATCH, SIZE, enrolled, outcome, probes, score};

/// Enrols and tries every finger on one `sensor`.
fn assert_works(name: &str, least_matched: f32, sensor: impl Fn(Image) -> Image) {
    let fingers = Vec::from_iter((0..FINGERS).map(|finger| enrolled(finger, SIZE, &sensor)));
    let (matched, stranger) = outcome(&fingers, SIZE, &sensor);
    assert!(
        matched >= least_matched && stranger < MATCH,
        "{name}: {matched} {stranger}"
    );
}

fn under(layer: Layer) -> impl Fn(Image) -> Image {
    move |touch| {
        through(
            &touch,
            &layer,
            touch.pixels().iter().map(|&grey| u64::from(grey)).sum(),
        )
    }
}

#[test]
fn a_sensors_own_pattern_matches_no_stranger() {
    assert_works("noise", 0.6, under(noise(SIZE, 1.5, 0.1, 1)));
    assert_works("stripes", 0.6, under(stripes(SIZE, 8) * 0.25));
    assert_works("a caption", 0.4, under(text(SIZE, [70], 1, 1)));
    assert_works("dead columns", 0.7, |touch| {
        dead_columns(&touch, &[11, 40, 41, 77])
    });
}

#[test]
fn a_pattern_that_is_stronger_than_the_finger_matches_no_stranger() {
    assert_works("noise", 0.0, under(noise(SIZE, 2.0, 0.25, 1)));
    assert_works("stripes", 0.0, under(stripes(SIZE, 9) * 0.7));
    assert_works(
        "moire",
        0.0,
        under((grating(SIZE, 0.3, 9.0) + grating(SIZE, 0.42, 9.0)) * 0.4),
    );
}

#[test]
fn parallel_ridges_and_other_things_than_fingers_never_match() {
    let moire = |angle: f32| (grating(SIZE, angle, 9.2) + grating(SIZE, angle + 0.12, 9.2)) * 0.4;
    let kinds: [&dyn Fn(u64) -> Layer; 4] = [
        &|seed| grating(SIZE, seed as f32 * 0.4, 9.0) * 0.8,
        &|seed| moire(seed as f32 * 0.4),
        &|seed| text(SIZE, (0..96).step_by(20), 1, seed % 2),
        &|seed| noise(SIZE, 2.0, 0.2, seed % 2),
    ];
    for (kind, layer) in kinds.iter().enumerate() {
        let touch = |seed: u64, noise: u64| through(&blank(SIZE.0, SIZE.1), &layer(seed), noise);
        let mut finger = EnrolledFinger::new();
        for seed in 0..4 {
            assert!(
                finger
                    .add(&touch(seed, seed))
                    .err()
                    .is_none_or(|error| error.is_bad_capture())
            );
            for probe in 0..6 {
                assert!(
                    score(&finger, &touch(probe, 9)) < MATCH,
                    "kind {kind}: {seed} {probe}"
                );
            }
        }
    }
}

#[test]
fn the_owners_mark_lets_nobody_in() {
    for (mark, stranger) in probes(0, SIZE).zip(probes(1, SIZE)).take(8) {
        // The stranger covers all of the sensor, or half.
        let mut half = ink(&stranger);
        half.slice_mut(minutia::ndarray::s![..48, ..]).fill(0.0);
        for finger in [stranger, image_of(&(250.0 - half * 220.0))] {
            for contrast in [0.06, 0.12, 0.2] {
                assert!(
                    score(&ENROLLED[0], &through(&finger, &(ink(&mark) * contrast), 1)) < MATCH
                );
            }
        }
        for contrast in [0.03, 0.05, 0.09] {
            let alone = ENROLLED[0].compare(&through(
                &blank(SIZE.0, SIZE.1),
                &(ink(&mark) * contrast),
                1,
            ));
            assert!(
                matches!(
                    alone,
                    Err(Error::BadCapture(Fault::TooFaint) | Error::NoFinger)
                ),
                "{contrast}: {alone:?}"
            );
        }
    }
}

#[test]
fn a_wrong_resolution_neither_refuses_owners_nor_admits_strangers() {
    for dpi in [300.0, 400.0, 800.0] {
        assert_works(&format!("{dpi} dpi"), 0.7, |touch| {
            touch.with_dpi(dpi).unwrap()
        });
    }
    for dpi in [350.0, 700.0] {
        let (matched, stranger) = outcome(&ENROLLED, SIZE, |touch| touch.with_dpi(dpi).unwrap());
        assert!(
            matched >= 0.6 && stranger < MATCH,
            "probes at {dpi} dpi: {matched} {stranger}"
        );
        let (matched, _) = outcome(&ENROLLED, SIZE, |touch| {
            touch.with_dpi(dpi).unwrap().with_pinned_dpi()
        });
        assert!(matched < 0.2, "pinned at {dpi} dpi: {matched}");
    }
}
