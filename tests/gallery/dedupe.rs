use std::sync::atomic::{AtomicU64, Ordering};

use minutia::Error;
use minutia::gallery::{DedupeOptions, DedupeRow, Pair, clusters};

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

/// Each row goes through its bytes after every block, and meets the last block first.
fn by_rows(blocks: &[Gallery], options: &DedupeOptions) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (place, block) in blocks.iter().enumerate() {
        let later = &blocks[place + 1..];
        let count = later.iter().map(|other| other.len() as u64).sum();
        let mut row = DedupeRow::begin(block, count, options).unwrap();
        for other in later.iter().rev() {
            let stored = DedupeRow::from_bytes(&row.to_bytes()).unwrap();
            row = stored.after(block, other, options).unwrap();
        }
        pairs.extend(row.pairs().unwrap());
    }
    pairs.sort_by_key(|pair| pair.ids);
    pairs
}

#[test]
fn rows_give_the_pairs_of_one_gallery_even_where_that_loses_some() {
    // So low that strangers match, and the first pass decides which of them are found.
    let least = 8.0;
    let options = DedupeOptions {
        threshold: Threshold::Score(least),
        population: Some(1000),
        threads: 2,
        progress: None,
    };
    let whole = gallery_of(&*EVERYBODY).dedupe(&options).unwrap();
    assert!((100..every_pair(least).len()).contains(&whole.len()));
    for size in [7, 60, 1000] {
        let mut blocks = Vec::from_iter(EVERYBODY.chunks(size).map(gallery_of));
        blocks.insert(1, Gallery::new());
        assert_eq!(by_rows(&blocks, &options), whole);
    }
}

#[test]
fn a_row_refuses_blocks_that_are_not_its_own() {
    let blocks = Vec::from_iter(EVERYBODY.chunks(5).take(4).map(gallery_of));
    let mut options = DedupeOptions::default();
    assert!(DedupeRow::begin(&blocks[0], 10, &options).is_err());
    options.population = Some(15);
    let row = DedupeRow::begin(&blocks[0], 10, &options).unwrap();
    assert!(row.after(&blocks[1], &blocks[2], &options).is_err());
    let meet = |row: &DedupeRow, other: usize| row.after(&blocks[0], &blocks[other], &options);
    assert!(matches!(meet(&row, 0), Err(Error::DuplicateId(_))));
    let row = meet(&row, 1).unwrap();
    assert!(row.pairs().is_err());
    assert!(matches!(meet(&row, 1), Err(Error::DuplicateId(_))));
    let row = meet(&row, 2).unwrap();
    assert!(row.pairs().is_ok() && meet(&row, 3).is_err());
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
