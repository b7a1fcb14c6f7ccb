use minutia::formats::Standard::{Ansi2004, Ansi2009, Iso2005, Iso2011};
use minutia::formats::*;
use minutia::{Angle, Kind, Minutia};
use proptest::prelude::*;

use crate::*;

const STANDARDS: [Standard; 4] = [Iso2005, Iso2011, Ansi2004, Ansi2009];

fn view(minutiae: &[Minutia]) -> View {
    View::new(minutiae, SIDE, SIDE, 500.0).unwrap()
}

fn one_fork() -> View {
    let up = Minutia::new(258.0, 3.0, Angle::from_degrees(90.0));
    view(&[Minutia {
        kind: Kind::Bifurcation,
        quality: 0.5,
        ..up
    }])
}

fn encode(views: &[View], standard: Standard) -> Encoded {
    Record::new(views.to_vec()).encode(standard).unwrap()
}

fn through(view: &View, standard: Standard) -> View {
    let bytes = encode(std::slice::from_ref(view), standard).bytes;
    Record::from_bytes(&bytes).unwrap().views.remove(0)
}

fn block(kind: u16, data: &[u8]) -> Extension {
    Extension {
        kind,
        data: data.into(),
    }
}

#[test]
fn the_first_editions_are_laid_out_byte_for_byte() {
    let shared = [
        0, 0, 2, 88, 2, 88, 0, 197, 0, 197, 1, 0, 0, 0, 0, 1, 0x81, 2, 0, 3,
    ];
    let iso = [&b"FMR\0 20\0\0\0\0\x24"[..], &shared, &[64, 50, 0, 0]];
    let ansi = [
        &b"FMR\0 20\0\0\x26\x01\x03\0\0"[..],
        &shared,
        &[45, 50, 0, 0],
    ];
    assert_eq!(encode(&[one_fork()], Iso2005).bytes, iso.concat());
    assert_eq!(encode(&[one_fork()], Ansi2004).bytes, ansi.concat());
}

#[test]
fn more_than_255_minutiae_keep_the_best_in_order_and_say_so() {
    let minutia = |i: usize| Minutia {
        quality: if i % 20 < 3 { 0.1 } else { 0.9 },
        ..Minutia::new(i as f32, 1.0, Angle::ZERO)
    };
    let mut crowded = view(&(0..300).map(minutia).collect::<Vec<_>>());
    let blocks = [block(1, &[0, 1, 2, 3]), block(0x0221, b"vendor")];
    crowded.set_extensions(&blocks, Iso2005).unwrap();
    let best: Vec<_> = (0..300).filter(|i| i % 20 >= 3).map(minutia).collect();
    for standard in STANDARDS {
        let encoded = encode(&[crowded.clone()], standard);
        assert_eq!(
            (encoded.dropped_minutiae, encoded.dropped_extensions),
            (45, 1)
        );
        let read = through(&crowded, standard);
        assert_eq!(read.minutiae, best);
        assert_eq!(read.extensions().unwrap(), blocks[1..]);
    }
}

#[test]
fn records_past_64_kilobytes_are_still_told_apart() {
    let full = view(&[one_fork().minutiae[0]; 255]);
    for standard in STANDARDS {
        let record = Record::from_bytes(&encode(&vec![full.clone(); 255], standard).bytes).unwrap();
        assert_eq!((record.standard(), record.views.len()), (standard, 255));
    }
    assert_refused(
        Record::new(vec![full; 256]).encode(Iso2005),
        "number of views",
    );
}

#[test]
fn records_whose_headers_suit_another_standard_are_told_apart_by_their_length() {
    let mut empty = Record::new(Vec::new());
    empty.vendor = 0;
    let mut heavy = one_fork();
    heavy
        .set_extensions(&[block(0x0221, &[7; 60_000])], Iso2005)
        .unwrap();
    for record in [empty, Record::new(vec![heavy; 30])] {
        for standard in STANDARDS {
            let read = Record::from_bytes(&record.encode(standard).unwrap().bytes).unwrap();
            assert_eq!(
                (read.standard(), read.views.len()),
                (standard, record.views.len())
            );
        }
    }
}

