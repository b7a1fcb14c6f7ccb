use minutia::capture::Fault;
use minutia::{Engine, Image};

use super::*;

#[test]
fn people_are_enrolled_checked_identified_and_removed() {
    let (_folder, path, registry) = new_registry();
    registry.enrol("ann", [print(0, 0), print(0, 1)]).unwrap();
    registry
        .enrol("bob", [at(2, print(1, 0)), at(7, print(2, 0))])
        .unwrap();
    let registry = Registry::open(&path).unwrap();
    let listed = registry.list().unwrap().into_iter();
    let listed = Vec::from_iter(listed.map(|one| (one.id, one.positions, one.captures)));
    assert_eq!(
        listed,
        [("ann".into(), vec![0], 2), ("bob".into(), vec![2, 7], 2)]
    );
    assert!(registry.check("ann", [print(0, 2)]).unwrap().is_match(1e-4));
    assert!(!registry.check("bob", [print(0, 2)]).unwrap().is_match(1e-4));
    assert_eq!(found(&registry, print(2, 1)), ["bob"]);
    assert_eq!(found(&registry, &print(2, 1).without_texture()), ["bob"]);
    assert!(found(&registry, print(3, 1)).is_empty());

    registry.remove("bob").unwrap();
    assert!(found(&registry, print(2, 1)).is_empty() && registry.count().unwrap() == 1);
    assert!(matches!(
        registry.remove("bob"),
        Err(Error::UnknownPerson(_))
    ));
    assert!(matches!(
        registry.check("bob", [print(2, 1)]),
        Err(Error::UnknownPerson(_))
    ));
    registry.enrol("cat", [print(2, 1)]).unwrap();
}

#[test]
fn an_impression_joins_its_finger_and_a_repeat_changes_nothing() {
    let (_folder, _, registry) = new_registry();
    for impression in [
        at(0, print(0, 0)),
        at(0, print(1, 0)),
        at(3, print(0, 1)),
        at(0, print(0, 1)),
    ] {
        registry.enrol("ann", [impression]).unwrap();
    }
    assert_eq!(hand(&registry, "ann"), [(0, 1), (3, 2)]);
    assert_eq!(
        (registry.count().unwrap(), found(&registry, print(0, 2))),
        (1, vec!["ann".into()])
    );
}

#[test]
fn a_finger_has_one_owner_and_one_position() {
    let (_folder, _, registry) = new_registry();
    registry.enrol("ann", [at(2, print(0, 0))]).unwrap();
    let enrol = |person| registry.enrol(person, [at(1, print(1, 0)), at(9, print(0, 1))]);
    assert!(matches!(enrol("bob"), Err(Error::DuplicateFinger { person, .. }) if person == "ann"));
    assert!(matches!(enrol("ann"), Err(Error::RepeatedFinger([2, 9]))));
    assert_eq!(
        (ids(&registry), hand(&registry, "ann")),
        (vec!["ann".into()], vec![(2, 1)])
    );
    registry
        .enrol_with("bob", [print(0, 1)], &unchecked())
        .unwrap();
    assert_eq!(found(&registry, print(0, 2)).len(), 2);
}

#[test]
fn impressions_of_two_fingers_are_not_taken_for_one() {
    let (_folder, _, registry) = new_registry();
    let refusal = registry.enrol("ann", [print(0, 0), print(1, 0), print(0, 1)]);
    assert!(matches!(refusal, Err(Error::NotOneFinger { position: 0 })));
    registry.enrol("ann", [at(2, print(0, 0))]).unwrap();
    let refusal = registry.enrol_with("ann", [at(2, print(1, 0))], &unchecked());
    assert!(matches!(refusal, Err(Error::NotOneFinger { position: 2 })));
    assert_eq!(hand(&registry, "ann"), [(2, 1)]);
}

#[test]
fn a_bad_capture_is_refused_with_its_reason() {
    let (_folder, _, registry) = new_registry();
    let whole = Finger::new(1).print(1).image;
    let (width, height) = (whole.width(), whole.height());
    let tip = |radius: usize| {
        let distance = |at: usize| {
            (at % width)
                .abs_diff(width / 2)
                .max((at / width).abs_diff(height / 2))
        };
        let cut = |(at, &grey): (usize, &u8)| if distance(at) < radius { grey } else { 255 };
        Image::new(
            whole.pixels().iter().enumerate().map(cut).collect(),
            width,
            height,
            500.0,
        )
        .unwrap()
    };
    // The least of the finger that gives a template.
    let impressions = (20..80)
        .find_map(|radius| registry.impressions_in(&tip(radius)).ok())
        .unwrap();
    assert!(matches!(
        registry.enrol("ann", &impressions),
        Err(Error::BadCapture(Fault::TooLittleFinger))
    ));
    assert!(
        registry
            .enrol("ann", [impressions[0].template().unwrap()])
            .unwrap_err()
            .is_bad_capture()
    );
    assert!(ids(&registry).is_empty());
    registry
        .enrol_with("ann", impressions, &unchecked())
        .unwrap();
}

