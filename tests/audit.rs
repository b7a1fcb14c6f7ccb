//! The preprocessing audit, on generated prints.

mod processing;

use minutia::evaluate::{AdjustmentMap, Audit, Change, confirm};
use minutia::extract::BuiltinExtractor;
use minutia::matching::Template;
use minutia::synthetic::{Finger, Print};
use minutia::verify::{ConvVerifier, Verifier};
use minutia::{Angle, Error, Image, Minutia};
use processing::{Case, Motion, toned, warped};

fn print() -> Print {
    Finger::new(3).print(0)
}

fn highest(audit: &Audit) -> f32 {
    audit.map.regions().iter().copied().fold(0.0, f32::max)
}

/// The place near the middle that is furthest from any minutia.
fn bare_place(minutiae: &[Minutia]) -> Minutia {
    let places = (0..400).map(|i| {
        Minutia::new(
            110.0 + (i % 20) as f32 * 5.0,
            150.0 + (i / 20) as f32 * 5.0,
            Angle::ZERO,
        )
    });
    let room = |place: &Minutia| minutiae.iter().map(|m| m.distance_to(place) as u32).min();
    places.max_by_key(room).unwrap()
}

/// A print with one of its minutiae copied to a bare place, and that copy.
fn forged() -> (Case, Minutia) {
    let Print {
        image, minutiae, ..
    } = print();
    let place = bare_place(&minutiae);
    let source = minutiae
        .iter()
        .min_by_key(|m| m.distance_to(&place) as u32)
        .unwrap();
    let case = Case::repainted(&image, (source.x, source.y), (place.x, place.y));
    (
        case,
        Minutia {
            x: place.x,
            y: place.y,
            ..*source
        },
    )
}

#[test]
fn any_monotonic_tone_curve_leaves_an_empty_map() {
    let raw = print().image;
    let curves: [fn(f32) -> f32; 5] = [
        |g| g,
        |g| g.powf(2.2),
        |g| 2.0 * g - 0.5,
        |g| 1.0 - g,
        |g| g.round(),
    ];
    for (index, curve) in curves.into_iter().enumerate() {
        let audit = Audit::new(&raw, &toned(&raw, curve)).unwrap();
        assert_eq!(
            (highest(&audit), audit.fidelity.ssim),
            (0.0, 1.0),
            "curve {index}"
        );
        assert_eq!(
            (audit.geometry.shift, audit.geometry.scale),
            ((0.0, 0.0), 1.0)
        );
    }
}

#[test]
fn a_global_motion_is_measured_and_discounted() {
    let raw = print().image;
    for motion in [
        Motion::SMALL,
        Motion {
            shift: (-30.0, 21.5),
            degrees: 8.0,
            scale: 0.9,
        },
    ] {
        let audit = Audit::new(&raw, &toned(&motion.apply(&raw), f32::sqrt)).unwrap();
        let geometry = audit.geometry;
        assert!(highest(&audit) < 0.05, "{}", highest(&audit));
        assert!(
            (geometry.scale - motion.scale).abs() < 0.002,
            "{geometry:?}"
        );
        assert!(
            (geometry.rotation.signed_degrees() - motion.degrees).abs() < 0.1,
            "{geometry:?}"
        );
        assert!(
            (geometry.shift.0 - motion.shift.0).hypot(geometry.shift.1 - motion.shift.1) < 5.0,
            "{geometry:?}"
        );
    }
}

#[test]
fn a_crop_another_resolution_a_keystone_and_a_lens_are_discounted() {
    let raw = print().image;
    let bent = |factor: fn(f32, f32) -> f32| {
        warped(&raw, |(x, y)| {
            let (u, v) = (x - 160.0, y - 200.0);
            (160.0 + u * factor(u, v), 200.0 + v * factor(u, v))
        })
    };
    let copies = [
        raw.cropped(31, 10, 260, 330).unwrap(),
        raw.rescaled(700.0).unwrap(),
        bent(|_, v| 1.0 / (1.0 + v / 5000.0)),
        bent(|u, v| 1.0 + (u * u + v * v) / 1e6),
    ];
    for (index, processed) in copies.iter().enumerate() {
        let level = highest(&Audit::new(&raw, processed).unwrap());
        assert!(level < 0.05, "copy {index}: {level}");
    }
}

