//! The registry and deduplication on real prints.
#![cfg(all(feature = "image-files", feature = "registry"))]

mod data;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minutia::files::{OpenOptions, Wanted};
use minutia::gallery::{DedupeOptions, SearchOptions, Threshold};
use minutia::registry::{EnrolOptions, Impression};
use minutia::{Engine, Gallery, Registry};

/// Each person's fingers, and each finger's captures in order. A refused one has no impression.
type People = BTreeMap<String, Vec<Vec<Vec<Impression>>>>;

static FCJ2020: LazyLock<People> = LazyLock::new(|| people("extra/fcj2020"));

/// Of files named `PERSON-FINGER_IMPRESSION`.
fn people(set: &str) -> People {
    let mut all = BTreeMap::<String, BTreeMap<String, Vec<_>>>::new();
    for (file, image) in OpenOptions::default()
        .images(data::root().unwrap().join(set))
        .unwrap()
        .value
    {
        let (person, finger) = file
            .name
            .split_once('_')
            .unwrap()
            .0
            .split_once('-')
            .unwrap();
        let capture = Impression::all_in(&image, 0, Engine::embedded()).unwrap_or_default();
        all.entry(person.into())
            .or_default()
            .entry(finger.into())
            .or_default()
            .push(capture);
    }
    all.into_iter()
        .map(|(id, fingers)| (id, fingers.into_values().collect()))
        .collect()
}

/// With that `capture` of every finger and no positions, by the default checks. A finger whose
/// capture is refused comes back with its owner.
fn enrolled(people: &People, capture: usize) -> (tempfile::TempDir, Registry, Vec<(&str, usize)>) {
    let mut refused = Vec::new();
    let folder = tempfile::tempdir().unwrap();
    let registry = Registry::open_or_create(folder.path().join("people.db")).unwrap();
    let mut import = registry.import(&EnrolOptions::default()).unwrap();
    for (id, fingers) in people {
        for (finger, captures) in fingers.iter().enumerate() {
            if let Err(refusal) = import.enrol(id, &captures[capture]).unwrap() {
                assert!(refusal.is_bad_capture(), "{id}: {refusal}");
                refused.push((&**id, finger));
            }
        }
    }
    import.commit().unwrap();
    (folder, registry, refused)
}

/// Every choice of `count` of the `fingers`, with each of their captures but the `enrolled` one.
fn probes(
    fingers: &[Vec<Vec<Impression>>],
    count: usize,
    enrolled: usize,
) -> Vec<Vec<&Impression>> {
    let mut all = Vec::new();
    for choice in (0..1u32 << fingers.len()).filter(|bits| bits.count_ones() as usize == count) {
        let chosen = || {
            (0..fingers.len())
                .filter(|finger| choice >> finger & 1 == 1)
                .map(|finger| &fingers[finger])
        };
        for capture in
            (0..chosen().map(Vec::len).min().unwrap()).filter(|&capture| capture != enrolled)
        {
            all.push(chosen().flat_map(|captures| &captures[capture]).collect());
        }
    }
    all
}

#[derive(Debug, Default)]
struct Tally {
    attempts: usize,
    /// By a check, and by an identification. A refused probe is a miss.
    missed: [usize; 2],
    strangers: usize,
    /// At the scores 10, 20, 30 and 40.
    passed: [usize; 4],
}

impl Tally {
    fn add(&mut self, registry: &Registry, owner: &str, probe: &[&Impression]) {
        let probe = || probe.iter().copied();
        let all = SearchOptions {
            count: 25,
            threshold: Threshold::Score(0.0),
            ..SearchOptions::default()
        };
        let hits = registry
            .identify(probe(), &SearchOptions::default())
            .unwrap_or_default();
        self.attempts += 1;
        self.missed[0] += usize::from(
            !registry
                .check(owner, probe())
                .is_ok_and(|own| own.is_match(1e-4)),
        );
        self.missed[1] += usize::from(hits.first().is_none_or(|hit| hit.person != owner));
        for hit in registry
            .identify(probe(), &all)
            .into_iter()
            .flatten()
            .filter(|hit| hit.person != owner)
        {
            self.strangers += 1;
            self.passed
                .iter_mut()
                .take((hit.score / 10.0) as usize)
                .for_each(|passed| *passed += 1);
        }
    }
}