#[test]
fn cores_and_deltas_are_translated_between_iso_and_ansi() {
    let iso = [block(
        2,
        &[1, 0x40, 9, 0, 8, 64, 1, 0x40, 7, 0, 6, 0, 128, 192],
    )];
    let ansi = [block(
        2,
        &[0x41, 0, 9, 0, 8, 45, 0x41, 0, 7, 0, 6, 0, 90, 135],
    )];
    let mut view = one_fork();
    view.set_extensions(&iso, Iso2005).unwrap();
    let converted = through(&view, Ansi2004);
    assert_eq!(converted.extensions().unwrap(), ansi);
    assert_eq!(through(&converted, Iso2011).extensions().unwrap(), iso);
}

#[test]
fn unequal_resolutions_are_kept_and_can_be_made_square() {
    let mut flat = one_fork();
    flat.x_resolution = 394;
    for standard in STANDARDS {
        let read = through(&flat, standard);
        assert_eq!(
            (read.x_resolution, read.y_resolution, read.dpi()),
            (394, 197, None)
        );
        let square = read.with_square_pixels();
        assert_eq!(
            (square.width, square.height, square.dpi()),
            (600, 1200, Some(1000.0))
        );
        assert_eq!((square.minutiae[0].x, square.minutiae[0].y), (258.0, 6.5));
    }
    assert_refused(
        Record::new(vec![flat, one_fork()]).encode(Iso2005),
        "differ in resolution",
    );
}

#[test]
fn unreported_quality_reads_as_full_and_a_tiny_one_stays_tiny() {
    let mut unreported = one_fork();
    unreported.has_minutia_quality = false;
    let tiny = view(&[Minutia {
        quality: 0.001,
        ..one_fork().minutiae[0]
    }]);
    for standard in STANDARDS {
        let read = through(&unreported, standard);
        assert_eq!(
            (read.has_minutia_quality, read.minutiae[0].quality),
            (false, 1.0)
        );
        assert!(through(&tiny, standard).minutiae[0].quality <= 0.01);
    }
}

#[test]
fn a_first_editions_view_quality_over_100_is_none() {
    let mut bytes = encode(&[one_fork()], Iso2005).bytes;
    for (stored, quality) in [(0, None), (100, Some(100)), (254, None)] {
        bytes[26] = stored;
        assert_eq!(
            Record::from_bytes(&bytes).unwrap().views[0].quality,
            quality
        );
    }
}

#[test]
fn the_amendment_of_2009_is_read_as_2009() {
    let mut bytes = encode(&[one_fork()], Ansi2009).bytes;
    let record = Record::from_bytes(&bytes).unwrap();
    bytes[4..7].copy_from_slice(b"035");
    assert_eq!(Record::from_bytes(&bytes).unwrap(), record);
}

#[test]
fn an_extension_area_that_states_one_byte_too_many_is_read_and_put_right() {
    let mut view = one_fork();
    view.set_extensions(&[block(2, &[1, 0, 9, 0, 8, 0])], Iso2005)
        .unwrap();
    let right = encode(&[view.clone(), view], Iso2005).bytes;
    let mut bytes = right.clone();
    // Each view's area and its one block.
    for at in [35, 39, 57, 61] {
        assert_eq!(bytes[at], 10);
        bytes[at] += 1;
    }
    assert_eq!(
        Record::from_bytes(&bytes)
            .unwrap()
            .encode(Iso2005)
            .unwrap()
            .bytes,
        right
    );
    assert_refused(Record::from_bytes(&right[..right.len() - 1]), "cut short");
}

#[test]
fn a_block_whose_length_leaves_its_header_out_is_read_whole() {
    // Its last four bytes would pass for an empty block.
    let blocks = [block(1, &[0, 1, 2, 3, 2, 0, 4])];
    let mut view = one_fork();
    view.set_extensions(&blocks, Iso2005).unwrap();
    let mut bytes = encode(&[view], Iso2005).bytes;
    bytes[39] -= 4;
    assert_eq!(
        Record::from_bytes(&bytes).unwrap().views[0]
            .extensions()
            .unwrap(),
        blocks
    );
}

#[test]
fn ridge_counts_are_translated_to_and_from_iso_2011() {
    let first = [block(1, &[1, 1, 2, 0, 1, 3, 4, 1, 0, 0])];
    let mut view = one_fork();
    view.set_extensions(&first, Iso2005).unwrap();
    let later = through(&view, Iso2011);
    assert_eq!(
        later.extensions().unwrap(),
        [block(1, &[1, 1, 2, 1, 1, 3, 5, 1, 255, 255])]
    );
    assert_eq!(through(&later, Ansi2004).extensions().unwrap(), first);
}

