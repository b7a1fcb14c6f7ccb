//! Templates and the built-in matcher, on generated prints.

use std::sync::LazyLock;

use minutia::image::Turn;
use minutia::matching::{Basis, BuiltinMatcher, MAX_TEMPLATE_MINUTIAE, Matcher, score_for_rate};
use minutia::synthetic::{Finger, Impression, Print};
use minutia::{Angle, Error, Minutia, Template};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Two prints each of six fingers.
static PRINTS: LazyLock<Vec<Print>> =
    LazyLock::new(|| (0..12).map(|n| Finger::new(n / 2).print(n)).collect());

/// The print's template without texture, and with it.
fn both_kinds(print: &Print) -> [Template; 2] {
    [
        Template::from_minutiae(&print.minutiae, print.image.dpi()).unwrap(),
        Template::from_minutiae_and_image(&print.minutiae, &print.image).unwrap(),
    ]
}

fn bare(minutiae: &[Minutia]) -> Template {
    Template::from_minutiae(minutiae, 500.0).unwrap()
}

fn cloud(count: usize, side: f32, rng: &mut fastrand::Rng) -> Vec<Minutia> {
    let random = |_| {
        Minutia::new(
            side * rng.f32(),
            side * rng.f32(),
            Angle::from_degrees(360.0 * rng.f32()),
        )
    };
    (0..count).map(random).collect()
}

#[test]
fn every_kind_matches_every_kind_of_its_own_finger_only_and_symmetrically() {
    let templates: Vec<_> = PRINTS.iter().flat_map(both_kinds).collect();
    for (i, a) in templates.iter().enumerate() {
        for (j, b) in templates.iter().enumerate().take(i + 1) {
            let (there, back) = (a.compare(b).unwrap(), b.compare(a).unwrap());
            assert_eq!(
                there.is_match(1e-5),
                i / 4 == j / 4,
                "{i}, {j}: {}",
                there.score
            );
            assert_eq!(there.basis == Basis::Texture, i % 2 == 1 && j % 2 == 1);
            assert_eq!(there, a.compare(b).unwrap());
            assert_eq!([back.score, a.score(b).unwrap()], [there.score; 2]);
            let mut swapped: Vec<_> = back.pairs.iter().map(|&(b, a)| (a, b)).collect();
            swapped.sort_unstable();
            assert_eq!(swapped, there.pairs);
            assert!(there.rotation.degrees_to(-back.rotation) < 0.01);
        }
    }
}

#[test]
fn true_mates_are_paired_under_heavy_distortion() {
    for seed in 0..4 {
        let finger = Finger::new(seed);
        let dragged = Impression {
            distortion: 14.0,
            ..Impression::random(seed)
        };
        let (a, b) = (finger.print(9), finger.press(&dragged).unwrap());
        let shared = a.ids.iter().filter(|id| b.ids.contains(id)).count();
        for (first, second) in both_kinds(&a).iter().zip(both_kinds(&b)) {
            let pairs = first.compare(&second).unwrap().pairs;
            let right = pairs.iter().filter(|&&(i, j)| a.ids[i] == b.ids[j]).count();
            assert!(
                10 * right >= 9 * shared && pairs.len() - right <= 2,
                "{right} of {shared}"
            );
        }
    }
}

#[test]
fn the_motion_carries_minutiae_onto_their_mates_at_any_angle_and_resolution() {
    let finger = Finger::new(8);
    let first = finger.press(&Impression::default()).unwrap();
    for (degrees, dpi) in [(35.0, 500.0), (-120.0, 350.0), (180.0, 1000.0)] {
        let rotation = Angle::from_degrees(degrees);
        let placed = Impression {
            rotation,
            shift: (20.0, -15.0),
            ..Impression::default()
        };
        let second = finger.press(&placed.at_dpi(dpi)).unwrap();
        for (a, b) in both_kinds(&first).iter().zip(both_kinds(&second)) {
            let found = a.compare(&b).unwrap();
            assert!(found.is_match(1e-8) && found.rotation.degrees_to(rotation) < 0.5);
            assert_eq!(
                BuiltinMatcher.similarity(a, &b).unwrap().rotation,
                Some(found.rotation)
            );
            for &(i, j) in &found.pairs {
                let (from, to, scale) = (a.minutiae()[i], b.minutiae()[j], dpi / 500.0);
                let (x, y) = found.rotation.turn(from.x * scale, from.y * scale);
                assert!((x + found.shift.0 - to.x).hypot(y + found.shift.1 - to.y) < 2.0 * scale);
            }
        }
    }
}

#[test]
fn neither_a_turn_nor_the_order_of_the_minutiae_moves_the_score() {
    let (a, b) = (&PRINTS[0], bare(&PRINTS[1].minutiae));
    let upright = bare(&a.minutiae).score(&b).unwrap();
    for degrees in [0.0, 17.0, 90.0, 211.0] {
        let turn = Turn::new(&a.image, Angle::from_degrees(degrees));
        let turned: Vec<_> = a.minutiae.iter().rev().map(|m| turn.forward(m)).collect();
        assert!((bare(&turned).score(&b).unwrap() / upright - 1.0).abs() < 0.005);
    }
}

#[test]
fn missing_qualities_mean_the_same_however_they_are_written() {
    let score = |quality| {
        let [a, b] = [0, 1].map(|n| PRINTS[n].minutiae.iter().map(|&m| Minutia { quality, ..m }));
        bare(&Vec::from_iter(a))
            .score(&bare(&Vec::from_iter(b)))
            .unwrap()
    };
    assert!(score(0.0) > 80.0);
    assert_eq!([score(0.6), score(1.0)], [score(0.0); 2]);
}

