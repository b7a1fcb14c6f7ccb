//! Several fingers in one image.

use minutia::capture::Fault;
use minutia::synthetic::{Finger, Impression};
use minutia::{Error, Image, Template};

use crate::spoil::{blank, pasted};
use crate::{owners, print};

/// Each finger's owners, in the order in which they are found.
fn found(image: &Image) -> Vec<Vec<usize>> {
    let fingers = image.fingers().unwrap();
    for finger in &fingers {
        let (bounds, template) = (finger.bounds, finger.template.as_ref().unwrap());
        let is_near = |at: f32, first: usize, length: usize| {
            (first as f32 - 30.0..(first + length) as f32 + 30.0).contains(&at)
        };
        assert!(
            template
                .minutiae()
                .iter()
                .all(|m| is_near(m.x, bounds.x, bounds.width)
                    && is_near(m.y, bounds.y, bounds.height))
        );
        assert!(bounds.width < 380 && bounds.height < 450, "{bounds:?}");
    }
    fingers
        .iter()
        .map(|finger| owners(finger.template.as_ref().unwrap()))
        .collect()
}

/// Ridges far under a finger's core, which run across it as a lower joint's do.
fn joint(seed: u64) -> Image {
    let impression = Impression {
        shift: (0.0, -420.0),
        contact: (900.0, 900.0),
        width: 230,
        height: 280,
        noise: 0.2,
        ..Impression::default()
    };
    Finger::new(seed).press(&impression).unwrap().image
}

#[test]
fn a_slap_gives_its_fingers_from_left_to_right_without_their_joints() {
    let (prints, joints) = ([3, 0, 2, 1].map(print), [7, 8].map(joint));
    let slap = pasted(
        &blank(1450, 950),
        &[
            (&prints[0], 20, 400),
            (&prints[1], 370, 90),
            (&prints[2], 720, 20),
            (&prints[3], 1080, 160),
            (&joints[0], 420, 560),
            (&joints[1], 770, 500),
        ],
    );
    assert_eq!(found(&slap), [[3], [0], [2], [1]]);
    assert!(matches!(
        Template::from_image(&slap),
        Err(Error::BadCapture(Fault::SeveralFingers))
    ));
}

#[test]
fn fingers_that_touch_are_parted_also_at_a_wrong_resolution() {
    let two = pasted(
        &blank(620, 420),
        &[(&print(4), 10, 0), (&print(1), 280, 20)],
    );
    assert_eq!(found(&two), [[4], [1]]);
    assert_eq!(found(&two.with_dpi(800.0).unwrap()), [[4], [1]]);
}

#[test]
fn a_card_is_read_row_by_row() {
    let (order, prints) = ([4, 0, 1, 2, 3, 0], [0, 1, 2, 3, 4].map(print));
    let places = Vec::from_iter((0..6).map(|n| {
        (
            &prints[order[n]],
            20 + n % 3 * 400,
            10 + n / 3 * 750 + n % 2 * 60,
        )
    }));
    assert_eq!(
        found(&pasted(&blank(1200, 1250), &places)),
        order.map(|finger| [finger])
    );
}

#[test]
fn the_edge_of_a_neighbour_is_left_out_of_the_only_finger() {
    let both = pasted(&blank(660, 400), &[(&print(0), 0, 0), (&print(1), 335, 0)]);
    let template = Template::from_image(&both.cropped(0, 0, 470, 400).unwrap()).unwrap();
    assert_eq!(owners(&template), [0]);
    assert!(template.minutiae().iter().all(|m| m.x < 335.0));
}

#[test]
fn an_audit_counts_the_minutiae_of_every_finger() {
    let pair = pasted(
        &blank(800, 440),
        &[(&print(0), 20, 20), (&print(1), 440, 20)],
    );
    let unchanged = |image: &Image| {
        let audit = minutia::evaluate::Audit::new(image, image).unwrap();
        let found = audit.minutiae(&minutia::Engine::default()).unwrap();
        assert!(found.changes.is_empty());
        found.unchanged.len()
    };
    assert!(unchanged(&pair) > 3 * unchanged(&print(0)).max(unchanged(&print(1))) / 2);
}
