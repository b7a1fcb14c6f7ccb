use minutia::files::{Conversion, Converted, NoteKind, Target, XytConvention};
use minutia::formats::{Record, Standard, View};
use minutia::synthetic::Impression;

use crate::containers::slap;
use crate::*;

const ISO: Target = Target::Record(Standard::Iso2005);

fn converted(bytes: &[u8], conversion: Conversion) -> Noted<Vec<Converted>> {
    let options = OpenOptions::default();
    conversion
        .run(file_of(bytes), &options, Engine::embedded())
        .unwrap()
}

fn views(bytes: &[u8], position: u8) -> Vec<View> {
    let mut conversion = Conversion::to(ISO);
    conversion.position = Some(position);
    let Noted { value, notes } = converted(bytes, conversion);
    assert_eq!(notes, []);
    Record::from_bytes(&value[0].bytes).unwrap().views
}

#[test]
fn an_image_gives_a_record_with_its_size_kinds_quality_and_position() {
    let image = Finger::new(1).print(1).image;
    let (view, template) = (
        views(&image.to_png().unwrap(), 7).remove(0),
        Template::from_image(&image).unwrap(),
    );
    assert_eq!(
        (view.width, view.height, view.dpi(), view.finger),
        (320, 400, Some(500.0), 7)
    );
    assert_eq!(
        view.quality,
        Some((100.0 * template.quality()).round() as u8)
    );
    assert!(view.minutiae.iter().all(|m| m.kind != Kind::Unknown));
    assert!(is_of(
        &Template::from_minutiae(&view.minutiae, 500.0).unwrap(),
        1
    ));
}

#[test]
fn a_slap_gives_a_view_or_a_text_for_each_finger() {
    let png = slap(&[1, 2]).to_png().unwrap();
    assert_eq!(
        Vec::from_iter(views(&png, 15).iter().map(|view| view.finger)),
        [6, 1]
    );
    assert_eq!(
        Vec::from_iter(views(&png, 0).iter().map(|view| view.number)),
        [0, 1]
    );
    let texts = converted(&png, Conversion::to(Target::Min)).value;
    assert_eq!(
        Vec::from_iter(texts.iter().map(|text| text.number)),
        [Some(1), Some(2)]
    );
    assert!(is_of(
        &fingers_in(&texts[1].bytes).unwrap().value[0].template,
        2
    ));
    assert!(views(&texts[1].bytes, 3)[0].quality > Some(50));
}

#[test]
fn text_loses_no_resolution_without_a_word() {
    let print = Finger::new(1)
        .press(&Impression::random(1).at_dpi(1000.0))
        .unwrap();
    let view = View::new(
        &print.minutiae,
        print.image.width(),
        print.image.height(),
        1000.0,
    );
    let record = Record::new(vec![view.unwrap()])
        .encode(Standard::Iso2005)
        .unwrap()
        .bytes;
    for target in [Target::Xyt(XytConvention::Native), Target::Min] {
        let mut conversion = Conversion::to(target);
        assert_eq!(
            converted(&record, conversion).notes[0].kind,
            NoteKind::ResolutionNotWritten(1000.0)
        );
        conversion.rescale = true;
        let Noted { value, notes } = converted(&record, conversion);
        assert_eq!(notes, []);
        assert!(is_of(
            &fingers_in(&value[0].bytes).unwrap().value[0].template,
            1
        ));
    }
}
