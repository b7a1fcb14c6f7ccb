//! People whose fingers are enrolled from a small sensor's touches.

use minutia::capture::Fault;
use minutia::files::OpenOptions;
use minutia::gallery::DedupeOptions;
use minutia::matching::SearchOptions;
use minutia::registry::{ExportFormat, Impression};
use minutia::synthetic::Finger;
use minutia::{Error, Image, Registry};

use crate::{assert_says, key, new_path, new_registry, open_with_key, print, unchecked};

const CORNERS: [(usize, usize); 4] = [(70, 100), (130, 100), (70, 170), (130, 170)];

fn touches(
    registry: &Registry,
    (finger, index): (u64, u64),
    corners: &[(usize, usize)],
) -> Vec<Impression> {
    let image = Finger::new(finger).print(index).image;
    let touch = |&(left, top): &(usize, usize)| {
        registry
            .impressions_in(&image.cropped(left, top, 128, 128).unwrap())
            .unwrap()
    };
    corners.iter().flat_map(touch).collect()
}

fn probe(registry: &Registry, finger: u64) -> Vec<Impression> {
    touches(registry, (finger, 2), &[(96, 136)])
}

fn found(registry: &Registry, probe: Vec<Impression>) -> Vec<String> {
    let hits = registry.identify(probe, &SearchOptions::default()).unwrap();
    hits.into_iter().map(|hit| hit.person).collect()
}

#[test]
fn small_images_are_enrolled_checked_identified_and_removed_also_under_a_key() {
    let (_folder, path) = new_path();
    let registry = open_with_key(&path, key(1)).unwrap();
    registry
        .enrol("ann", touches(&registry, (1, 1), &CORNERS))
        .unwrap();
    registry
        .enrol("bob", touches(&registry, (2, 1), &CORNERS))
        .unwrap();
    registry.enrol("cy", [print(3, 0)]).unwrap();
    registry.change_key(key(2)).unwrap();

    let other = open_with_key(&path, key(2)).unwrap();
    let listed = &other.list().unwrap()[0];
    assert_eq!(
        (listed.positions.len(), listed.captures),
        (1, CORNERS.len())
    );
    assert!(other.check("ann", probe(&other, 1)).unwrap().is_match(1e-4));
    assert!(!other.check("bob", probe(&other, 1)).unwrap().is_match(1e-4));
    for (finger, expected) in [(1, &["ann"][..]), (2, &["bob"]), (3, &["cy"]), (4, &[])] {
        assert_eq!(found(&other, probe(&other, finger)), expected);
    }
    registry.remove("bob").unwrap();
    assert!(found(&other, probe(&other, 2)).is_empty());
}

#[test]
fn anothers_finger_and_too_little_of_one_are_refused() {
    let (_folder, _, registry) = new_registry();
    registry
        .enrol("ann", touches(&registry, (1, 1), &CORNERS))
        .unwrap();
    let again = touches(&registry, (1, 2), &CORNERS);
    let refusal = registry.enrol("eve", &again);
    assert!(matches!(refusal, Err(Error::DuplicateFinger { person, .. }) if person == "ann"));
    let scrap = Finger::new(2)
        .print(1)
        .image
        .cropped(120, 160, 80, 80)
        .unwrap();
    let refusal = registry.enrol("bob", registry.impressions_in(&scrap).unwrap());
    assert!(matches!(
        refusal,
        Err(Error::BadCapture(Fault::TooLittleFinger))
    ));

    registry
        .enrol("bob", touches(&registry, (2, 1), &CORNERS))
        .unwrap();
    registry.enrol_with("eve", again, &unchecked()).unwrap();
    let pairs = registry.dedupe(&DedupeOptions::default()).unwrap();
    assert_eq!(
        Vec::from_iter(pairs.into_iter().map(|pair| pair.ids)),
        [["ann", "eve"]]
    );
}

