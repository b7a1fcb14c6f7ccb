//! Fingers that are enrolled from touches of generated prints.
#![cfg(feature = "plots")]

#[path = "../cut/mod.rs"]
mod cut;
mod enrolling;
mod learning;
mod samples;
mod sensors;
#[path = "../spoil/mod.rs"]
mod spoil;
mod storing;

use std::sync::LazyLock;

use fastrand::Rng;
use minutia::synthetic::Finger;
use minutia::{EnrolledFinger, Image};

use crate::cut::Whole;

const FINGERS: usize = 4;
const SIZE: (usize, usize) = (96, 96);
const MATCH: f32 = 40.0;

/// Two impressions of each finger to enrol, and one to try.
static PRINTS: LazyLock<Vec<[Whole; 3]>> = LazyLock::new(|| {
    Vec::from_iter(
        (0..FINGERS).map(|finger| [0, 1, 2].map(|index| Whole::new(&print(finger, index)))),
    )
});

static ENROLLED: LazyLock<Vec<EnrolledFinger>> = LazyLock::new(|| {
    (0..FINGERS)
        .map(|finger| enrolled(finger, SIZE, |touch| touch))
        .collect()
});

fn print(finger: usize, index: u64) -> Image {
    Finger::new(2000 + finger as u64).print(index).image
}

/// From twelve touches, each as the `sensor` shows it. Those that are refused are left out.
fn enrolled(
    finger: usize,
    size: (usize, usize),
    sensor: impl Fn(Image) -> Image,
) -> EnrolledFinger {
    let (mut enrolled, rng) = (EnrolledFinger::new(), &mut Rng::with_seed(finger as u64));
    for print in PRINTS[finger][..2].iter().cycle().take(12) {
        let added = enrolled.add(&sensor(print.touch(size, 30.0, rng)));
        assert!(added.err().is_none_or(|error| error.is_bad_capture()));
    }
    enrolled
}

/// Touches at any angle.
fn probes(finger: usize, size: (usize, usize)) -> impl Iterator<Item = Image> {
    let mut rng = Rng::with_seed(100 + finger as u64);
    std::iter::repeat_with(move || PRINTS[finger][2].touch(size, 180.0, &mut rng))
}

/// A touch that is refused scores 0.
fn score(finger: &EnrolledFinger, touch: &Image) -> f32 {
    let compared = finger.compare(touch);
    assert!(
        compared
            .as_ref()
            .err()
            .is_none_or(|error| error.is_bad_capture())
    );
    compared.map_or(0.0, |comparison| comparison.score)
}

/// The share of owners that match `fingers` through the `sensor`, and the strangers' best score.
fn outcome(
    fingers: &[EnrolledFinger],
    size: (usize, usize),
    sensor: impl Fn(Image) -> Image,
) -> (f32, f32) {
    const PROBES: usize = 8;
    let (mut matched, mut best) = (0, 0.0f32);
    for owner in 0..FINGERS {
        for probe in probes(owner, size).take(PROBES).map(&sensor) {
            for (index, finger) in fingers.iter().enumerate() {
                match index == owner {
                    true => matched += usize::from(score(finger, &probe) >= MATCH),
                    false => best = best.max(score(finger, &probe)),
                }
            }
        }
    }
    (matched as f32 / (FINGERS * PROBES) as f32, best)
}
