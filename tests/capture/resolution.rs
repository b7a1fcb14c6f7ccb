//! Wrong and missing resolutions.

use minutia::matching::{Basis, SearchOptions};
use minutia::{Error, Gallery, Image, Template};

use crate::{ENROLLED, FINGERS, owners, print};

/// From a sensor of `real` dpi, said to be of `stated`.
fn misstated(finger: usize, real: f32, stated: f32) -> Image {
    print(finger)
        .rescaled(real)
        .unwrap()
        .with_dpi(stated)
        .unwrap()
}

#[test]
fn a_print_matches_its_own_finger_alone_up_to_a_factor_of_two_and_the_scale_is_found() {
    let claims = [
        (350.0, 500.0),
        (700.0, 500.0),
        (500.0, 300.0),
        (500.0, 800.0),
        (1000.0, 500.0),
        (500.0, 1000.0),
        (500.0, 250.0),
    ];
    for (index, (real, stated)) in claims.into_iter().enumerate() {
        let finger = index % FINGERS;
        let template = Template::from_image(&misstated(finger, real, stated)).unwrap();
        assert_eq!(
            (owners(&template), template.dpi()),
            (vec![finger], stated),
            "{real} as {stated}"
        );
        let comparison = ENROLLED[finger].compare(&template).unwrap();
        assert!(
            (comparison.scale * 500.0 / real - 1.0).abs() < 0.05,
            "{} for {real}",
            comparison.scale
        );
        for &(i, j) in &comparison.pairs {
            let (from, to) = (ENROLLED[finger].minutiae()[i], template.minutiae()[j]);
            let (x, y) = comparison
                .rotation
                .turn(from.x * comparison.scale, from.y * comparison.scale);
            assert!(
                (x + comparison.shift.0 - to.x).hypot(y + comparison.shift.1 - to.y)
                    < 25.0 * comparison.scale
            );
        }
    }
}

#[test]
fn a_right_resolution_is_kept_exactly() {
    let template = Template::from_image(&misstated(0, 700.0, 700.0)).unwrap();
    assert_eq!(ENROLLED[0].compare(&template).unwrap().scale, 1.4);
}

#[test]
fn strangers_with_one_wrong_tag_do_not_match() {
    for stated in [300.0, 800.0] {
        let all = Vec::from_iter(
            (0..FINGERS)
                .map(|finger| Template::from_image(&misstated(finger, 500.0, stated)).unwrap()),
        );
        assert!((0..FINGERS).all(|b| (0..b).all(|a| all[a].score(&all[b]).unwrap() < 40.0)));
    }
}

#[test]
fn two_pinned_prints_are_compared_at_their_stated_scale_only() {
    let pinned = |real| Template::from_image(&misstated(1, real, 500.0).with_pinned_dpi()).unwrap();
    let comparison = pinned(500.0).compare(&pinned(750.0)).unwrap();
    assert!(
        comparison.scale == 1.0 && !comparison.is_match(1e-4),
        "{comparison:?}"
    );
    assert_eq!(owners(&pinned(750.0)), [1]);
}

#[test]
fn a_resolution_that_is_off_by_far_more_than_two_is_named_with_a_likely_one() {
    for (real, stated) in [(1000.0, 300.0), (480.0, 1200.0)] {
        let result = Template::from_image(&misstated(2, real, stated));
        let Err(Error::ResolutionMismatch { likely_dpi, .. }) = result else {
            panic!("{real} as {stated}: {result:?}")
        };
        assert!(
            (likely_dpi / real - 1.0).abs() < 0.25,
            "{likely_dpi} for {real}"
        );
    }
}

/// `template` in version 1, as the first release stored the same minutiae and descriptors.
fn unmeasured(template: &Template) -> Template {
    let bytes = template.to_bytes();
    let mut body = bytes[..24 + 65 * template.minutiae().len()].to_vec();
    body[8] = 1;
    body.extend(crc32fast::hash(&body).to_le_bytes());
    Template::from_bytes(&body).unwrap()
}

#[test]
fn an_old_enrolment_from_a_misstated_sensor_is_found_by_its_minutiae() {
    let probe = Template::from_image(&misstated(3, 700.0, 500.0)).unwrap();
    let enrol = |finger| {
        let image = minutia::synthetic::Finger::new(crate::FIRST_FINGER + finger)
            .print(0)
            .image;
        unmeasured(
            &Template::from_image(&image.rescaled(700.0).unwrap().with_dpi(500.0).unwrap())
                .unwrap(),
        )
    };
    let mut gallery = Gallery::new();
    (0..4).for_each(|finger| gallery.add(finger, &enrol(finger)).unwrap());
    let comparison = probe.compare(&gallery.get(3).unwrap()).unwrap();
    assert!(
        comparison.basis == Basis::Minutiae && comparison.is_match(1e-5),
        "{comparison:?}"
    );
    let options = SearchOptions {
        count: 1,
        short_list: 1,
        ..SearchOptions::default()
    };
    assert_eq!(gallery.search(&probe, &options).unwrap()[0].id, 3);
    assert_eq!(
        unmeasured(&ENROLLED[3])
            .compare(&Template::from_image(&print(3)).unwrap())
            .unwrap()
            .basis,
        Basis::Texture
    );
}

#[test]
fn a_search_finds_a_mate_from_a_sensor_of_another_resolution() {
    let mut gallery = Gallery::new();
    (0..)
        .zip(&*ENROLLED)
        .for_each(|(id, template)| gallery.add(id, template).unwrap());
    let options = SearchOptions {
        count: 1,
        short_list: 1,
        ..SearchOptions::default()
    };
    for (finger, real) in [(1, 350.0), (4, 700.0)] {
        let probe = Template::from_image(&misstated(finger, real, 500.0)).unwrap();
        assert_eq!(
            gallery.search(&probe, &options).unwrap()[0].id,
            finger as u64
        );
    }
}