/// Each of the six captures is the enrolled one in turn, since one poor print is 1% of a turn.
#[test]
#[ignore = "needs MINUTIA_DATA"]
fn owners_are_found_and_strangers_keep_the_promise() {
    let mut tallies = [Tally::default(), Tally::default()];
    let mut not_enrolled = 0;
    for capture in 0..6 {
        let (_folder, registry, refused) = enrolled(&FCJ2020, capture);
        not_enrolled += refused.len();
        assert_eq!(registry.count().unwrap(), 25);
        for (count, tally) in (1..).zip(&mut tallies) {
            for (id, fingers) in &*FCJ2020 {
                let is_enrolled = |&finger: &usize| !refused.contains(&(id, finger));
                let own = Vec::from_iter(
                    (0..fingers.len())
                        .filter(is_enrolled)
                        .map(|finger| fingers[finger].clone()),
                );
                probes(&own, count, capture)
                    .iter()
                    .for_each(|probe| tally.add(&registry, id, probe));
            }
            println!("{count} finger(s), up to capture {capture}: {tally:?}");
        }
    }
    println!("{not_enrolled} of 546 captures were refused for enrolment");
    assert!(not_enrolled <= 2);
    for (tally, most_missed) in tallies.iter().zip([0.005, 0.0]) {
        assert!(tally.attempts > 2700 && tally.strangers > 23 * tally.attempts);
        assert!(
            tally
                .missed
                .iter()
                .all(|&missed| missed as f64 <= most_missed * tally.attempts as f64)
        );
        assert!(
            (1..)
                .zip(tally.passed)
                .all(|(power, passed)| passed <= tally.strangers / 10usize.pow(power))
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn strangers_of_many_fingers_keep_the_promise() {
    let people = people("test/ink-test");
    let ((_folder, registry, _), mut rng) = (enrolled(&people, 0), fastrand::Rng::with_seed(1));
    for count in [2, 4, 7] {
        let mut scores = Vec::new();
        for (id, fingers) in &people {
            for probe in rng.choose_multiple(probes(fingers, count, 0), 12) {
                let others = people.keys().filter(|&other| other != id);
                scores.extend(
                    others.map(|other| registry.check(other, probe.iter().copied()).unwrap().score),
                );
            }
        }
        let passing =
            [10.0, 20.0].map(|least| scores.iter().filter(|&&score| score >= least).count());
        println!(
            "{count} fingers: of {} strangers {passing:?} pass 10 and 20",
            scores.len()
        );
        assert!(
            scores.len() > 500
                && passing[0] <= scores.len() / 10
                && passing[1] <= scores.len() / 100
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn deduplication_finds_the_mated_pairs() {
    let (mut gallery, mut finger_of, mut mated) = (Gallery::new(), Vec::new(), 0);
    for (finger, captures) in FCJ2020.values().flatten().enumerate() {
        mated += captures.len() * (captures.len() - 1) / 2;
        for impression in captures.iter().filter_map(|capture| capture.first()) {
            gallery
                .add(finger_of.len() as u64, impression.template().unwrap())
                .unwrap();
            finger_of.push(finger);
        }
    }
    let pairs = gallery.dedupe(&DedupeOptions::default()).unwrap();
    let found = pairs
        .iter()
        .filter(|pair| finger_of[pair.ids[0] as usize] == finger_of[pair.ids[1] as usize])
        .count();
    println!(
        "{found} of {mated} mated pairs, and {} false ones",
        pairs.len() - found
    );
    assert!(mated > 1300 && 100 * found >= 98 * mated && pairs.len() - found <= 2);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_card_of_rolled_and_flat_prints_is_ten_fingers_of_two_impressions() {
    let card = data::root()
        .unwrap()
        .join("formats/users/nist-type-4-tpcard.an2");
    let fingers = OpenOptions::default()
        .fingers(card, Wanted::Any, Engine::embedded())
        .unwrap();
    let (_folder, registry, _) = enrolled(&People::new(), 0);
    registry.enrol("ann", fingers.value).unwrap();
    let hand = registry.get("ann").unwrap().fingers.into_iter();
    assert!(
        hand.map(|finger| (finger.position, finger.impressions.len()))
            .eq((1..=10).zip([2; 10]))
    );
}
