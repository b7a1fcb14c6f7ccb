//! Lists of minutiae that no finger gives.

use minutia::formats::{XytForm, read_xyt, write_xyt};
use minutia::{Angle, Error, Minutia, Template};

use crate::{ENROLLED, print};

#[test]
fn each_is_refused_with_its_likely_mistake() {
    type Mistake = fn(usize, Minutia) -> Minutia;
    let mistakes: [(&str, Mistake); 8] = [
        ("radians", |_, m| Minutia {
            direction: Angle::from_degrees(m.direction.radians()),
            ..m
        }),
        ("radians", |_, m| Minutia {
            direction: Angle::from_degrees(m.direction.signed_radians()),
            ..m
        }),
        ("one direction", |_, m| Minutia {
            direction: Angle::from_degrees(90.0),
            ..m
        }),
        ("the opposite", |n, m| Minutia {
            direction: Angle::from_degrees(180.0 * n as f32),
            ..m
        }),
        ("millimetres", |_, m| Minutia {
            x: m.x / 19.7,
            y: m.y / 19.7,
            ..m
        }),
        ("one line", |_, m| Minutia { y: m.x, ..m }),
        ("a grid", |n, m| Minutia {
            x: 30.0 + (n % 7 * 37 + n % 2) as f32,
            y: 30.0 + (n / 7 * 37 + n % 3) as f32,
            ..m
        }),
        ("a grid", |_, m| Minutia {
            x: (m.x / 16.0).floor() * 16.0,
            y: (m.y / 16.0).floor() * 16.0,
            ..m
        }),
    ];
    for (name, mistake) in mistakes {
        let list = Vec::from_iter(
            (0..)
                .zip(ENROLLED[0].minutiae())
                .map(|(n, &m)| mistake(n, m)),
        );
        for result in [
            Template::from_minutiae(&list, 500.0),
            Template::from_minutiae_and_image(&list, &print(0)),
        ] {
            assert!(
                matches!(&result, Err(Error::ImplausibleMinutiae(why)) if why.contains(name)),
                "{name}: {result:?}"
            );
        }
    }
}

#[test]
fn a_print_matches_its_own_rounded_minutiae() {
    for finger in 0..12 {
        let template =
            Template::from_image(&minutia::synthetic::Finger::new(finger).print(0).image).unwrap();
        let form = XytForm::Native { height: 400 };
        let rounded = read_xyt(
            write_xyt(template.minutiae(), form).unwrap().as_bytes(),
            form,
        )
        .unwrap();
        let score = template
            .score(&Template::from_minutiae(&rounded, 500.0).unwrap())
            .unwrap();
        assert!(score > 100.0, "{finger}: {score}");
    }
}