#[test]
fn codes_that_a_standard_lacks_are_translated_counted_or_refused() {
    let coded = |finger, impression| {
        let mut view = one_fork();
        (view.finger, view.impression) = (finger, impression);
        view
    };
    let written = |view: View, standard| {
        let read = through(&view, standard);
        (
            read.finger,
            read.impression,
            encode(&[view], standard).replaced_codes,
        )
    };
    assert_eq!(written(coded(13, 24), Iso2011), (13, 24, 0));
    assert_eq!(written(coded(13, 24), Ansi2004), (0, 9, 1));
    assert_eq!(written(coded(12, 21), Iso2005), (6, 1, 0));
    assert_eq!(written(coded(2, 7), Iso2005), (2, 2, 1));
    // Nine is contactless in one standard, and a vertical roll in another.
    assert_eq!(
        written(through(&coded(2, 24), Ansi2004), Iso2011),
        (2, 24, 0)
    );
    assert_eq!(written(through(&coded(2, 9), Iso2011), Ansi2004), (2, 1, 0));
    assert_refused(
        Record::new(vec![coded(2, 24)]).encode(Iso2005),
        "contactless",
    );
}

#[test]
fn a_quality_that_failed_or_was_not_reported_is_not_the_best() {
    let mut bytes = encode(&[view(&[one_fork().minutiae[0]; 3])], Iso2011).bytes;
    let end = bytes.len() - 2;
    (bytes[end - 13], bytes[end - 7]) = (255, 254);
    let read = Record::from_bytes(&bytes).unwrap().views.remove(0);
    assert_eq!(
        Vec::from_iter(read.minutiae.iter().map(|m| m.quality)),
        [0.0, 0.25, 0.5]
    );
}

#[test]
fn positions_never_wrap() {
    let at = |x| [Minutia::new(x, 0.0, Angle::ZERO)];
    assert_refused(
        View::new(&at(601.0), SIDE, SIDE, 500.0),
        "outside the 600x600 image",
    );
    for x in [-1.0, 16_384.0, f32::NAN] {
        let mut view = one_fork();
        view.minutiae = at(x).into();
        assert_refused(Record::new(vec![view]).encode(Iso2005), "index 0");
    }
}

#[test]
fn every_cut_and_a_lowered_count_are_refused() {
    for standard in STANDARDS {
        let bytes = encode(&[one_fork(), one_fork()], standard).bytes;
        for length in 0..bytes.len() {
            assert!(
                Record::from_bytes(&bytes[..length]).is_err(),
                "{standard:?} {length}"
            );
        }
    }
    let mut bytes = encode(&[one_fork(), one_fork()], Iso2005).bytes;
    bytes[22] = 1;
    assert_refused(Record::from_bytes(&bytes), "states 48 bytes");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn records_round_trip_with_padding(
        lists in prop::collection::vec(any_minutiae(30), 1..4),
        vendor: u16,
        data: Vec<u8>,
        padding: Vec<u8>,
    ) {
        let mut record = Record::new(lists.iter().map(|minutiae| view(minutiae)).collect());
        record.vendor = vendor;
        let blocks = [block(0x0221, &data)];
        record.views[0].set_extensions(&blocks, Iso2005).unwrap();
        for standard in STANDARDS {
            let bytes = record.encode(standard).unwrap().bytes;
            let read = Record::from_bytes(&[&bytes[..], &padding].concat()).unwrap();
            assert_eq!((read.standard(), read.views.len()), (standard, lists.len()));
            assert_eq!(read.views[0].extensions().unwrap(), blocks);
            for (view, minutiae) in read.views.iter().zip(&lists) {
                assert_rounded(&view.minutiae, minutiae, 1.0);
                assert!(view.minutiae.iter().zip(minutiae).all(|(a, b)| a.kind == b.kind));
                assert_eq!(view.dpi(), Some(500.0));
            }
            assert_eq!(read.encode(standard).unwrap().bytes, bytes);
        }
    }

    #[test]
    fn a_damaged_record_is_refused_or_can_be_written_again(damage in any_damage()) {
        for standard in STANDARDS {
            let bytes = damaged(encode(&[one_fork(), one_fork()], standard).bytes, &damage);
            if let Ok(record) = Record::from_bytes(&bytes) {
                record.encode(record.standard()).unwrap();
            }
        }
    }
}
