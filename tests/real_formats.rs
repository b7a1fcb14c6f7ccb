//! Every sample file gives its stated answer.
#![cfg(feature = "image-files")]

mod data;

use std::fs;
use std::path::PathBuf;

use minutia::formats::*;
use minutia::{Angle, Image, Kind, Template};
use serde_json::Value;

fn sample(path: &str) -> PathBuf {
    data::root().unwrap().join("formats").join(path)
}

fn bytes(path: &str) -> Vec<u8> {
    fs::read(sample(path)).unwrap()
}

fn record(name: &str) -> Record {
    Record::from_bytes(&bytes(&format!("templates/{name}"))).unwrap()
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn every_image_decodes_to_its_expected_pixels() {
    let same = Image::open(sample("images/same-grey.png")).unwrap();
    let mut checked = 0;
    for entry in fs::read_dir(sample("images")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let (expected, worst, mean) = match name {
            _ if name.ends_with(".expected.png") => continue,
            _ if name.ends_with(".wsq") => (
                &Image::open(path.with_extension("expected.png")).unwrap(),
                1,
                1.0,
            ),
            "lossy-q90.jpg" => (&same, 32, 3.0),
            _ => (&same, 0, 0.0),
        };
        let ImageFile { image, resolution } = ImageFile::open(&path, None).unwrap();
        assert_eq!(
            (image.view().dim(), image.dpi()),
            (expected.view().dim(), 500.0),
            "{name}"
        );
        let errors = image
            .pixels()
            .iter()
            .zip(expected.pixels())
            .map(|(a, b)| u32::from(a.abs_diff(*b)));
        assert!(errors.clone().max().unwrap() <= worst, "{name}");
        assert!(
            errors.sum::<u32>() as f32 <= mean * image.pixels().len() as f32,
            "{name}"
        );
        match name {
            "same-no-dpi.png" | "same.pgm" => assert_eq!(resolution, ResolutionSource::Assumed),
            "same-grey.png" | "same-lzw.TIF" | "same-24bit.bmp" | "lossy-q90.jpg" => {
                assert_eq!(resolution, ResolutionSource::File, "{name}");
            }
            _ => {}
        }
        checked += 1;
    }
    assert_eq!(checked, 19);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn mindtcts_min_converts_to_its_xyt_and_m1() {
    let numbers = |text: &str| -> Vec<i32> {
        text.split_whitespace()
            .map(|n| n.parse().unwrap())
            .collect()
    };
    for name in ["101_1", "101_2", "102_1"] {
        let min = MinFile::from_bytes(&bytes(&format!("nbis/{name}.min"))).unwrap();
        let native = XytForm::Native { height: min.height };
        for (form, extension) in [(native, "xyt"), (XytForm::M1, "m1.xyt")] {
            let theirs = String::from_utf8(bytes(&format!("nbis/{name}.{extension}"))).unwrap();
            let ours = numbers(&write_xyt(&min.minutiae, form).unwrap());
            assert_eq!(ours.len(), numbers(&theirs).len());
            for (a, b) in ours.chunks(4).zip(numbers(&theirs).chunks(4)) {
                assert!(
                    a[..3] == b[..3] && a[3].abs_diff(b[3]) <= 1,
                    "{name}: {a:?} {b:?}"
                );
            }
            let read = read_xyt(theirs.as_bytes(), form).unwrap();
            assert_eq!(write_xyt(&read, form).unwrap(), theirs);
            let as_native = read_xyt(theirs.as_bytes(), native).unwrap();
            assert_eq!(looks_like_m1(&as_native), form == XytForm::M1, "{name}");
        }
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn sample_records_have_the_fields_of_their_json() {
    for (name, standard, degrees_a_step) in [
        ("iso19794p2v2005", Standard::Iso2005, 360.0 / 256.0),
        ("iso19794p2v2011", Standard::Iso2011, 360.0 / 256.0),
        ("ansi378v2004", Standard::Ansi2004, 2.0),
        ("ansi378v2009", Standard::Ansi2009, 2.0),
    ] {
        let record = record(&format!("{name}-sample.dat"));
        let json: Value =
            serde_json::from_slice(&bytes(&format!("templates/{name}-sample.json"))).unwrap();
        assert_eq!((record.standard(), record.views.len()), (standard, 2));
        assert_eq!([record.views[0].finger, record.views[1].finger], [7, 2]);
        for (view, stated) in record
            .views
            .iter()
            .zip(json["fingerprints"].as_array().unwrap())
        {
            let field = |name| stated.get(name).unwrap_or(&json[name]).as_u64().unwrap() as u16;
            assert_eq!(
                [
                    view.width,
                    view.height,
                    view.x_resolution,
                    view.y_resolution,
                    view.sensor,
                    view.number.into()
                ],
                [
                    "width",
                    "height",
                    "resolutionX",
                    "resolutionY",
                    "sensorId",
                    "view"
                ]
                .map(field)
            );
            let quality = stated
                .get("quality")
                .unwrap_or(&stated["qrecords"][0]["quality"]);
            assert_eq!(view.quality.map(u64::from), quality.as_u64());
            let blocks = stated["extensions"].as_array().unwrap().len()
                + usize::from(!stated["counts"].is_null());
            assert_eq!(view.extensions().unwrap().len(), blocks);
            assert_minutiae(view, stated["minutiae"].as_array().unwrap(), degrees_a_step);
        }
    }
}

fn assert_minutiae(view: &View, stated: &[Value], degrees_a_step: f32) {
    assert_eq!(view.minutiae.len(), stated.len());
    for (m, stated) in view.minutiae.iter().zip(stated) {
        let [x, y, angle, quality] = ["positionX", "positionY", "angle", "quality"]
            .map(|name| stated[name].as_f64().unwrap() as f32);
        assert_eq!((m.x, m.y, m.quality), (x, y, quality / 100.0));
        assert!(
            m.direction
                .degrees_to(Angle::from_degrees(angle * degrees_a_step))
                < 0.01
        );
        let kind = match stated["type"].as_str().unwrap() {
            "ENDING" => Kind::Ending,
            "BIFURCATION" => Kind::Bifurcation,
            _ => Kind::Unknown,
        };
        assert_eq!(m.kind, kind);
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn conforming_records_are_written_back_byte_for_byte() {
    // These two misstate their length by one, which is put right.
    let (ansi_2009, nist_iso) = ("ansi378v2009-sample.dat", "nist-iso19794p2v2005.raw");
    let secugen = [
        "secugen-101_1.iso",
        "secugen-101_2.iso",
        "secugen-102_1.iso",
    ];
    let others = [
        "iso19794p2v2005-sample.dat",
        "iso19794p2v2011-sample.dat",
        "nist-ansi378v2004.raw",
    ];
    for name in [&[ansi_2009, nist_iso][..], &secugen, &others].concat() {
        let (record, mut original) = (record(name), bytes(&format!("templates/{name}")));
        original[11] += u8::from(name == ansi_2009 || name == nist_iso);
        assert_eq!(
            record.encode(record.standard()).unwrap().bytes,
            original,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn nists_iso_sample_converts_to_its_ansi_twin() {
    let converted = record("nist-iso19794p2v2005.raw")
        .encode(Standard::Ansi2004)
        .unwrap();
    let converted = Record::from_bytes(&converted.bytes).unwrap();
    let twin = record("nist-ansi378v2004.raw");
    for (ours, theirs) in converted.views.iter().zip(&twin.views) {
        assert_eq!(
            (ours.minutiae.len(), ours.extensions()),
            (theirs.minutiae.len(), theirs.extensions())
        );
        for (a, b) in ours.minutiae.iter().zip(&theirs.minutiae) {
            assert!(a.is_near(b, 0.0, 2.01) && a.kind == b.kind, "{a:?} {b:?}");
        }
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn no_native_list_of_mindtcts_is_taken_for_m1() {
    let root = data::root().unwrap();
    let (mut prints, mut noticed) = (0, 0);
    for set in data::sets(&root, "test", "mindtct").unwrap() {
        for (name, print) in set.names.iter().zip(&set.prints) {
            assert!(!looks_like_m1(&print.candidates), "{}/{name}", set.name);
            let m1 = write_xyt(&print.candidates, XytForm::M1).unwrap();
            let misread = read_xyt(m1.as_bytes(), XytForm::Native { height: 0 }).unwrap();
            prints += 1;
            noticed += usize::from(looks_like_m1(&misread));
        }
    }
    println!("-m1 is noticed in {noticed} of {prints} prints");
    assert!(noticed * 100 >= prints * 95);
}

/// The vendor's images had been squeezed from 388x374 to 300x400.
fn unsqueezed(name: &str) -> Template {
    let (x_scale, y_scale) = (388.0 / 300.0, 374.0 / 400.0);
    let mut view = record(&format!("secugen-{name}.iso")).views.remove(0);
    for m in &mut view.minutiae {
        let (dx, dy) = m.direction.step();
        (m.x, m.y) = (m.x * x_scale, m.y * y_scale);
        m.direction = Angle::of_step(dx * x_scale, dy * y_scale);
    }
    Template::from_minutiae(&view.minutiae, view.dpi().unwrap()).unwrap()
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_vendors_record_matches_our_template_of_another_impression() {
    let ours = |name: &str| {
        let image = Image::open(sample(&format!("../test/fvc2002-db1b/{name}.png"))).unwrap();
        Template::from_image(&image).unwrap()
    };
    for (vendors, same, other) in [
        ("101_1", "101_2", "102_2"),
        ("101_2", "101_1", "102_1"),
        ("102_1", "102_2", "101_2"),
    ] {
        let record = unsqueezed(vendors);
        let [genuine, impostor] = [same, other].map(|name| record.compare(&ours(name)).unwrap());
        println!(
            "{vendors}: {} with {same}, {} with {other}",
            genuine.score, impostor.score
        );
        assert!(
            genuine.is_match(1e-4) && !impostor.is_match(1e-3),
            "{vendors}"
        );
    }
}
