use minutia::formats::*;
use minutia::{Angle, Kind, Minutia};
use proptest::prelude::*;

use crate::*;

const NATIVE: XytForm = XytForm::Native { height: SIDE };
const XYT: &str = "10 580 270 50\n30 560 5 100\n";
const MIN: &str = "Image (w,h) 300 400\n\n2 Minutiae Detected\n\n   \
    0 :   10,   20 :  0 :  0.500 :RIG : APP :  0 :   30,  40;  2 \n   \
    1 :   30,   40 : 31 :  0.125 :BIF : DIS :  2 \n";

#[test]
fn all_32_directions_follow_mindtcts_formulas() {
    for d in 0..32 {
        let minutia = Minutia::new(3.0, 4.0, direction_from_mindtct(d));
        let clockwise = (45 * d + 2) / 4;
        let [native, m1] = [NATIVE, XytForm::M1].map(|form| XytRow::from_minutia(&minutia, form));
        assert_eq!(
            (native.y, native.theta),
            (596, (270 - clockwise).rem_euclid(360))
        );
        assert_eq!((m1.y, m1.theta), (4, (90 - clockwise).rem_euclid(360) / 2));
        assert_eq!(direction_to_mindtct(minutia.direction), d);
        assert_eq!(direction_to_mindtct(native.to_minutia(NATIVE).direction), d);
    }
}

#[test]
fn xyt_reads_the_same_however_it_was_saved() {
    let clean = read_xyt(XYT.as_bytes(), NATIVE).unwrap();
    let up = Minutia::new(10.0, 20.0, Angle::from_degrees(90.0));
    assert_eq!(clean[0], Minutia { quality: 0.5, ..up });
    let utf16 = format!("\u{feff}{XYT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        XYT.replace('\n', "\r\n"),
        XYT.replace('\n', "\r"),
        XYT.replace('\n', " \n\n"),
        XYT.replace(' ', "\t"),
        XYT.replace(' ', ", "),
        XYT.replace(' ', ".0;"),
        XYT.trim().into(),
        format!("\u{feff}{XYT}"),
        format!("# right thumb\nX Y Theta Quality\n{XYT}"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(FileKind::of(&bytes), Some(FileKind::Xyt));
        assert_eq!(
            read_xyt(&bytes, NATIVE).unwrap(),
            clean,
            "{}",
            bytes.escape_ascii()
        );
    }
    assert_eq!(read_xyt(b"10 580 -90", NATIVE).unwrap(), [up]);
    assert_eq!(read_xyt(b"", NATIVE).unwrap(), []);
}

#[test]
fn a_bad_xyt_row_is_named_by_its_line() {
    for (text, cause) in [
        ("1 2 3\r\n\r\n1 2", "line 3: x y theta"),
        ("1 2 3 4\n1 2 3", "line 2: 3 columns"),
        ("1 NaN 3", "y is \"NaN\""),
        ("1e30 2 3", "x is \"1e30\""),
        ("1 2 400", "theta is \"400\""),
        ("1 2 3 101", "quality is \"101\""),
        ("1,5 2,5 3", "y is \"5 2\""),
        ("y x theta\n1 2 3", "x is \"y\""),
    ] {
        assert_refused(read_xyt(text.as_bytes(), NATIVE), cause);
    }
    assert_refused(read_xyt(XYT.as_bytes(), XytForm::M1), "-m1");
}

#[test]
fn m1_read_as_native_is_noticed() {
    let print: Vec<_> = (0..32)
        .map(|d| Minutia::new(9.0, 9.0, direction_from_mindtct(d)))
        .collect();
    for form in [NATIVE, XytForm::M1] {
        let read = read_xyt(write_xyt(&print, form).unwrap().as_bytes(), NATIVE).unwrap();
        assert_eq!(looks_like_m1(&read), form == XytForm::M1);
    }
}

#[test]
fn a_min_file_gives_its_size_and_kinds_and_must_be_whole() {
    let saved = format!("\u{feff}\r\n{}", MIN.replace('\n', "\r\n"));
    for text in [MIN, &saved, &MIN.replace(' ', "\t")] {
        assert_eq!(FileKind::of(text.as_bytes()), Some(FileKind::Min));
        let file = MinFile::from_bytes(text.as_bytes()).unwrap();
        assert_eq!((file.width, file.height), (300, 400));
        let fork = Minutia::new(30.0, 40.0, Angle::from_degrees(101.25));
        assert_eq!(
            file.minutiae[1],
            Minutia {
                kind: Kind::Bifurcation,
                quality: 0.125,
                ..fork
            }
        );
        assert_eq!(file.to_text().unwrap(), MIN.replace(":   30,  40;  2 ", ""));
    }
    let cut = &MIN[..MIN.rfind("   1 :").unwrap()];
    assert_refused(
        MinFile::from_bytes(cut.as_bytes()),
        "states 2 minutiae, but 1",
    );
    assert_refused(
        MinFile::from_bytes(MIN.replace(" 31 ", " 32 ").as_bytes()),
        "line 6",
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_round_trips(minutiae in any_minutiae(40)) {
        for (form, degrees) in [(NATIVE, 0.5), (XytForm::M1, 1.5)] {
            let text = write_xyt(&minutiae, form).unwrap();
            let read = read_xyt(text.as_bytes(), form).unwrap();
            assert_rounded(&read, &minutiae, degrees);
            assert_eq!(write_xyt(&read, form).unwrap(), text);
        }
        let file = MinFile { width: SIDE, height: SIDE, minutiae };
        let read = MinFile::from_bytes(file.to_text().unwrap().as_bytes()).unwrap();
        assert_rounded(&read.minutiae, &file.minutiae, 5.625);
    }

    #[test]
    fn whatever_is_written_can_be_read(values in prop::array::uniform4(prop::num::f32::ANY)) {
        let [x, y, degrees, quality] = values;
        let minutiae = vec![Minutia { quality, ..Minutia::new(x, y, Angle::from_degrees(degrees)) }];
        XytRow::from_minutia(&minutiae[0], NATIVE).to_minutia(NATIVE);
        if let Ok(text) = write_xyt(&minutiae, NATIVE) {
            assert_eq!(read_xyt(text.as_bytes(), NATIVE).unwrap()[0].x, x.round());
        }
        if let Ok(text) = (MinFile { width: 1, height: 1, minutiae }).to_text() {
            assert_eq!(MinFile::from_bytes(text.as_bytes()).unwrap().minutiae[0].y, y.round());
        }
    }

    #[test]
    fn damaged_text_is_refused_or_usable(damage in any_damage()) {
        if let Ok(minutiae) = read_xyt(&damaged(XYT.into(), &damage), NATIVE) {
            write_xyt(&minutiae, NATIVE).unwrap();
        }
        if let Ok(file) = MinFile::from_bytes(&damaged(MIN.into(), &damage)) {
            file.to_text().unwrap();
        }
    }
}
