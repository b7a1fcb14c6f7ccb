use minutia::gallery::{DedupeOptions, clusters};

use super::*;

#[test]
fn one_impression_scores_as_a_comparison_and_more_chances_cost_their_worth() {
    let (_folder, _, registry) = new_registry();
    let score = |probe: Impression| registry.check("ann", [probe]).unwrap().score;
    let [first, second] = [0, 1].map(|enrolled| print(0, 2).score(print(0, enrolled)).unwrap());
    registry.enrol("ann", [at(2, print(0, 0))]).unwrap();
    assert_eq!(score(at(0, print(0, 2))), first);
    registry
        .enrol("ann", [at(2, print(0, 1)), at(3, print(1, 0))])
        .unwrap();
    // Two impressions, and then the share of the stated, an unknown and the wrong position.
    for (position, share) in [(2, 30.0 / 31.0), (0, 0.5), (3, 1.0 / 31.0f32)] {
        let expected = first.max(second) + 10.0 * (share / 2.0).log10();
        assert!((score(at(position, print(0, 2))) - expected).abs() < 0.01);
    }
}

#[test]
fn a_second_finger_adds_and_the_same_one_again_does_not() {
    let (_folder, _, registry) = new_registry();
    registry
        .enrol("ann", [at(2, print(0, 0)), at(3, print(1, 0))])
        .unwrap();
    let score = |probe: &[&Template]| registry.check("ann", probe.iter().copied()).unwrap().score;
    let [one, again, other] = [print(0, 1), print(0, 2), print(1, 1)];
    assert!(score(&[one, other]) > score(&[one]).max(score(&[other])));
    assert!(score(&[one, again]) < score(&[one]).max(score(&[again])));
    assert_eq!(score(&[one, one]), score(&[one]));
    assert!(score(&[one, print(5, 0)]) > score(&[one]) - 7.0);
}

#[test]
fn identification_gives_the_scores_of_checks_in_order() {
    let (_folder, _, registry) = new_registry();
    for person in 0..4 {
        let fingers = [at(2, print(2 * person, 0)), at(7, print(2 * person + 1, 0))];
        registry.enrol(&person.to_string(), fingers).unwrap();
    }
    let probe = [print(4, 1), print(5, 1)];
    let mut checks = Vec::from_iter(
        ids(&registry)
            .iter()
            .map(|id| registry.check(id, probe).unwrap()),
    );
    checks.sort_by(|a, b| b.score.total_cmp(&a.score));
    let all = SearchOptions {
        threshold: Threshold::Score(0.0),
        ..SearchOptions::default()
    };
    assert_eq!(registry.identify(probe, &all).unwrap(), checks);
    assert_eq!(
        registry.identify(probe, &SearchOptions::default()).unwrap(),
        checks[..1]
    );
    assert_eq!(checks[0].person, "2");
}

#[test]
fn people_who_share_fingers_are_paired_once() {
    let (_folder, _, registry) = new_registry();
    let hands = [
        ("ann", 0, [0, 1]),
        ("bob", 1, [0, 1]),
        ("cat", 2, [1, 2]),
        ("dan", 0, [3, 4]),
    ];
    for (id, impression, [first, second]) in hands {
        let fingers = [
            at(2, print(first, impression)),
            at(7, print(second, impression)),
        ];
        registry.enrol_with(id, fingers, &unchecked()).unwrap();
    }
    registry.enrol("dan", [print(3, 1)]).unwrap();
    let pairs = registry.dedupe(&DedupeOptions::default()).unwrap();
    assert!(
        pairs
            .iter()
            .map(|pair| pair.ids.join(" "))
            .eq(["ann bob", "ann cat", "bob cat"])
    );
    let ann = registry
        .get("ann")
        .unwrap()
        .fingers
        .into_iter()
        .flat_map(|finger| finger.impressions);
    assert_eq!(pairs[0].score, registry.check("bob", ann).unwrap().score);
    assert_eq!(clusters(&pairs), [["ann", "bob", "cat"]]);
}
