//! The registry, on generated prints.
#![cfg(feature = "registry")]

#[cfg(unix)]
mod durability;
mod enrolment;
mod exchange;
mod file;
mod scores;
mod secrecy;
mod touches;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use fastrand::Rng;
use minutia::matching::{SearchOptions, Threshold};
use minutia::registry::{EnrolOptions, Impression, Key, RegistryOptions};
use minutia::synthetic::Finger;
use minutia::{Angle, Error, Minutia, Registry, Result, Template};
use tempfile::TempDir;

const AWKWARD_IDS: [&str; 10] = [
    "O'Brien \"Bob\"; DROP TABLE fingers; --",
    "tab\tand\r\nnewline",
    "=1+1",
    "李小龙",
    "مريم",
    "../up",
    " 007 ",
    "100%2F",
    ".x.iso",
    "\u{2028}é",
];

/// One of three impressions of one of ten fingers.
fn print(finger: usize, impression: usize) -> &'static Template {
    static ALL: LazyLock<Vec<[Template; 3]>> = LazyLock::new(|| {
        let print =
            |finger, index| Template::from_image(&Finger::new(finger).print(index).image).unwrap();
        (0..10)
            .map(|finger| [1, 2, 3].map(|index| print(finger, index)))
            .collect()
    });
    &ALL[finger][impression]
}

fn at(position: u8, template: &Template) -> Impression {
    Impression::from(template).at(position).unwrap()
}

fn random(seed: u64) -> Template {
    let mut rng = Rng::with_seed(seed);
    let count = rng.usize(20..128);
    let mut value = || 360.0 * rng.f32();
    let minutia = |_| Minutia::new(value(), value(), Angle::from_degrees(value()));
    Template::from_minutiae(&Vec::from_iter((0..count).map(minutia)), 500.0).unwrap()
}

fn unchecked() -> EnrolOptions {
    EnrolOptions {
        allow_duplicates: true,
        min_quality: 0.0,
        ..EnrolOptions::default()
    }
}

fn new_path() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("people.db");
    (folder, path)
}

fn new_registry() -> (TempDir, PathBuf, Registry) {
    let (folder, path) = new_path();
    let registry = Registry::open_or_create(&path).unwrap();
    (folder, path, registry)
}

fn key(byte: u8) -> Option<Key> {
    Some(Key::new([byte; Key::BYTES]))
}

fn open_with_key(path: &Path, key: Option<Key>) -> Result<Registry> {
    Registry::open_with(
        path,
        RegistryOptions {
            create: true,
            key,
            ..RegistryOptions::default()
        },
    )
}

fn ids(registry: &Registry) -> Vec<String> {
    registry
        .list()
        .unwrap()
        .into_iter()
        .map(|person| person.id)
        .collect()
}

/// Each finger's position and number of impressions.
fn hand(registry: &Registry, person: &str) -> Vec<(u8, usize)> {
    let fingers = registry.get(person).unwrap().fingers;
    fingers
        .iter()
        .map(|finger| (finger.position, finger.impressions.len()))
        .collect()
}

fn found(registry: &Registry, probe: &Template) -> Vec<String> {
    let hits = registry
        .identify([probe], &SearchOptions::default())
        .unwrap();
    hits.into_iter().map(|hit| hit.person).collect()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
