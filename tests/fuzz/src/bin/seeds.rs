//! Writes a few small, valid files for each target into the folder that is its argument.

#[path = "../../../containers/mod.rs"]
mod containers;

use std::io::Cursor;
use std::path::Path;

use base64::prelude::*;
use image::{DynamicImage, ImageFormat, RgbaImage};
use minutia::formats::{Extension, MinFile, Record, Standard, View, XytForm, write_xyt};
use minutia::learn::{Bayes, Fisher, LabelledFeatures, Mlp};
use minutia::matching::TextureModel;
use minutia::synthetic::Finger;
use minutia::verify::{ConvVerifier, FusedVerifier, GaborVerifier, WedgeVerifier};
use minutia::{Angle, Image, Minutia, Template};
use ndarray::Array2;

// Linked for the coverage hooks that instrumented code calls.
use libfuzzer_sys as _;

fn main() {
    let root = std::env::args().nth(1).expect("a folder");
    let minutia = |i: u8| {
        let [x, y, degrees] = [9, 31, 43].map(|step| f32::from(i.wrapping_mul(step)));
        Minutia::new(x, y, Angle::from_degrees(degrees))
    };
    let minutiae: Vec<Minutia> = (1..7).map(minutia).collect();
    for (target, files) in [
        ("text", text(&minutiae)),
        ("records", records(&minutiae)),
        ("images", images()),
        ("containers", in_containers(&minutiae)),
        ("stored", stored(&minutiae)),
        ("gallery", galleries(&minutiae)),
    ] {
        let folder = Path::new(&root).join(target);
        std::fs::create_dir_all(&folder).unwrap();
        for (index, bytes) in files.iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), bytes).unwrap();
        }
    }
}

fn text(minutiae: &[Minutia]) -> Vec<Vec<u8>> {
    let min = MinFile {
        width: 300,
        height: 400,
        minutiae: minutiae.into(),
    };
    let xyt = write_xyt(minutiae, XytForm::M1).unwrap();
    let csv = "\u{feff}x,y,theta\r\n1.5,2,-90".into();
    [min.to_text().unwrap(), xyt, csv]
        .map(String::into_bytes)
        .into()
}

fn records(minutiae: &[Minutia]) -> Vec<Vec<u8>> {
    use Standard::{Ansi2004, Ansi2009, Iso2005, Iso2011};
    let mut view = View::new(minutiae, 300, 400, 500.0).unwrap();
    let core = vec![1, 0x40, 9, 0, 8, 64, 0];
    let blocks = [(1, vec![0, 1, 2, 3]), (2, core), (0x0221, vec![7])];
    view.set_extensions(
        &blocks.map(|(kind, data)| Extension { kind, data }),
        Iso2005,
    )
    .unwrap();
    let record = Record::new(vec![view; 2]);
    [Iso2005, Iso2011, Ansi2004, Ansi2009]
        .map(|standard| record.encode(standard).unwrap().bytes)
        .into()
}

fn images() -> Vec<Vec<u8>> {
    use ImageFormat::{Bmp, Jpeg, Png, Pnm, Tiff};
    let pixels: Vec<u8> = (0..96 * 96).map(|i| (i % 9 * 25) as u8).collect();
    let colour = DynamicImage::from(RgbaImage::from_raw(8, 6, pixels[..192].into()).unwrap());
    let (grey, deep) = (colour.to_luma8().into(), colour.to_luma16().into());
    let saved = |(image, format): (&DynamicImage, _)| {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    };
    let mut files = Vec::from(
        [
            (&grey, Tiff),
            (&grey, Jpeg),
            (&grey, Bmp),
            (&grey, Pnm),
            (&colour, Bmp),
            (&colour, Png),
            (&deep, Tiff),
        ]
        .map(saved),
    );
    let exif = [b"Exif\0\0", &files[0][..]].concat();
    let segment = [
        &[0xff, 0xe1],
        &(exif.len() as u16 + 2).to_be_bytes(),
        &exif[..],
    ]
    .concat();
    files.push([&files[1][..2], &segment, &files[1][2..]].concat());
    files.push(palette_tiff());
    files.push(
        Image::new(pixels[..48].into(), 8, 6, 500.0)
            .unwrap()
            .to_png()
            .unwrap(),
    );
    files.push(wsq_codec::encode(&pixels, 96, 96, &Default::default()).unwrap());
    files.push(include_bytes!("../../../golden/images/ramp.j2k").into());
    files.push(include_bytes!("../../../golden/images/generated.jp2").into());
    files.push(include_bytes!("../../../golden/images/group3-2d.tif").into());
    files
}

