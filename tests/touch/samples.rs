//! One small image against another image.

use minutia::{Angle, Engine, Error, Image, Sample, Template};

use crate::{FINGERS, MATCH, PRINTS, print, probes};

#[test]
fn a_touch_matches_its_own_whole_print_more_often_than_its_template_does() {
    let engine = Engine::embedded();
    let wholes =
        Vec::from_iter((0..FINGERS).map(|finger| engine.sample(&print(finger, 0)).unwrap()));
    let (mut by_ridges, mut by_templates) = (0, 0);
    for owner in 0..PRINTS.len() {
        for touch in probes(owner, (80, 80)).take(8) {
            let Ok(touch) = engine.sample(&touch) else {
                continue;
            };
            for (finger, whole) in wholes.iter().enumerate() {
                let score = engine.compare_samples(&touch, whole).unwrap().score;
                assert_eq!(engine.compare_samples(whole, &touch).unwrap().score, score);
                assert!(finger == owner || score < MATCH, "{score}");
                by_ridges += usize::from(score >= MATCH);
            }
            let alone = touch
                .template()
                .map(|own| engine.score(own, wholes[owner].template().unwrap()));
            by_templates += usize::from(alone.is_some_and(|score| score >= MATCH));
        }
    }
    assert!(
        by_ridges >= 24 && by_ridges >= by_templates + 6,
        "{by_ridges}, {by_templates} of 32"
    );
}

#[test]
fn the_motion_brings_a_touch_onto_its_place_and_back_at_any_resolution() {
    let whole = print(0, 0);
    let touch = whole.cropped(120, 150, 64, 64).unwrap().quarter_turned(1);
    for (dpi, scale) in [(500.0, 1.0), (750.0, 1.5)] {
        let whole = whole.rescaled(dpi).unwrap();
        let ends = [(31.5, 31.5), (151.5 * scale, 181.5 * scale)];
        for (comparison, [from, to], degrees) in [
            (touch.compare(&whole).unwrap(), ends, -90.0),
            (whole.compare(&touch).unwrap(), [ends[1], ends[0]], 90.0),
        ] {
            let (x, y) = comparison.rotation.turn(from.0, from.1);
            let (x, y) = (
                x * comparison.scale + comparison.shift.0,
                y * comparison.scale + comparison.shift.1,
            );
            assert!(
                (comparison.rotation - Angle::from_degrees(degrees))
                    .signed_degrees()
                    .abs()
                    < 3.0,
                "{comparison:?}"
            );
            assert!((x - to.0).hypot(y - to.1) < 3.0, "{comparison:?}");
        }
    }
}

#[test]
fn whole_prints_compare_as_their_templates_and_a_blank_is_refused() {
    let [a, b] = [0, 1].map(|index| print(0, index));
    let [first, second] = [&a, &b].map(|image| Template::from_image(image).unwrap());
    assert_eq!(a.compare(&b).unwrap(), first.compare(&second).unwrap());
    let blank = Image::new(vec![255; 96 * 96], 96, 96, 500.0).unwrap();
    assert!(matches!(blank.compare(&a), Err(Error::NoFinger)));

    let engine = Engine::embedded();
    let mut samples = probes(0, (56, 56))
        .take(20)
        .filter_map(|touch| engine.sample(&touch).ok());
    let bare = samples.find(|sample| sample.template().is_none()).unwrap();
    assert!(
        engine
            .compare_samples(&bare, &Sample::from(first))
            .unwrap_err()
            .is_bad_capture()
    );
}
