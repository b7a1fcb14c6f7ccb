use minutia::formats::ImageFile;

use crate::containers::*;
use crate::*;

fn every_layout(images: &[Stored]) -> [Vec<u8>; 3] {
    [
        iso_2005(images, false),
        iso_2005(images, true),
        iso_2011(images),
    ]
}

#[test]
fn every_view_is_read_with_its_position() {
    for mut bytes in every_layout(&[Stored::generated(1, 7), Stored::generated(2, 8)]) {
        bytes.extend([0; 40]);
        let fingers = fingers_in(&bytes).unwrap().value;
        let labels = fingers
            .iter()
            .map(|f| (f.label.position, f.label.impression));
        assert_eq!(Vec::from_iter(labels), [(7, 1), (8, 1)]);
        assert!(is_of(&fingers[0].template, 1) && is_of(&fingers[1].template, 2));
    }
}

#[test]
fn jpeg_2000_inside_has_the_records_resolution() {
    let jp2 = include_bytes!("../golden/images/generated.jp2");
    let stored = Stored {
        resolution: (2, 224),
        ..Stored::generated(1, 0).compressed(jp2.into())
    };
    for bytes in every_layout(&[stored]) {
        let image = ImageFile::from_bytes(&bytes, None).unwrap().image;
        assert_eq!((image.width(), image.dpi()), (320, 569.0));
    }
}

#[test]
fn raw_pixels_of_any_depth_become_grey() {
    for (bits, compression, bytes) in [
        (4, 0, &[0, 5, 10, 15][..]),
        (4, 1, &[0x05, 0xaf]),
        (2, 1, &[0b0001_1011]),
        (2, 1, &[0b0001_0000, 0b1011_0000]),
        (12, 0, &[0, 0, 5, 0x55, 10, 0xaa, 15, 0xff]),
    ] {
        let stored = Stored {
            bits,
            compression,
            ..Stored::raw(2, bytes)
        };
        let file = ImageFile::from_bytes(&iso_2011(&[stored]), None).unwrap();
        assert_eq!(file.image.pixels(), [0, 85, 170, 255], "{bytes:?}");
    }
    let short = iso_2011(&[Stored::raw(3, &[0; 8])]);
    assert_refused(
        ImageFile::from_bytes(&short, None),
        "take 9 bytes, but there are 8",
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn raw_pixels_round_trip(side in 1..20u16, seed: u64) {
        let mut pixels = vec![0; usize::from(side * side)];
        fastrand::Rng::with_seed(seed).fill(&mut pixels);
        for bytes in every_layout(&[Stored::raw(side, &pixels)]) {
            assert_eq!(ImageFile::from_bytes(&bytes, None).unwrap().image.pixels(), pixels);
        }
    }

    #[test]
    fn a_damaged_record_is_read_or_gives_one_line(damage in any_damage()) {
        for bytes in every_layout(&[Stored::raw(3, &[7; 9])]) {
            assert_one_line(ImageFile::from_bytes(&damaged(bytes, &damage), None));
        }
    }
}
