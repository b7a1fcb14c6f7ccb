use std::fs;

use minutia::files::{Conversion, NoteKind, OpenOptions, Print, Target, Wanted, XytConvention};
use minutia::formats::*;
use minutia::synthetic::Finger;
use minutia::{Engine, Error, Image, Minutia, Template};

use crate::{assert_refused, assert_rounded, file_of, fingers_in, is_of};

#[test]
fn a_folder_lists_its_prints_and_names_a_clash() {
    let folder = tempfile::tempdir().unwrap();
    let add = |name: &str| fs::write(folder.path().join(name), "").unwrap();
    let list = || OpenOptions::default().image_files(folder.path());
    assert_refused(list(), "no files ending in");
    let names = [
        "b_2.TIF",
        "left thumb_a_1.png",
        "b_1.wsq",
        "._b_1.wsq",
        "Thumbs.db",
        "b_1.xyt",
    ];
    names.into_iter().for_each(add);
    fs::create_dir(folder.path().join("old.png")).unwrap();
    let prints = list().unwrap();
    let found: Vec<_> = prints.iter().map(|p| &*p.name).collect();
    assert_eq!(found, ["b_1", "b_2", "left thumb_a_1"]);
    add("b_2.png");
    assert_refused(list(), "b_2.png have the same name");
}

#[test]
fn files_are_told_apart_by_content_and_checked_against_their_image() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, inputs) = (file.path(), OpenOptions::default());
    let image = Image::new(vec![7; 60 * 50], 60, 50, 500.0).unwrap();
    let minutia = |d| Minutia::new(d as f32, 9.0, direction_from_mindtct(d));
    let minutiae: Vec<_> = (0..32).map(minutia).collect();

    image.save_png(path).unwrap();
    assert!(matches!(inputs.first_print(path).unwrap().value, Print::Image(read) if read == image));
    fs::write(path, image.pixels()).unwrap();
    assert_refused(inputs.first_print(path), "raw pixels need their size");
    assert_eq!(
        OpenOptions {
            size: Some((60, 50)),
            ..inputs
        }
        .image(path)
        .unwrap()
        .value,
        image
    );

    fs::write(path, write_xyt(&minutiae, XytForm::M1).unwrap()).unwrap();
    assert_refused(inputs.candidates(path, &image), "as in -m1");
    let m1 = OpenOptions {
        xyt: Some(XytConvention::M1),
        ..inputs
    };
    assert_eq!(m1.candidates(path, &image).unwrap().value[0], minutiae[0]);

    let view = View::new(&minutiae, 60, 51, 500.0).unwrap();
    fs::write(
        path,
        Record::new(vec![view])
            .encode(Standard::Ansi2009)
            .unwrap()
            .bytes,
    )
    .unwrap();
    assert_eq!(
        inputs.minutiae(path).unwrap().value.minutiae[0],
        minutiae[0]
    );
    assert_refused(inputs.candidates(path, &image), "do not fit the image");
}

#[test]
fn a_record_gives_a_print_for_each_view_or_the_first_with_a_note() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let minutia = |x| Minutia::new(x, 9.0, direction_from_mindtct(0));
    let views = [10.0, 20.0].map(|x| View::new(&[minutia(x)], 60, 50, 500.0).unwrap());
    let record = Record::new(views.into()).encode(Standard::Iso2005).unwrap();
    fs::write(&file, record.bytes).unwrap();
    let x = |print: &Print| match print {
        Print::Minutiae(list) => list.minutiae[0].x,
        other => panic!("{other:?}"),
    };

    let all = OpenOptions::default().prints(&file).unwrap();
    assert_eq!(
        Vec::from_iter(all.value.iter().map(|entry| x(&entry.print))),
        [10.0, 20.0]
    );
    assert_eq!(all.notes, []);
    let first = OpenOptions::default().first_print(&file).unwrap();
    assert_eq!(x(&first.value), 10.0);
    assert_eq!(first.notes[0].kind, NoteKind::FirstViewOnly(2));
    assert_eq!(first.notes[0].path, file.path());

    let to_m1 = |view| {
        let mut conversion = Conversion::to(Target::Xyt(XytConvention::M1));
        conversion.view = view;
        conversion.run(&file, &OpenOptions::default(), Engine::embedded())
    };
    assert!(to_m1(Some(2)).unwrap().value[0].bytes.starts_with(b"20 9 "));
    assert_refused(to_m1(Some(3)), "there is no view 3");
}

