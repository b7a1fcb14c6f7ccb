//! Templates as bytes. The golden files hold generated prints, and are never to be rewritten: they
//! stand for what users have stored.

use minutia::matching::{Basis, TextureModel};
use minutia::synthetic::Finger;
use minutia::{Kind, Template};

/// One print without and with texture, and a second print of its finger. The texture is of a model
/// from before the first release.
const MINUTIAE: &[u8] = include_bytes!("golden/minutiae-v1.template");
const TEXTURE: &[u8] = include_bytes!("golden/texture-v1.template");
const MATE: &[u8] = include_bytes!("golden/texture-mate-v1.template");

/// What follows the texture model's id in a template from an image.
const CAPTURE_BYTES: usize = 25;

fn fresh(index: u64) -> Template {
    Template::from_image(&Finger::new(5).print(index).image).unwrap()
}

/// `bytes` after `change`, with a checksum that fits again.
fn resealed(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    change(&mut body);
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

#[test]
fn a_round_trip_changes_nothing() {
    let (other, bare) = (
        fresh(1),
        Template::from_minutiae(fresh(0).minutiae(), 500.0).unwrap(),
    );
    for (template, (fixed, each)) in [(fresh(0), (53, 65)), (bare, (28, 17))] {
        let bytes = template.to_bytes();
        assert_eq!(bytes.len(), fixed + each * template.minutiae().len());
        let stored = Template::from_bytes(&bytes).unwrap();
        assert_eq!(stored.minutiae(), template.minutiae());
        assert_eq!(stored.quality(), template.quality());
        assert_eq!(
            stored.compare(&other).unwrap(),
            template.compare(&other).unwrap()
        );
    }
}

#[test]
fn golden_files_open_match_and_are_written_back_the_same() {
    let [minutiae, texture, mate] = [MINUTIAE, TEXTURE, MATE].map(|bytes| {
        let template = Template::from_bytes(bytes).unwrap();
        assert_eq!(template.to_bytes(), bytes);
        template
    });
    let first = minutiae.minutiae()[0];
    let read = (
        first.x,
        first.y,
        first.direction.radians(),
        first.kind,
        first.quality,
    );
    assert_eq!(
        read,
        (136.24164, 174.40398, 0.27936506, Kind::Ending, 0.9999043)
    );
    assert_eq!((minutiae.dpi(), minutiae.texture_model()), (500.0, None));
    assert_eq!(texture.without_texture().to_bytes(), MINUTIAE);
    assert!(minutiae.compare(&mate).unwrap().is_match(1e-6));
    assert!(texture.compare(&mate).unwrap().is_match(1e-6));
}

#[test]
fn another_models_texture_is_kept_whole_and_matches_by_its_minutiae() {
    let (current, id) = (fresh(0), TextureModel::embedded().id());
    let bytes = resealed(&fresh(1).to_bytes(), |body| {
        *body.iter_mut().nth_back(CAPTURE_BYTES).unwrap() ^= 1
    });
    let old = Template::from_bytes(&bytes).unwrap();
    assert_eq!(
        (old.texture_model(), old.to_bytes()),
        (Some(id ^ 1 << 24), bytes)
    );
    for (a, b) in [(&old, &current), (&current, &old), (&old, &old)] {
        let comparison = a.compare(b).unwrap();
        assert!(comparison.basis == Basis::Minutiae && comparison.is_match(1e-6));
        assert_eq!(comparison, a.without_texture().compare(b).unwrap());
    }
    assert_eq!(old.quality(), old.without_texture().quality());
}

#[test]
fn damage_is_refused_and_no_bytes_behind_a_good_checksum_cause_a_panic() {
    let template = fresh(0);
    let (bytes, mut refused) = (template.to_bytes(), 0);
    for at in 0..bytes.len() - 4 {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x40;
        assert!(
            Template::from_bytes(&flipped).is_err() && Template::from_bytes(&bytes[..at]).is_err()
        );
        assert!(Template::from_bytes(&resealed(&bytes, |body| body.truncate(at))).is_err());
        match Template::from_bytes(&resealed(&bytes, |body| body[at] ^= 0xc8)) {
            Ok(opened) => assert!(opened.score(&template).unwrap().is_finite()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > template.minutiae().len(), "each kind, at least");
}
