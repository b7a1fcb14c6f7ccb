//! Bad captures of generated prints: nothing of the sensor's may make a match.
#![cfg(feature = "plots")]

mod dirt;
mod faults;
mod fingers;
mod lists;
mod resolution;
#[path = "../spoil/mod.rs"]
mod spoil;

use std::sync::LazyLock;

use minutia::synthetic::Finger;
use minutia::{Image, Template};

/// The finder learnt from fingers of low seeds.
const FIRST_FINGER: u64 = 1000;
const FINGERS: usize = 5;

/// Another impression of each finger than [`print`] gives.
static ENROLLED: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let enrol =
        |finger| Template::from_image(&Finger::new(FIRST_FINGER + finger as u64).print(0).image);
    (0..FINGERS).map(|finger| enrol(finger).unwrap()).collect()
});

fn print(finger: usize) -> Image {
    Finger::new(FIRST_FINGER + finger as u64)
        .print(1 + finger as u64)
        .image
}

/// The enrolled fingers that `template` matches.
fn owners(template: &Template) -> Vec<usize> {
    (0..FINGERS)
        .filter(|&finger| template.score(&ENROLLED[finger]).unwrap() >= 40.0)
        .collect()
}
