use std::collections::BTreeMap;

use minutia::Error;
use minutia::matching::{Hit, ShortList};

use super::*;

fn ids(hits: &[Hit]) -> Vec<u64> {
    hits.iter().map(|hit| hit.id).collect()
}

fn probes(finger: usize) -> [Template; 2] {
    let probe = &FINGERS[finger][1];
    [probe.clone(), probe.without_texture()]
}

#[test]
fn a_small_gallery_gives_what_comparing_with_each_gives() {
    let gallery = gallery_of(&*PEOPLE);
    for probe in probes(2) {
        let compare = |(id, other): &(u64, Template)| (*id, probe.compare(other).unwrap().score);
        let mut expected = Vec::from_iter(PEOPLE.iter().map(compare));
        expected.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let search = |options| {
            let hits = gallery.search(&probe, &options).unwrap();
            Vec::from_iter(hits.iter().map(|hit| (hit.id, hit.score)))
        };
        assert_eq!(search(best(1000, 1)), expected);
        assert_eq!(search(best(7, 1000)), expected[..7]);
        let threshold = Threshold::Score(expected[0].1);
        assert_eq!(
            search(SearchOptions {
                threshold,
                ..best(7, 1000)
            }),
            expected[..3]
        );
    }
}

#[test]
fn the_first_pass_puts_mates_first_with_or_without_texture() {
    let gallery = gallery_of(&*PEOPLE);
    for finger in 0..FINGERS.len() {
        for probe in probes(finger) {
            let hits = gallery.search(&probe, &best(3, 3)).unwrap();
            assert_eq!(ids(&hits), [0, 100, 200].map(|copy| copy + finger as u64));
        }
    }
}

#[test]
fn a_stranger_gets_no_hit_and_the_bar_rises_with_the_size() {
    let gallery = gallery_of(PEOPLE.iter().filter(|person| person.0 % 100 != 4));
    for probe in probes(4) {
        let search = |gallery: &Gallery| gallery.search(&probe, &SearchOptions::default()).unwrap();
        assert_eq!(search(&gallery), []);
        assert_eq!(search(&Gallery::new()), []);
    }
    let rate = Threshold::FalseIdentificationRate(0.01);
    assert_eq!(
        [1, 100, 1_000_000].map(|size| rate.score(size)),
        [20.0, 40.0, 80.0]
    );
}

#[test]
fn threads_change_nothing() {
    let (gallery, probe) = (gallery_of(&*PEOPLE), &FINGERS[0][1]);
    let search = |threads| {
        gallery
            .search_part(
                probe,
                &SearchOptions {
                    threads,
                    ..best(5, 40)
                },
            )
            .unwrap()
    };
    let expected = search(1);
    std::thread::scope(|scope| {
        for at_once in [1, 1, 2, 3, 64].map(|threads| scope.spawn(move || search(threads))) {
            assert_eq!(at_once.join().unwrap(), expected);
        }
    });
}

#[test]
fn parts_merge_to_the_whole_however_it_is_split() {
    let (whole, mut rng) = (gallery_of(&*PEOPLE), Rng::with_seed(2));
    for count in [2, 3, 40] {
        let mut parts = vec![Gallery::new(); count];
        for (id, template) in &*PEOPLE {
            parts[rng.usize(..count)].add(*id, template).unwrap();
        }
        parts.push(Gallery::new());
        // A rate this high lets strangers through, and more from a part than from the whole.
        let threshold = Threshold::FalseIdentificationRate(0.99);
        // Lists of 2 and 5 end among copies, which tie.
        for options in [
            best(2, 2),
            best(5, 5),
            SearchOptions {
                threshold,
                ..best(20, 30)
            },
        ] {
            for probe in probes(rng.usize(..FINGERS.len())) {
                rng.shuffle(&mut parts);
                let sent = |part: &Gallery| part.search_part(&probe, &options).unwrap().to_bytes();
                let mut lists = parts
                    .iter()
                    .map(|part| ShortList::from_bytes(&sent(part)).unwrap());
                let mut merged = lists.next().unwrap();
                lists.for_each(|list| merged.merge(&list).unwrap());
                assert_eq!(merged, whole.search_part(&probe, &options).unwrap());
                assert_eq!(merged.hits(), whole.search(&probe, &options).unwrap());
            }
        }
    }
}

#[test]
fn parts_merge_to_the_whole_where_pairs_without_texture_get_fewer_places() {
    let people = Vec::from_iter((0..460).map(|id| (id, random(id))));
    let list = |people| {
        gallery_of(people)
            .search_part(&FINGERS[0][1], &best(5, 450))
            .unwrap()
    };
    let (mut merged, whole) = (list(&people[..440]), list(&people));
    assert!(merged.to_bytes().len() - whole.to_bytes().len() == 40 * 16);
    merged.merge(&list(&people[440..])).unwrap();
    assert_eq!(merged, whole);
}

