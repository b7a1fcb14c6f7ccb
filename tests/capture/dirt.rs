//! Residue, marks and patterns.

use minutia::capture::Fault;
use minutia::image::Ridges;
use minutia::synthetic::{Finger, Impression};
use minutia::verify::{ConvVerifier, Verifier, VerifyOptions};
use minutia::{Error, Image, Template};

use crate::spoil::{Layer, blank, ink, noise, pasted, text, through};
use crate::{FINGERS, FIRST_FINGER, owners, print};

const SHAPE: (usize, usize) = (400, 320);

/// A small touch toward the top left, which leaves most of any residue in view.
fn small_touch(finger: usize) -> Image {
    let impression = Impression {
        shift: (-50.0, -60.0),
        contact: (100.0, 120.0),
        noise: 0.1,
        ..Impression::random(2)
    };
    Finger::new(FIRST_FINGER + finger as u64)
        .press(&impression)
        .unwrap()
        .image
}

#[test]
fn who_presses_on_anothers_mark_is_taken_for_themselves_alone() {
    for (finger, strength) in (0..FINGERS).zip([0.04, 0.08, 0.12, 0.16, 0.2]) {
        let mark = ink(&print((finger + 1) % FINGERS)) * strength;
        let template = Template::from_image(&through(&small_touch(finger), &mark, 1)).unwrap();
        assert_eq!(owners(&template), [finger], "{strength}");
    }
}

#[test]
fn a_mark_alone_is_too_faint_unless_the_caller_lowers_the_floor() {
    let mark = through(&blank(320, 400), &(ink(&print(0)) * 0.05), 1);
    let refusal = Template::from_image(&mark).unwrap_err();
    assert!(
        matches!(refusal, Error::BadCapture(Fault::TooFaint)) && refusal.is_bad_capture(),
        "{refusal}"
    );
    let faint = mark.clone().with_min_contrast(1.5).unwrap();
    assert_eq!(
        owners(&Template::from_image(&faint.quarter_turned(1)).unwrap()),
        [0]
    );
    assert!(mark.with_min_contrast(f32::NAN).is_err());
}

#[test]
fn another_extractors_minutiae_on_a_mark_are_dropped() {
    let last = Finger::new(FIRST_FINGER + 1).print(1);
    let mark = ink(&last.image) * 0.12;
    let options = VerifyOptions {
        check_fit: false,
        ..VerifyOptions::default()
    };
    let kept = |image: &Image| {
        ConvVerifier::embedded()
            .verify_with(&Ridges::new(image), &last.minutiae, &options)
            .unwrap()
    };

    let alone = through(&blank(320, 400), &(&mark * 0.4), 1);
    assert_eq!(kept(&alone), []);
    assert!(Template::from_minutiae_and_image(&last.minutiae, &alone).is_err());

    let pressed = through(&small_touch(0), &mark, 1);
    let is_off_the_touch =
        |m: &minutia::Minutia| ((m.x - 110.0) / 135.0).hypot((m.y - 140.0) / 155.0) > 1.0;
    assert!(last.minutiae.iter().filter(|m| is_off_the_touch(m)).count() > 5);
    assert!(
        !kept(&pressed)
            .iter()
            .any(|kept| is_off_the_touch(&kept.minutia))
    );
    let template = Template::from_minutiae_and_image(&last.minutiae, &pressed).unwrap();
    assert!(!template.minutiae().iter().any(is_off_the_touch));
}

#[test]
fn a_sensors_own_marks_join_no_strangers_and_part_no_mates() {
    for layer in [
        text(SHAPE, [300, 350], 2, 1),
        text(SHAPE, [330, 355, 380], 1, 2),
        noise(SHAPE, 1.5, 0.1, 3),
        noise(SHAPE, 2.5, 0.08, 4),
    ] {
        let spoilt = |finger| {
            Template::from_image(&through(&small_touch(finger), &layer, finger as u64)).unwrap()
        };
        let templates = Vec::from_iter((0..FINGERS).map(spoilt));
        for (finger, template) in templates.iter().enumerate() {
            assert_eq!(owners(template), [finger]);
            assert!(
                templates[..finger]
                    .iter()
                    .all(|other| template.score(other).unwrap() < 40.0)
            );
        }
    }
}

#[test]
fn text_and_patterns_show_no_finger() {
    let pattern = |wave: &dyn Fn(f32, f32) -> f32| {
        Layer::from_shape_fn(SHAPE, |(y, x)| 0.5 + 0.2 * wave(x as f32, y as f32))
    };
    let layers = [
        text(SHAPE, (0..400).step_by(18), 1, 1),
        text(SHAPE, (0..400).step_by(36), 2, 2),
        pattern(&|x, y| (0.6 * x + 0.3 * y).cos()),
        pattern(&|x, y| (0.6 * x + 0.3 * y).cos() + (0.56 * x + 0.37 * y).cos()),
        pattern(&|x, y| {
            (0.7 * (x - 130.0).hypot(y - 200.0)).cos() + (0.7 * (x - 160.0).hypot(y - 200.0)).cos()
        }),
        pattern(&|x, y| (0.7 * (y + 5.0 * (x / 9.0).sin())).cos() + (0.66 * y).cos()),
        pattern(&|x, y| 2.0 * (0.5 * x).cos() * (0.5 * y).cos()),
    ];
    for (index, layer) in layers.iter().enumerate() {
        let result = Template::from_image(&through(&blank(320, 400), layer, 1));
        assert!(
            matches!(result, Err(Error::NoFinger)),
            "{index}: {result:?}"
        );
    }
}

#[test]
fn tiles_of_one_patch_show_no_finger() {
    for finger in 0..FINGERS {
        let whole = ink(&print(finger));
        let tiles = Layer::from_shape_fn(SHAPE, |(y, x)| 0.8 * whole[(150 + y % 80, 120 + x % 80)]);
        let result = Template::from_image(&through(&blank(320, 400), &tiles, 1));
        assert!(
            matches!(result, Err(Error::NoFinger)),
            "{finger}: {result:?}"
        );
    }
}

#[test]
fn a_print_on_a_typed_page_is_found_where_it_lies() {
    let mut typed = text((1100, 900), (0..1100).step_by(44), 2, 1);
    typed
        .slice_mut(minutia::ndarray::s![600..1000, 500..820])
        .fill(0.0);
    let page = pasted(
        &through(&blank(900, 1100), &typed, 1),
        &[(&print(2), 500, 600)],
    );
    let template = Template::from_image(&page).unwrap();
    assert_eq!(owners(&template), [2]);
    assert!(
        template
            .minutiae()
            .iter()
            .all(|m| (500.0..820.0).contains(&m.x) && (600.0..1000.0).contains(&m.y))
    );
    let stored = Template::from_bytes(&template.to_bytes()).unwrap();
    assert_eq!(
        stored.compare(&crate::ENROLLED[2]).unwrap(),
        template.compare(&crate::ENROLLED[2]).unwrap()
    );
}
