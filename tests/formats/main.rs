//! Files of every format, made by the tests themselves.

#[path = "../containers/mod.rs"]
mod containers;

mod cards;
#[cfg(feature = "image-files")]
mod conversion;
#[cfg(feature = "image-files")]
mod image_records;
#[cfg(feature = "image-files")]
mod images;
#[cfg(feature = "image-files")]
mod inputs;
mod nbis;
mod records;
#[cfg(feature = "image-files")]
mod training_data;
#[cfg(feature = "image-files")]
mod transactions;
#[cfg(feature = "image-files")]
mod wrapped;

use minutia::files::{FileFinger, Input, Noted, OpenOptions, Wanted};
use minutia::synthetic::Finger;
use minutia::{Angle, Engine, Kind, Minutia, Template};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SIDE: usize = 600;

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(378),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Up to `most` minutiae in an image of `SIDE` pixels square.
fn any_minutiae(most: usize) -> impl Strategy<Value = Vec<Minutia>> {
    let position = || 0.0..(SIDE - 1) as f32;
    let kind = prop::sample::select(vec![Kind::Ending, Kind::Bifurcation, Kind::Unknown]);
    let fields = (position(), position(), 0.0..360f32, kind, 0.01..=1f32);
    let minutia = fields.prop_map(|(x, y, degrees, kind, quality)| Minutia {
        kind,
        quality,
        ..Minutia::new(x, y, Angle::from_degrees(degrees))
    });
    prop::collection::vec(minutia, 0..=most)
}

/// Changes to a file: bytes to overwrite, and where to cut it.
type Damage = (Vec<(prop::sample::Index, u8)>, Option<prop::sample::Index>);

fn any_damage() -> impl Strategy<Value = Damage> {
    (
        prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..6),
        any::<Option<prop::sample::Index>>(),
    )
}

fn damaged(mut bytes: Vec<u8>, (changes, cut): &Damage) -> Vec<u8> {
    let length = bytes.len();
    for (at, value) in changes {
        bytes[at.index(length)] = *value;
    }
    bytes.truncate(cut.map_or(length, |cut| cut.index(length)));
    bytes
}

/// The same but for whole pixels, whole percents and `degrees`.
fn assert_rounded(read: &[Minutia], written: &[Minutia], degrees: f32) {
    assert_eq!(read.len(), written.len());
    for (a, b) in read.iter().zip(written) {
        assert_eq!((a.x, a.y), (b.x.round(), b.y.round()));
        assert!(
            a.direction.degrees_to(b.direction) <= degrees + 0.01,
            "{a:?} {b:?}"
        );
        assert!((a.quality - b.quality).abs() <= 0.0051, "{a:?} {b:?}");
    }
}

fn fingers_in(bytes: &[u8]) -> minutia::Result<Noted<Vec<FileFinger>>> {
    OpenOptions::default().fingers(Input::Bytes(bytes), Wanted::Any, Engine::embedded())
}

/// Whether `template` matches an impression of the generated `finger` that no test stores.
fn is_of(template: &Template, finger: u64) -> bool {
    let mate = Template::from_image(&Finger::new(finger).print(2).image).unwrap();
    Engine::embedded().compare(template, &mate).is_match(1e-4)
}

/// A file that holds `bytes`, until it is dropped.
fn file_of(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[track_caller]
fn assert_one_line<T>(result: minutia::Result<T>) {
    if let Err(error) = result {
        assert!(!error.to_string().contains('\n'), "{error}");
    }
}

#[track_caller]
fn assert_refused<T, E: std::fmt::Display>(result: Result<T, E>, cause: &str) {
    let message = format!("{:#}", result.err().expect("it must be refused"));
    assert!(
        message.contains(cause) && !message.contains('\n'),
        "{message}"
    );
}