#[test]
fn lists_that_do_not_belong_together_are_not_merged() {
    let [one, other] = [&PEOPLE[..5], &PEOPLE[5..9]].map(gallery_of);
    let list = |part: &Gallery, finger: usize, count| {
        part.search_part(&FINGERS[finger][1], &best(count, 9))
            .unwrap()
    };
    let mut merged = list(&one, 0, 3);
    for (wrong, cause) in [
        (list(&other, 1, 3), "different probes"),
        (list(&other, 0, 4), "different options"),
        (list(&one, 0, 3), "already taken"),
    ] {
        assert!(
            merged
                .merge(&wrong)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
    assert_eq!(merged, list(&one, 0, 3));
}

#[test]
fn any_order_of_changes_leaves_the_gallery_of_what_remains() {
    let (mut gallery, mut rng) = (gallery_of(&*PEOPLE), Rng::with_seed(3));
    let mut expected = BTreeMap::from_iter(PEOPLE.iter().map(|(id, template)| (*id, template)));
    for _ in 0..1500 {
        let (id, template) = (rng.u64(..500), &PEOPLE[rng.usize(..PEOPLE.len())].1);
        let result = match rng.u8(..3) {
            0 => gallery
                .add(id, template)
                .map(|()| assert!(expected.insert(id, template).is_none())),
            1 => gallery
                .replace(id, template)
                .map(|()| assert!(expected.insert(id, template).is_some())),
            _ => gallery
                .remove(id)
                .map(|()| assert!(expected.remove(&id).is_some())),
        };
        match result {
            Err(Error::DuplicateId(taken)) => assert!(taken == id && expected.contains_key(&id)),
            Err(Error::UnknownId(free)) => assert!(free == id && !expected.contains_key(&id)),
            other => other.unwrap(),
        }
    }
    let remaining = Vec::from_iter(
        expected
            .iter()
            .map(|(id, &template)| (*id, template.clone())),
    );
    let list = |gallery: &Gallery| gallery.search_part(&FINGERS[0][1], &best(9, 500)).unwrap();
    assert_eq!(list(&gallery), list(&gallery_of(&remaining)));
    for (id, template) in remaining {
        assert_eq!(gallery.get(id).unwrap().to_bytes(), template.to_bytes());
        gallery.remove(id).unwrap();
    }
    assert!(gallery.is_empty() && gallery.ids().next().is_none());
}

#[test]
fn templates_of_another_model_are_found_by_their_minutiae_beside_new_ones() {
    let [first, probe] = &FINGERS[0];
    let mut gallery = gallery_of(&*PEOPLE);
    gallery.replace(0, &foreign(first)).unwrap();
    assert!(gallery.outdated_ids().eq([0]));
    assert_eq!(
        gallery.get(0).unwrap().to_bytes(),
        foreign(first).to_bytes()
    );

    let by_minutiae = first.without_texture().score(probe).unwrap();
    let found = |probe| {
        Vec::from_iter(
            gallery
                .search(probe, &best(2, 2))
                .unwrap()
                .iter()
                .map(|hit| (hit.id, hit.score)),
        )
    };
    // 100 and 200 are current copies of the same print.
    let hits = gallery.search(probe, &best(3, 3)).unwrap();
    assert_eq!(ids(&hits), [100, 200, 0]);
    assert_eq!(
        (hits[0].score, hits[2].score),
        (first.score(probe).unwrap(), by_minutiae)
    );
    assert_eq!(
        found(&foreign(probe)),
        [(0, by_minutiae), (100, by_minutiae)]
    );
}

#[test]
fn options_out_of_range_are_refused() {
    let rates = [0.0, 1.0, 40.0, f64::NAN].map(Threshold::FalseIdentificationRate);
    let thresholds = rates
        .into_iter()
        .chain([-1.0, f32::NAN].map(Threshold::Score));
    let wrong = thresholds.map(|threshold| SearchOptions {
        threshold,
        ..best(1, 1)
    });
    let no_threads = SearchOptions {
        threads: 0,
        ..best(1, 1)
    };
    for options in wrong.chain([best(0, 1), best(1, 0), best(usize::MAX, 1), no_threads]) {
        let result = Gallery::new().search(&random(1), &options);
        assert!(
            matches!(result, Err(Error::InvalidArgument(_))),
            "{options:?}"
        );
    }
}
