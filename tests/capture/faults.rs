//! What is said of a capture, and its quality.

use minutia::capture::{Edge, Fault};
use minutia::synthetic::{Finger, Impression};
use minutia::{Error, Image, Template};

use crate::spoil::{blurred, greys, image_of, ink, noise, through};
use crate::{FINGERS, FIRST_FINGER, print};

fn pressed(impression: Impression) -> Image {
    Finger::new(FIRST_FINGER).press(&impression).unwrap().image
}

/// The faults, whether they refuse the image or not, and the quality.
fn verdict(image: &Image) -> (Vec<Fault>, f32) {
    match image.fingers().as_deref() {
        Ok([finger]) => {
            assert_eq!(
                finger.quality,
                Template::from_image(image).map_or(0.0, |template| template.quality())
            );
            (finger.faults.clone(), finger.quality)
        }
        Err(Error::BadCapture(fault)) => (vec![*fault], 0.0),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_good_capture_has_no_fault() {
    for finger in 0..FINGERS {
        let (faults, quality) = verdict(&print(finger));
        assert!(
            faults.is_empty() && quality > 0.75,
            "{finger}: {faults:?} {quality}"
        );
    }
}

#[test]
fn each_fault_is_named_and_lowers_the_quality() {
    let (good, usual) = (print(0), Impression::random(1));
    let moved = |shift| pressed(Impression { shift, ..usual });
    let wet = blurred(&ink(&good), 3.0).mapv(|ink| (2.6 * ink).min(0.85));
    let small = pressed(Impression {
        shift: (-20.0, -40.0),
        contact: (110.0, 120.0),
        ..usual
    });
    let cases = [
        (Fault::TooFaint, image_of(&(greys(&good) * 0.13 + 200.0))),
        (Fault::TooDark, through(&good, &wet, 1)),
        (Fault::Blurred, image_of(&blurred(&greys(&good), 2.6))),
        (Fault::Blurred, image_of(&blurred(&greys(&good), 5.0))),
        (
            Fault::TooLittleFinger,
            pressed(Impression {
                contact: (60.0, 80.0),
                ..usual
            }),
        ),
        (Fault::OffCentre(Edge::Left), moved((-140.0, 0.0))),
        (Fault::OffCentre(Edge::Right), moved((140.0, 0.0))),
        (Fault::OffCentre(Edge::Top), moved((0.0, -180.0))),
        (Fault::OffCentre(Edge::Bottom), moved((0.0, 180.0))),
        (
            Fault::SeveralFingers,
            through(&good, &(ink(&print(1)) * 0.7), 1),
        ),
        (Fault::Residue, through(&small, &(ink(&print(1)) * 0.15), 1)),
        (
            Fault::Noisy,
            through(&good, &noise((400, 320), 1.5, 0.3, 1), 1),
        ),
    ];
    let wrong = cases.map(|(fault, image)| (fault, verdict(&image)));
    let wrong = Vec::from_iter(
        wrong
            .iter()
            .filter(|(fault, (faults, quality))| !faults.contains(fault) || *quality > 0.65),
    );
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_stored_template_keeps_its_quality() {
    let template = Template::from_image(&through(&print(0), &(ink(&print(1)) * 0.7), 1)).unwrap();
    for template in [template.without_texture(), template] {
        let stored = Template::from_bytes(&template.to_bytes()).unwrap();
        assert_eq!(
            (stored.quality(), stored.to_bytes()),
            (template.quality(), template.to_bytes())
        );
        assert!(stored.quality() < 0.6);
    }
}
