//! An enrolled finger as bytes.

use fastrand::Rng;
use minutia::{EnrolledFinger, Error};

use crate::cut::middle;
use crate::{ENROLLED, MATCH, SIZE, print, probes, score};

#[test]
fn twelve_touches_fit_64_kilobytes_and_come_back_the_same() {
    for (owner, finger) in ENROLLED.iter().enumerate() {
        let bytes = finger.to_bytes();
        assert!(
            bytes.len() * 12 <= 64_000 * finger.touches(),
            "{}",
            bytes.len()
        );
        let stored = EnrolledFinger::from_bytes(&bytes).unwrap();
        assert_eq!(
            (stored.to_bytes(), stored.completeness()),
            (bytes, finger.completeness())
        );
        for probe in probes(owner, SIZE).take(3) {
            assert_eq!(
                stored.compare(&probe).unwrap(),
                finger.compare(&probe).unwrap()
            );
        }
    }
    let empty = EnrolledFinger::from_bytes(&EnrolledFinger::new().to_bytes()).unwrap();
    assert_eq!(
        format!("{empty:?}"),
        "EnrolledFinger(0 touches, 0% complete)"
    );
}

#[test]
fn a_finger_of_version_1_still_matches() {
    let finger = EnrolledFinger::from_bytes(include_bytes!("../golden/finger-v1.touches")).unwrap();
    assert_eq!(finger.touches(), 3);
    let [own, other] = [0, 1].map(|owner| score(&finger, &middle(&print(owner, 1), (128, 128))));
    assert!(own >= MATCH && other < MATCH, "{own} {other}");
}

#[test]
fn changed_bytes_are_refused_or_give_a_finger_that_works() {
    let (whole, rng) = (
        include_bytes!("../golden/finger-v1.touches"),
        &mut Rng::with_seed(1),
    );
    let error = EnrolledFinger::from_bytes(&whole[..whole.len() - 1]).unwrap_err();
    assert!(matches!(error, Error::Malformed { .. }));
    let (probe, mut opened) = (middle(&print(0, 1), SIZE), 0);
    for _ in 0..200 {
        let mut body = whole[..whole.len() - 4].to_vec();
        // The first touch's header, and the last one's minutiae and mesh.
        let at = if rng.bool() {
            rng.usize(10..60)
        } else {
            body.len() - 4 - 4 * rng.usize(..60)
        };
        let value = [0.0, -1.0, 1e-30, 900.0, -99_000.0, 1e30, f32::NAN][rng.usize(..7)];
        body[at..][..4].copy_from_slice(&f32::to_le_bytes(value));
        body.extend(crc32fast::hash(&body).to_le_bytes());
        if let Ok(mut finger) = EnrolledFinger::from_bytes(&body) {
            opened += 1;
            assert!(score(&finger, &probe).is_finite());
            if finger.add(&probe).is_ok() {
                EnrolledFinger::from_bytes(&finger.to_bytes()).unwrap();
            }
        }
    }
    assert!((20..180).contains(&opened), "{opened}");
}
