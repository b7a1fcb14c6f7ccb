use std::fs;
use std::path::Path;

use minutia::dataset::{Dataset, Set};
use minutia::files::{NoteKind, Noted};
use minutia::{Angle, Image, Kind, Minutia};

use crate::assert_refused;

const HEADER: &str = "image\tx\ty\tdegrees\tkind\tconfidence\n";

/// Reads a folder of one print, `my thumb_1`, among stray files, with this reference table.
fn read(table: impl AsRef<[u8]>, needs_candidates: bool) -> minutia::Result<Noted<Vec<Set>>> {
    let folder = tempfile::tempdir()?;
    let at = |path| Path::join(folder.path(), path);
    for path in ["train/v1.2", "train/.cache", "minutiae/reference"] {
        fs::create_dir_all(at(path))?;
    }
    for path in [
        "train/notes.txt",
        "train/v1.2/Thumbs.db",
        "train/v1.2/._a_1.png",
    ] {
        fs::write(at(path), "")?;
    }
    Image::new(vec![7; 60 * 50], 60, 50, 500.0)?.save_png(at("train/v1.2/my thumb_1.PNG"))?;
    fs::write(at("minutiae/reference/v1.2.tsv"), table)?;
    let dataset = Dataset {
        needs_candidates,
        ..Dataset::new(folder.path())
    };
    dataset.sets("train")
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let plain = format!("{HEADER}my thumb_1\t10\t20.5\t90\tending\t0.75\n");
    let utf16 = "\u{feff}".encode_utf16().chain(plain.encode_utf16());
    let expected = Minutia {
        kind: Kind::Ending,
        quality: 0.75,
        ..Minutia::new(10.0, 20.5, Angle::from_degrees(90.0))
    };
    for table in [
        plain.clone().into_bytes(),
        format!("\u{feff}\n{}", plain.replace('\n', "\r\n\t\t\r\n")).into(),
        plain.replace('\n', "\r").into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        "id\tY\tX\timage\tkind\tconfidence\tdegrees\n1\t20.5\t10\t\"my thumb_1\"\tEnding\t.75\t90"
            .into(),
    ] {
        let print = &read(table, false).unwrap().value[0].prints[0];
        assert_eq!(print.reference, [expected]);
        assert_eq!(
            (&*print.finger, print.candidates.len()),
            ("v1.2/my thumb", 0)
        );
    }
}

#[test]
fn a_slip_in_the_labels_is_named() {
    for (row, cause) in [
        (
            "my thumb_1.PNG\t1\t2\t3\tending\t1",
            "no row has the image \"my thumb_1\"",
        ),
        (
            "my thumb_1\t1\t2\t3\tending\t85",
            "line 2: confidence is \"85\"",
        ),
        ("my thumb_1\t1\t2\t3\tfork\t1", "line 2: kind is \"fork\""),
        ("my thumb_1\t1\t55\t3\tending\t1", "outside the 60x50 image"),
    ] {
        assert_refused(read(format!("{HEADER}{row}"), false), cause);
    }
    let row = "my thumb_1\t1\t2\t3\tending\t1";
    assert_refused(read(row, false), "no column \"image\"");
    assert_refused(read(format!("{HEADER}{row}"), true), "mindtct");
}

#[test]
fn what_is_missing_or_left_out_is_noted() {
    let rows = "my thumb_1\t1\t2\t3\tending\t1\ngone_1\t1\t2\t3\tending\t1";
    let notes = read(format!("{HEADER}{rows}"), false).unwrap().notes;
    let [candidates, reference] = &notes[..] else {
        panic!("{notes:?}");
    };
    assert_eq!(candidates.kind, NoteKind::NoCandidates);
    assert!(candidates.path.ends_with("mindtct/v1.2.tsv"));
    assert!(
        matches!(&reference.kind, NoteKind::RowsWithoutImage { names, .. } if names == &["gone_1"])
    );
}