#[test]
fn clouds_heaps_and_repeated_lists_match_no_other_finger() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut odd = Vec::new();
    for count in [3, 8, 40, 128] {
        for side in [0.0, 30.0, 100.0, 300.0, 30_000.0] {
            for list in [0; 2].map(|_| cloud(count, side, &mut rng)) {
                match Template::from_minutiae(&list, 500.0) {
                    Err(Error::ImplausibleMinutiae(_)) => assert!(count >= 40 && side <= 30.0),
                    made => odd.push(made.unwrap()),
                }
            }
        }
    }
    for print in PRINTS.iter().step_by(2) {
        odd.push(bare(&print.minutiae.repeat(2)));
    }
    odd.push(bare(&Finger::new(100).print(0).minutiae));
    for (i, a) in odd.iter().enumerate() {
        for (j, b) in odd[..i].iter().enumerate() {
            let score = a.score(b).unwrap();
            assert!(score < 45.0, "{i} and {j} score {score}");
        }
    }
}

#[test]
fn too_few_minutiae_are_a_reason_and_of_too_many_the_best_stay_in_order() {
    let mut many = cloud(500, 900.0, &mut fastrand::Rng::with_seed(1));
    let few = Template::from_minutiae(&many[..2], 500.0);
    assert!(matches!(
        few,
        Err(Error::TooFewMinutiae {
            found: 2,
            needed: 3
        })
    ));
    assert_eq!(bare(&many[..9].repeat(3)).minutiae(), &many[..9]);
    for (index, minutia) in many.iter_mut().enumerate() {
        minutia.quality = index as f32 / 500.0;
    }
    assert_eq!(bare(&many).minutiae(), &many[500 - MAX_TEMPLATE_MINUTIAE..]);
}

#[test]
fn a_bad_resolution_or_place_is_refused() {
    let Print {
        minutiae, image, ..
    } = &PRINTS[0];
    for dpi in [0.0, 72.0, f32::NAN] {
        assert!(matches!(
            Template::from_minutiae(minutiae, dpi),
            Err(Error::InvalidArgument(_))
        ));
    }
    let with_x = |x| [&minutiae[..5], &[Minutia::new(x, 0.0, Angle::ZERO)]].concat();
    for refused in [
        Template::from_minutiae(&with_x(f32::NAN), 500.0),
        Template::from_minutiae(&with_x(1e30), 500.0),
        Template::from_minutiae_and_image(&with_x(900.0), image),
    ] {
        assert!(matches!(
            refused,
            Err(Error::InvalidMinutia { index: 5, .. })
        ));
    }
}

#[test]
fn a_rate_is_a_score_and_a_mistaken_rate_matches_nothing() {
    assert_eq!([1.0, 1e-3, 1e-4].map(score_for_rate), [0.0, 30.0, 40.0]);
    let template = bare(&PRINTS[0].minutiae);
    let same = template.compare(&template).unwrap();
    assert!(same.is_match(1e-9) && same.false_match_rate() < 1e-9);
    assert!(
        [40.0, 0.0, -1.0, f64::NAN]
            .iter()
            .all(|&rate| !same.is_match(rate))
    );
}

#[test]
fn quality_falls_as_the_touch_shrinks() {
    let qualities = [185.0, 110.0, 75.0].map(|radius| {
        let touch = Impression {
            contact: (radius, radius),
            ..Impression::default()
        };
        both_kinds(&Finger::new(4).press(&touch).unwrap()).map(|template| template.quality())
    });
    for kind in 0..2 {
        let [whole, part, tip] = qualities.map(|both| both[kind]);
        assert!(
            1.0 >= whole && whole > part && part > tip && tip >= 0.0,
            "{qualities:?}"
        );
    }
}

fn any_minutiae() -> impl Strategy<Value = Vec<Minutia>> {
    let scale = prop_oneof![
        Just(0.0),
        Just(1e-30),
        Just(5.0),
        Just(200.0),
        Just(32_768.0f32)
    ];
    let row = (
        -1.0..1.0f32,
        -1.0..1.0f32,
        0..8,
        prop::num::f32::NORMAL | prop::num::f32::ZERO,
    );
    (scale, prop::collection::vec(row, 3..160)).prop_map(|(scale, rows)| {
        let minutia = |(x, y, eighths, quality): (f32, f32, i32, f32)| Minutia {
            quality,
            ..Minutia::new(
                x * scale,
                y * scale,
                Angle::from_degrees(45.0 * eighths as f32),
            )
        };
        rows.into_iter().map(minutia).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_minutiae_give_a_finite_symmetric_score(
        a in any_minutiae(),
        b in any_minutiae(),
        dpi in 250.0..1200.0f32,
    ) {
        // A list in one spot is refused, unless it is too short to tell.
        let [a, b] = [(a, 500.0), (b, dpi)].map(|(list, dpi)| match Template::from_minutiae(&list, dpi) {
            Err(Error::ImplausibleMinutiae(_)) => Template::from_minutiae(&list[..6], dpi),
            other => other,
        });
        prop_assume!(![&a, &b].iter().any(|made| matches!(made, Err(Error::TooFewMinutiae { .. }))));
        let (a, b) = (a.unwrap(), b.unwrap());
        for b in [&a, &b] {
            let found = a.compare(b).unwrap();
            prop_assert!((0.0..1e4).contains(&found.score) && (0.0..=1.0).contains(&b.quality()));
            prop_assert!((found.rotation.radians() + found.shift.0 + found.shift.1).is_finite());
            let stored = Template::from_bytes(&b.to_bytes()).unwrap();
            prop_assert_eq!(stored.score(&a).unwrap(), found.score);
        }
    }
}
