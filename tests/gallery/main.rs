//! The gallery, against plain comparisons.

mod dedupe;
mod file;
mod search;

use std::sync::LazyLock;

use fastrand::Rng;
use minutia::matching::{SearchOptions, Threshold};
use minutia::synthetic::Finger;
use minutia::{Angle, Gallery, Minutia, Template};

/// Two impressions of each of a few fingers, with texture.
static FINGERS: LazyLock<Vec<[Template; 2]>> = LazyLock::new(|| {
    let print =
        |finger, index| Template::from_image(&Finger::new(finger).print(index).image).unwrap();
    (0..8)
        .map(|finger| [1, 2].map(|index| print(finger, index)))
        .collect()
});

/// The first impressions under their fingers' numbers, the odd ones without texture; then copies of
/// them, which tie; then random minutiae, to fill several pages.
static PEOPLE: LazyLock<Vec<(u64, Template)>> = LazyLock::new(|| {
    let template = |id: u64| match FINGERS.get(id as usize % 100) {
        Some([first, _]) if id.is_multiple_of(2) => first.clone(),
        Some([first, _]) => first.without_texture(),
        None => random(id),
    };
    let mut people = Vec::from_iter((0..300).map(|id| (id, template(id))));
    Rng::with_seed(1).shuffle(&mut people);
    people
});

fn random(seed: u64) -> Template {
    let mut rng = Rng::with_seed(seed);
    let count = rng.usize(3..60);
    let mut value = || 360.0 * rng.f32();
    let minutia = |_| Minutia::new(value(), value(), Angle::from_degrees(value()));
    Template::from_minutiae(&Vec::from_iter((0..count).map(minutia)), 500.0).unwrap()
}

fn gallery_of<'a>(people: impl IntoIterator<Item = &'a (u64, Template)>) -> Gallery {
    let mut gallery = Gallery::new();
    for (id, template) in people {
        gallery.add(*id, template).unwrap();
    }
    gallery
}

/// The best `count` of a short list, however poor.
fn best(count: usize, short_list: usize) -> SearchOptions {
    SearchOptions {
        count,
        short_list,
        threshold: Threshold::Score(0.0),
        threads: 1,
    }
}

/// Makes the checksum at the end of `envelope` right again.
fn reseal(envelope: &mut [u8]) {
    let (body, checksum) = envelope.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
}

/// `template` as a build with another texture model would have stored it.
fn foreign(template: &Template) -> Template {
    let mut bytes = template.to_bytes();
    let model = 20 + 65 * template.minutiae().len();
    bytes[model] ^= 1;
    reseal(&mut bytes);
    Template::from_bytes(&bytes).unwrap()
}