fn in_containers(minutiae: &[Minutia]) -> Vec<Vec<u8>> {
    use containers::*;
    let image = [Stored::raw(3, &[7; 9])];
    let (record, card) = (
        BASE64_STANDARD.encode(&records(minutiae)[0]),
        compact_card(minutiae),
    );
    let length = card.len() as u8;
    vec![
        transaction(&[type_4(&image[0]), type_9(minutiae, 1)]),
        transaction(&[tagged_image(14, &image[0], &[(18, b"9\x1fXX")])]),
        iso_2005(&image, false),
        iso_2005(&image, true),
        iso_2011(&image),
        format!("<?xml?><a b='{record}'>{record}&#xD;</a>").into(),
        record.into(),
        [&[0x7f, 0x2e, length + 2, 0x81, length], &card[..]].concat(),
    ]
}

/// The palette and the pixels share their bytes, and the resolutions are unequal.
fn palette_tiff() -> Vec<u8> {
    let shorts = [(256, 8), (257, 6), (258, 8), (262, 3), (273, 8), (279, 48)];
    let shorts = shorts.map(|(tag, value)| [tag | 3 << 16, 1, value]);
    let others = [
        [282 | 5 << 16, 1, 8],
        [283 | 5 << 16, 1, 16],
        [320 | 3 << 16, 768, 8],
    ];
    let head = [0x002a_4949, 1544, 500, 1, 250, 1].map(u32::to_le_bytes);
    let mut bytes = head.concat();
    bytes.resize(1544, 7);
    bytes.extend([9, 0]);
    bytes.extend(
        shorts
            .into_iter()
            .chain(others)
            .flatten()
            .chain([0])
            .flat_map(u32::to_le_bytes),
    );
    bytes
}

fn galleries(minutiae: &[Minutia]) -> Vec<Vec<u8>> {
    let (print, file) = (
        Finger::new(1).print(0),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let textured = Template::from_minutiae_and_image(&print.minutiae[..6], &print.image).unwrap();
    let (bare, mut gallery) = (
        Template::from_minutiae(minutiae, 500.0).unwrap(),
        minutia::Gallery::new(),
    );
    let grown = |(id, template)| {
        gallery.add(id, template).unwrap();
        gallery.save(&file).unwrap();
        std::fs::read(&file).unwrap()
    };
    (0..)
        .zip([&textured, &bare, &textured])
        .map(grown)
        .collect()
}

/// Without their checksums, which the target adds.
fn stored(minutiae: &[Minutia]) -> Vec<Vec<u8>> {
    let print = Finger::new(1).print(0);
    let features = Array2::from_shape_fn((8, 2), |(row, column)| (row * (row + column)) as f32);
    let samples = LabelledFeatures::new(features, (0..8).map(|row| row < 4).collect()).unwrap();
    let files = [
        Template::from_minutiae(minutiae, 500.0).unwrap().to_bytes(),
        Template::from_minutiae_and_image(&print.minutiae[..6], &print.image)
            .unwrap()
            .to_bytes(),
        include_bytes!("../../../golden/finger-v1.touches").to_vec(),
        TextureModel::embedded().to_bytes(),
        ConvVerifier::embedded().to_bytes(),
        WedgeVerifier::embedded().to_bytes(),
        GaborVerifier::embedded().to_bytes(),
        FusedVerifier::embedded().to_bytes(),
        Mlp::from_parameters(2, &[2], &[0.5; 9]).unwrap().to_bytes(),
        Bayes::train(&samples, &Default::default())
            .unwrap()
            .to_bytes(),
        Fisher::train(&samples).unwrap().to_bytes(),
    ];
    files
        .iter()
        .map(|bytes| bytes[..bytes.len() - 4].into())
        .collect()
}