#[test]
fn a_template_comes_from_an_image_a_stored_template_or_minutiae() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let image = Finger::new(1).print(0).image;
    let template = Template::from_image(&image).unwrap();
    let opened = |bytes: Vec<u8>| {
        fs::write(&file, bytes).unwrap();
        Template::from_file(&file).unwrap()
    };
    assert_eq!(
        opened(image.to_png().unwrap()).to_bytes(),
        template.to_bytes()
    );
    assert_eq!(opened(template.to_bytes()).to_bytes(), template.to_bytes());
    let (width, height, minutiae) = (image.width(), image.height(), template.minutiae());
    let record = Record::new(vec![View::new(minutiae, width, height, 500.0).unwrap()]);
    let from_record = opened(record.encode(Standard::Iso2005).unwrap().bytes);
    assert_rounded(from_record.minutiae(), minutiae, 180.0 / 256.0);

    fs::write(&file, "").unwrap();
    let error = Template::from_file(&file).unwrap_err();
    assert!(matches!(error.without_file(), Error::TooFewMinutiae { .. }));
    assert!(error.to_string().starts_with(file.path().to_str().unwrap()));
}

#[test]
fn raw_pixels_have_eight_bits_or_four_and_any_other_length_is_named() {
    let image = Finger::new(1).print(1).image;
    let options = OpenOptions {
        size: Some((320, 400)),
        ..OpenOptions::default()
    };
    let packed = image
        .pixels()
        .chunks(2)
        .map(|two| two[0] & 0xf0 | two[1] >> 4);
    let opened = options.image(file_of(Vec::from_iter(packed))).unwrap();
    assert!(
        opened
            .value
            .pixels()
            .iter()
            .zip(image.pixels())
            .all(|(a, b)| a >> 4 == b >> 4)
    );
    assert_eq!(opened.notes[1].kind, NoteKind::TwoPixelsAByte);
    assert!(is_of(
        &fingers_in(&opened.value.to_png().unwrap()).unwrap().value[0].template,
        1
    ));
    assert_refused(
        options.first_print(file_of([image.pixels(), &[200; 12]].concat())),
        "has 128012 bytes, but 320x400 raw pixels take 128000",
    );
}

#[test]
fn prints_are_found_in_subfolders_by_extension_or_content_under_names_of_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let record = Record::new(Vec::new())
        .encode(Standard::Iso2005)
        .unwrap()
        .bytes;
    for (name, bytes) in [
        ("a/1.PNG", &b""[..]),
        ("a/1.xyt", b""),
        ("b/1.wsq", b""),
        ("b/deep/no extension", &record),
        ("b/notes.txt", b"1 2 3"),
        ("b/settings.xml", b"<a>b</a>"),
        (".git/2.png", b""),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let names = |paths: &[&str], wanted| {
        let paths = Vec::from_iter(paths.iter().map(|path| folder.path().join(path)));
        let found = OpenOptions::default().find(&paths, wanted).into_iter();
        Vec::from_iter(found.map(|file| file.map_or("error".into(), |file| file.name)))
    };
    assert_eq!(
        names(&[""], Wanted::Any),
        ["a/1.PNG", "a/1.xyt", "b/1", "b/deep/no extension"]
    );
    assert_eq!(
        names(&["b", "a", "b/deep"], Wanted::Images),
        ["b/1", "a/1", "error"]
    );
}