#[test]
fn the_fingers_of_a_slap_are_enrolled_apart() {
    let (_folder, _, registry) = new_registry();
    let [left, right] = [1, 2].map(|finger| Finger::new(finger).print(1).image);
    let rows = left
        .pixels()
        .chunks(left.width())
        .zip(right.pixels().chunks(right.width()));
    let pixels = rows
        .flat_map(|(a, b)| [a, &[255; 40], b].concat())
        .collect();
    let slap = Image::new(pixels, 2 * left.width() + 40, left.height(), 500.0).unwrap();
    let placed = |position| Impression::all_in(&slap, position, Engine::embedded());
    registry.enrol("ann", placed(0).unwrap()).unwrap();
    assert_eq!(hand(&registry, "ann"), [(0, 1), (0, 1)]);
    registry.enrol("ann", placed(15).unwrap()).unwrap();
    assert_eq!(hand(&registry, "ann"), [(1, 1), (6, 1)]);
    assert!(matches!(
        placed(2),
        Err(Error::BadCapture(Fault::SeveralFingers))
    ));
    assert_says(placed(13), "4 fingers, not 2");
}

#[test]
fn any_text_is_an_id_and_comes_back_as_given() {
    let (_folder, _, registry) = new_registry();
    for (finger, id) in AWKWARD_IDS.into_iter().enumerate() {
        registry.enrol(id, [print(finger, 0)]).unwrap();
        assert_eq!(found(&registry, print(finger, 1)), [id]);
    }
    let mut sorted = AWKWARD_IDS;
    sorted.sort_unstable();
    assert_eq!(ids(&registry), sorted);
    let refusal = registry
        .enrol("new", [print(1, 1)])
        .unwrap_err()
        .to_string();
    assert_eq!(refusal.lines().count(), 1);
}

#[test]
fn input_past_a_limit_is_refused() {
    let (_folder, _, registry) = new_registry();
    for (id, words) in [
        ("", "empty"),
        ("a\0b", "character 0"),
        (&"x".repeat(1025), "limit of 1024"),
    ] {
        assert_says(registry.enrol(id, [print(0, 0)]), words);
    }
    assert_says(registry.enrol("ann", None::<Template>), "no impression");
    assert_says(
        registry.check("ann", std::iter::repeat(print(0, 0))),
        "limit of 320",
    );
    assert_says(Impression::from(print(0, 0)).at(11), "position");
    let shifted = |by: u8| {
        let minutiae = print(0, 0).minutiae().iter().map(|m| Minutia {
            x: m.x + f32::from(by),
            ..*m
        });
        Template::from_minutiae(&Vec::from_iter(minutiae), 500.0).unwrap()
    };
    assert_says(registry.enrol("ann", (0..17).map(shifted)), "limit of 16");
    (0..20).for_each(|seed| {
        registry
            .enrol_with("ann", [random(seed)], &unchecked())
            .unwrap()
    });
    assert_says(registry.enrol("ann", [print(0, 0)]), "limit of 20");
    let record = registry
        .get("ann")
        .unwrap()
        .record(registry.engine())
        .unwrap();
    assert!(record.views.len() == 20 && record.encode(record.standard()).is_ok());
}

#[test]
fn each_handle_sees_the_others_changes_at_its_next_call() {
    let (_folder, path, first) = new_registry();
    let second = Registry::open(&path).unwrap();
    let (mut rng, mut is_enrolled) = (Rng::with_seed(1), [false; 10]);
    for _ in 0..120 {
        let (finger, [writer, reader]) = (
            rng.usize(..10),
            [(); 2].map(|()| [&first, &second][rng.usize(..2)]),
        );
        let id = finger.to_string();
        match is_enrolled[finger] && rng.bool() {
            true => writer.remove(&id).map(|()| is_enrolled[finger] = false),
            false => writer
                .enrol(&id, [print(finger, rng.usize(..2))])
                .map(|()| is_enrolled[finger] = true),
        }
        .unwrap();
        assert_eq!(
            found(reader, print(finger, 2)),
            Vec::from_iter(is_enrolled[finger].then_some(id))
        );
        assert_eq!(
            reader.count().unwrap(),
            is_enrolled.iter().map(|&is| u64::from(is)).sum::<u64>()
        );
    }
}

#[test]
fn a_person_is_found_all_the_while_that_threads_change_their_finger() {
    let (_folder, _, registry) = new_registry();
    registry.enrol("ann", [print(0, 0)]).unwrap();
    std::thread::scope(|scope| {
        let writer =
            scope.spawn(|| (0..40).for_each(|_| registry.enrol("ann", [print(0, 1)]).unwrap()));
        while !writer.is_finished() {
            assert_eq!(found(&registry, print(0, 2)), ["ann"]);
        }
    });
}

#[test]
fn an_import_leaves_out_whom_it_refuses_and_is_stored_whole_or_not_at_all() {
    let (_folder, path, registry) = new_registry();
    let other = Registry::open(&path).unwrap();
    for is_committed in [false, true] {
        let mut import = registry.import(&EnrolOptions::default()).unwrap();
        import.enrol("ann", [print(0, 0)]).unwrap().unwrap();
        assert_says(import.enrol("bob", [print(0, 1)]).unwrap(), "\"ann\"");
        import.enrol("cat", [print(1, 0)]).unwrap().unwrap();
        assert!(found(&other, print(0, 2)).is_empty());
        if is_committed {
            import.commit().unwrap();
        } else {
            // It takes the revision that the first of those had.
            drop(import);
            other.enrol("dan", [print(2, 0)]).unwrap();
            assert_eq!(found(&registry, print(2, 1)), ["dan"]);
        }
    }
    assert_eq!(ids(&other), ["ann", "cat", "dan"]);
}