#[test]
fn a_finger_of_touches_and_its_whole_print_know_each_other() {
    let (_folder, _, registry) = new_registry();
    let touched = |finger| touches(&registry, (finger, 1), &CORNERS);
    registry.enrol("ann", touched(1)).unwrap();
    registry.enrol("bob", [print(2, 2)]).unwrap();
    assert!(registry.check("ann", [print(1, 2)]).unwrap().is_match(1e-4));
    assert!(!registry.check("ann", [print(3, 2)]).unwrap().is_match(1e-4));
    assert_eq!(found(&registry, vec![print(1, 2).into()]), ["ann"]);
    for (id, again, owner) in [
        ("eve", vec![print(1, 2).into()], "ann"),
        ("flo", touched(2), "bob"),
    ] {
        let refusal = registry.enrol(id, &again);
        assert!(matches!(refusal, Err(Error::DuplicateFinger { person, .. }) if person == owner));
        registry.enrol_with(id, again, &unchecked()).unwrap();
    }
    let pairs = registry.dedupe(&DedupeOptions::default()).unwrap();
    assert_eq!(
        Vec::from_iter(pairs.into_iter().map(|pair| pair.ids)),
        [["ann", "eve"], ["bob", "flo"]]
    );
}

#[test]
fn later_touches_join_their_finger_and_an_export_brings_it_back() {
    let (folder, _, registry) = new_registry();
    for corners in [&CORNERS[..2], &CORNERS[1..], &CORNERS[..]] {
        registry
            .enrol("ann", touches(&registry, (1, 1), corners))
            .unwrap();
    }
    let ann = registry.get("ann").unwrap();
    let stored = ann.fingers[0].touches().unwrap();
    assert_eq!((ann.fingers.len(), stored.touches()), (1, CORNERS.len()));

    assert_says(ann.record(registry.engine()), "export templates");
    let files = ann
        .export(folder.path(), ExportFormat::Templates, registry.engine())
        .unwrap();
    let read =
        Impression::in_file(&files[0], &OpenOptions::default(), 0, registry.engine()).unwrap();
    assert_eq!(
        read.value[0].touches().unwrap().to_bytes(),
        stored.to_bytes()
    );
}

#[test]
fn a_touch_of_a_wrong_resolution_is_taken_wherever_the_finger_itself_takes_it() {
    let (_folder, _, registry) = new_registry();
    registry
        .enrol("ann", touches(&registry, (1, 1), &CORNERS))
        .unwrap();
    // As stated, it would be under the least size.
    let touch = Finger::new(1)
        .print(1)
        .image
        .cropped(100, 130, 76, 110)
        .unwrap()
        .with_dpi(1000.0)
        .unwrap();
    let probe = registry.impressions_in(&touch).unwrap();
    assert!(registry.check("ann", probe).unwrap().is_match(1e-4));
}

#[test]
fn touches_that_were_read_at_two_scales_join_at_one() {
    let (_folder, _, registry) = new_registry();
    // With ridges this wide, a first touch is resampled unless its resolution is pinned.
    let wide = |index| {
        Finger::new(1)
            .print(index)
            .image
            .rescaled(850.0)
            .unwrap()
            .with_dpi(500.0)
            .unwrap()
    };
    let touch = |image: &Image, (left, top)| {
        Impression::touch(
            image.cropped(left, top, 200, 200).unwrap(),
            registry.engine(),
        )
        .unwrap()
        .at(2)
        .unwrap()
    };
    let upper = [(100, 130), (240, 130)].map(|corner| touch(&wide(1), corner));
    let lower = [(100, 360), (240, 360)].map(|corner| touch(&wide(1).with_pinned_dpi(), corner));
    registry.enrol("ann", upper).unwrap();
    registry.enrol("ann", lower).unwrap();
    let probe = touch(&wide(2), (170, 380));
    assert!(registry.check("ann", [probe]).unwrap().is_match(1e-4));
}