#[test]
fn rewritten_regions_are_located() {
    let crease = Case::healed_crease(&print().image, (160.0, 220.0), Angle::from_degrees(20.0));
    for case in [crease.disguised(), forged().0.disguised()] {
        let map = Audit::new(&case.raw, &case.processed).unwrap().map;
        let area = case.located_by(&map, |_| true);
        assert!(area > 0.98, "{area}");
        let regions = map.rewritten();
        let middle = |r: &minutia::evaluate::Region| {
            ((r.left + r.width / 2) as f32, (r.top + r.height / 2) as f32)
        };
        assert!(
            !regions.is_empty() && regions.iter().all(|r| case.holds(middle(r))),
            "{regions:?}"
        );
    }
}

#[test]
fn a_forged_minutia_is_listed_and_distrusted() {
    let (case, forged) = forged();
    let audit = Audit::new(&case.raw, &case.processed).unwrap();
    let minutiae = audit.minutiae(&BuiltinExtractor::default()).unwrap();
    let listed = minutiae
        .changes
        .iter()
        .find(|c| c.minutia.is_near(&forged, 8.0, 30.0))
        .unwrap();
    assert!(listed.change == Change::Added && listed.adjustment >= AdjustmentMap::REWRITTEN);
    assert!(
        minutiae
            .changes
            .iter()
            .all(|c| c.minutia.distance_to(&forged) < 45.0)
    );

    let far = *minutiae
        .unchanged
        .iter()
        .find(|m| m.distance_to(&forged) > 60.0)
        .unwrap();
    let (verifier, candidates) = (ConvVerifier::embedded(), [listed.minutia, far]);
    let trusting = verifier
        .probabilities(&case.processed, &candidates)
        .unwrap();
    assert!(trusting[0] > 0.0);
    for map in [
        audit.map.clone(),
        AdjustmentMap::from_image(&audit.map.to_image()),
    ] {
        let wary = map.distrusting(verifier);
        assert_eq!(
            wary.probabilities(&case.processed, &candidates).unwrap(),
            [0.0, trusting[1]]
        );
        assert!(
            wary.probabilities(&case.processed.quarter_turned(1), &[])
                .is_err()
        );
    }
}

#[test]
fn other_impressions_do_not_confirm_a_forged_minutia() {
    let template = |minutiae: &[Minutia]| Template::from_minutiae(minutiae, 500.0).unwrap();
    let impressions = |seed| {
        (1..4)
            .map(|i| template(&Finger::new(seed).print(i).minutiae))
            .collect::<Vec<_>>()
    };
    let mut minutiae = print().minutiae;
    let forged = bare_place(&minutiae);
    minutiae.push(forged);
    let confirmations = confirm(&template(&minutiae), &impressions(3)).unwrap();
    let suspects: Vec<_> = confirmations
        .iter()
        .filter(|c| c.is_suspect(0.5))
        .map(|c| c.minutia)
        .collect();
    assert_eq!(suspects, [forged]);
    assert!(confirm(&template(&minutiae), &impressions(4)).is_err());
}

#[test]
fn another_capture_or_no_print_is_refused() {
    let raw = print().image;
    let message = Audit::new(&raw, &Finger::new(4).print(0).image)
        .unwrap_err()
        .to_string();
    assert!(message.contains("do not show one capture"), "{message}");
    let blank = Image::new(vec![255; 10_000], 100, 100, 500.0).unwrap();
    assert!(matches!(Audit::new(&raw, &blank), Err(Error::NoFinger)));
    for (width, height) in [(1, 1), (2, 90), (90, 1), (10, 10)] {
        let tiny = raw.cropped(120, 150, width, height).unwrap();
        assert!(Audit::new(&tiny, &tiny).is_err() && Audit::new(&raw, &tiny).is_err());
    }
}
