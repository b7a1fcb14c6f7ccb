use std::fs;

use minutia::formats::*;
use minutia::{Image, Minutia};

use crate::assert_refused;
use crate::support::inputs::{Form, Input, Inputs};

#[test]
fn a_folder_lists_its_prints_and_names_a_clash() {
    let folder = tempfile::tempdir().unwrap();
    let add = |name: &str| fs::write(folder.path().join(name), "").unwrap();
    let list = || Inputs::default().prints(folder.path());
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
    let (path, inputs) = (file.path(), Inputs::default());
    let image = Image::new(vec![7; 60 * 50], 60, 50, 500.0).unwrap();
    let minutia = |d| Minutia::new(d as f32, 9.0, direction_from_mindtct(d));
    let minutiae: Vec<_> = (0..32).map(minutia).collect();

    image.save_png(path).unwrap();
    assert!(matches!(inputs.open(path).unwrap(), Input::Image(read) if read == image));
    fs::write(path, image.pixels()).unwrap();
    assert_refused(inputs.open(path), "raw pixels need their size");
    assert_eq!(
        Inputs {
            size: Some((60, 50)),
            ..inputs
        }
        .image(path)
        .unwrap(),
        image
    );

    fs::write(path, write_xyt(&minutiae, XytForm::M1).unwrap()).unwrap();
    assert_refused(inputs.candidates(path, &image), "--from m1");
    let m1 = Inputs {
        from: Some(Form::M1),
        ..inputs
    };
    assert_eq!(m1.candidates(path, &image).unwrap()[0], minutiae[0]);

    let view = View::new(&minutiae, 60, 51, 500.0).unwrap();
    fs::write(
        path,
        Record::new(vec![view])
            .encode(Standard::Ansi2009)
            .unwrap()
            .bytes,
    )
    .unwrap();
    assert_eq!(inputs.minutiae(path).unwrap().minutiae[0], minutiae[0]);
    assert_refused(inputs.candidates(path, &image), "do not fit the image");
}
