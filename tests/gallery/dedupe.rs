use std::sync::atomic::{AtomicU64, Ordering};

use minutia::Error;
use minutia::gallery::{DedupeOptions, Pair, clusters};

use super::*;

/// Half of [`PEOPLE`], and the fingers' second impressions from 1000 on.
static EVERYBODY: LazyLock<Vec<(u64, Template)>> = LazyLock::new(|| {
    let mut all = Vec::from_iter(PEOPLE.iter().filter(|person| person.0 % 100 < 50).cloned());
    all.extend((1000..).zip(FINGERS.iter().map(|finger| finger[1].clone())));
    all
});

fn every_pair(least: f32) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (place, (a, first)) in EVERYBODY.iter().enumerate() {
        for (b, second) in &EVERYBODY[..place] {
            let score = first.score(second).unwrap();
            pairs.extend((score >= least).then(|| Pair::new([*a, *b], score)));
        }
    }
    pairs.sort_by_key(|pair| pair.ids);
    pairs
}

#[test]
fn each_matching_pair_is_found_once_whole_or_in_blocks_on_any_threads() {
    let (population, told) = (EVERYBODY.len() as u64, AtomicU64::new(0));
    let expected = every_pair(DedupeOptions::default().threshold.score(population));
    assert_eq!(
        clusters(&expected),
        Vec::from_iter((0..8).map(|id| [id, 100 + id, 200 + id, 1000 + id]))
    );
    let progress = |done, total| {
        assert_eq!(total, population * (population - 1) / 2);
        told.fetch_max(done, Ordering::Relaxed);
    };
    let options = DedupeOptions {
        threads: 3,
        progress: Some(&progress),
        ..DedupeOptions::default()
    };
    assert_eq!(gallery_of(&*EVERYBODY).dedupe(&options).unwrap(), expected);
    assert_eq!(told.into_inner(), population * (population - 1) / 2);

    let options = DedupeOptions {
        population: Some(population),
        ..DedupeOptions::default()
    };
    let (blocks, mut pairs) = (
        Vec::from_iter(EVERYBODY.chunks(60).map(gallery_of)),
        Vec::new(),
    );
    for (place, block) in blocks.iter().enumerate() {
        pairs.extend(block.dedupe(&options).unwrap());
        for other in &blocks[..place] {
            pairs.extend(block.dedupe_against(other, &options).unwrap());
        }
    }
    pairs.sort_by_key(|pair| pair.ids);
    assert_eq!(pairs, expected);
    assert!(matches!(
        blocks[0].dedupe_against(&blocks[0], &options),
        Err(Error::DuplicateId(_))
    ));
}

#[test]
fn a_finger_is_paired_however_often_it_is_there() {
    let copies = Vec::from_iter((0..128).map(|id| (id, FINGERS[0][0].clone())));
    let options = DedupeOptions {
        population: Some(100_000),
        ..DedupeOptions::default()
    };
    assert_eq!(
        gallery_of(&copies).dedupe(&options).unwrap().len(),
        128 * 127 / 2
    );
    assert_eq!(Gallery::new().dedupe(&options).unwrap(), []);
}

#[test]
fn clusters_follow_chains() {
    let pairs = [[9, 4], [1, 7], [4, 3], [8, 9]].map(|ids| Pair::new(ids, 50.0));
    assert_eq!(clusters(&pairs), [vec![1, 7], vec![3, 4, 8, 9]]);
}
