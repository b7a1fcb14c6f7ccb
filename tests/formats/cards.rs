use minutia::formats::{CardForm, read_card};

use crate::containers::compact_card;
use crate::*;

#[test]
fn a_card_record_matches_once_its_form_is_stated() {
    let bytes = compact_card(&Finger::new(1).print(1).minutiae);
    assert_refused(fingers_in(&bytes), "a card record its form");
    let options = OpenOptions {
        card: Some(CardForm::Compact),
        ..OpenOptions::default()
    };
    let opened = options.fingers(Input::Bytes(&bytes), Wanted::Any, Engine::embedded());
    assert!(is_of(&opened.unwrap().value[0].template, 1));
    assert_refused(
        read_card(&bytes[1..], CardForm::Compact),
        "not minutiae of 3 each",
    );
}

#[test]
fn both_forms_are_in_millimetres_bare_or_in_their_data_object() {
    for (form, bytes) in [
        (CardForm::Compact, &[127, 254, 0x90][..]),
        (CardForm::Compact, &[127, 254, 0x90, 0, 0, 0, 255, 255, 255]),
        (CardForm::Compact, &[0x81, 3, 127, 254, 0x90]),
        (
            CardForm::Compact,
            &[0x7f, 0x2e, 0x81, 8, 0x82, 1, 0, 0x81, 3, 127, 254, 0x90],
        ),
        (CardForm::Normal, &[0x84, 0xf6, 0x09, 0xec, 64]),
    ] {
        let read = read_card(bytes, form).unwrap();
        let expected = Minutia::new(250.0, 500.0, Angle::from_degrees(90.0));
        assert!(
            read.len() == 1 && read[0].is_near(&expected, 0.01, 0.01),
            "{read:?}"
        );
        assert_eq!(read[0].kind, Kind::Bifurcation);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_compact_card_keeps_minutiae_to_a_pixel(mut minutiae in any_minutiae(60)) {
        minutiae.retain(|m| m.x.max(m.y) < 500.0);
        let read = read_card(&compact_card(&minutiae), CardForm::Compact).unwrap();
        assert_eq!(read.len(), minutiae.len());
        assert!(read.iter().zip(&minutiae).all(|(a, b)| a.is_near(b, 1.4, 2.82)));
    }

    #[test]
    fn any_bytes_are_read_or_give_one_line(bytes: Vec<u8>) {
        for form in [CardForm::Compact, CardForm::Normal] {
            assert_one_line(read_card(&[&[0x7f, 0x2e][..], &bytes].concat(), form));
        }
    }
}
