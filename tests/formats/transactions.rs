use minutia::Image;
use minutia::files::NoteKind;
use minutia::formats::{ImageFile, Record};

use crate::containers::*;
use crate::*;

/// Each finger's position, once it is known to be the generated finger that `expected` has there.
fn positions(bytes: &[u8], expected: &[u64]) -> Vec<u8> {
    let fingers = fingers_in(bytes).unwrap().value;
    assert_eq!(fingers.len(), expected.len());
    for (finger, &expected) in fingers.iter().zip(expected) {
        assert!(is_of(&finger.template, expected), "{expected}");
    }
    fingers.iter().map(|finger| finger.label.position).collect()
}

#[test]
fn every_finger_record_is_read_and_the_others_are_passed_over() {
    let print = Finger::new(2).print(1);
    let wsq = wsq_codec::encode(print.image.pixels(), 320, 400, &Default::default()).unwrap();
    let bytes = transaction(&[
        tagged(2, &[(3, b"text")]),
        type_4(&Stored::generated(1, 11)),
        (8, vec![0, 0, 0, 6, 0x1c, 0x1d]),
        type_4(&Stored::generated(2, 2).compressed(wsq)),
        type_9(&Finger::new(3).print(1).minutiae, 3),
        tagged(9, &[(12, b"001\x1f01320715248")]),
        tagged(10, &[(999, b"\xff\xd8\xff a face \x1d14.001:")]),
        tagged_image(13, &Stored::generated(4, 0), &[]),
        tagged(14, &[(13, b"6"), (18, b"6\x1fXX")]),
        tagged_image(14, &Stored::generated(5, 7), &[]),
    ]);
    assert_eq!(positions(&bytes, &[1, 2, 3, 4, 5]), [1, 2, 3, 0, 7]);
    let view = Record::from_bytes(&bytes).unwrap().views.remove(0);
    assert_eq!(
        (view.width, view.dpi(), view.quality),
        (320, Some(500.0), Some(90))
    );
    assert_refused(ImageFile::from_bytes(&bytes, None), "it holds 4 images");
    assert_refused(
        fingers_in(&transaction(&[tagged(10, &[])])),
        "the types [1, 10]",
    );
}

#[test]
fn a_slaps_fingers_get_their_positions() {
    let of = |fingers: &[u64], position, more: &[(u32, &[u8])]| {
        transaction(&[tagged_image(
            14,
            &Stored::of(&slap(fingers), position),
            more,
        )])
    };
    assert_eq!(
        positions(&of(&[1, 2, 3, 4], 13, &[]), &[1, 2, 3, 4]),
        [2, 3, 4, 5]
    );
    assert_eq!(positions(&of(&[1, 2], 15, &[]), &[1, 2]), [6, 1]);
    let amputated = of(&[1, 2, 3], 14, &[(18, b"9\x1fXX")]);
    assert_eq!(positions(&amputated, &[1, 2, 3]), [10, 8, 7]);

    let unexplained = fingers_in(&of(&[1, 2, 3], 14, &[])).unwrap();
    assert!(
        unexplained
            .value
            .iter()
            .all(|finger| finger.label.position == 0)
    );
    assert_eq!(
        unexplained.notes[0].kind,
        NoteKind::PositionsUnknown { slap: 14, found: 3 }
    );
}

#[test]
fn the_containers_resolution_wins_in_either_unit() {
    let png = Image::new(vec![9; 16], 4, 4, 300.0)
        .unwrap()
        .to_png()
        .unwrap();
    let stored = Stored::raw(4, &[]).compressed(png);
    let dpi = |bytes: Vec<u8>| ImageFile::from_bytes(&bytes, None).unwrap().image.dpi();
    for (resolution, expected) in [
        ((1, 1000), 1000.0),
        ((2, 394), 1000.0),
        ((2, 500), 500.0),
        ((1, 197), 500.0),
        ((0, 1), 300.0),
    ] {
        let stored = Stored {
            resolution,
            ..stored.clone()
        };
        assert_eq!(
            dpi(transaction(&[tagged_image(14, &stored, &[])])),
            expected
        );
    }
    for (per_mm, expected) in [("39.37", 1000.0), ("19.68", 500.0), ("00.00", 500.0)] {
        assert_eq!(dpi(transaction_at(per_mm, &[type_4(&stored)])), expected);
    }
}

#[test]
fn one_bad_image_is_left_out_with_a_note_and_the_others_keep_their_numbers() {
    let bad = Stored::raw(9, &[]).compressed(b"\x89PNG damaged".into());
    let blank = Stored::raw(200, &[255; 200 * 200]);
    let opened = fingers_in(&transaction(
        &[bad, blank, Stored::generated(1, 3)].map(|i| type_4(&i)),
    ));
    let Noted { value, notes } = opened.unwrap();
    assert_eq!(
        Vec::from_iter(value.iter().map(|f| f.name("card"))),
        ["card#3"]
    );
    let left_out = notes.iter().map(|note| match note.kind {
        NoteKind::PrintLeftOut {
            number,
            is_unreadable,
            ..
        } => (number, is_unreadable),
        _ => panic!("{note}"),
    });
    assert_eq!(Vec::from_iter(left_out), [(1, true), (2, false)]);
}

fn small() -> Vec<u8> {
    let image = Stored::raw(3, &[7; 9]);
    let minutiae = [Minutia::new(5.0, 6.0, Angle::ZERO)];
    transaction(&[
        type_4(&image),
        type_9(&minutiae, 1),
        tagged_image(14, &image, &[]),
    ])
}

#[test]
fn every_cut_is_refused() {
    let bytes = small();
    Record::from_bytes(&bytes).unwrap();
    for length in 0..bytes.len() {
        assert!(Record::from_bytes(&bytes[..length]).is_err(), "{length}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn type_9_minutiae_are_read_as_they_were_written(mut minutiae in any_minutiae(40)) {
        minutiae.iter_mut().for_each(|m| (m.x, m.y, m.quality) = (m.x.round(), m.y.round(), 0.8));
        let record = Record::from_bytes(&transaction(&[type_9(&minutiae, 4)])).unwrap();
        assert_rounded(&record.views[0].minutiae, &minutiae, 1.0);
    }

    #[test]
    fn a_damaged_transaction_is_read_or_gives_one_line(damage in any_damage()) {
        assert_one_line(OpenOptions::default().prints(file_of(damaged(small(), &damage))));
    }
}
