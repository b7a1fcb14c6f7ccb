use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, LumaA};
use minutia::Image;
use minutia::formats::ResolutionSource::{Assumed, Caller, File, Resampled};
use minutia::formats::{ImageFile, ResolutionSource};
use proptest::prelude::*;

use crate::*;

const WIDTH: u32 = 40;
const HEIGHT: u32 = 36;

/// OpenJPEG's lossy file of the generated finger 1, and its lossless codestream of the ramp in colour.
const JP2: &[u8] = include_bytes!("../golden/images/generated.jp2");
const J2K: &[u8] = include_bytes!("../golden/images/ramp.j2k");
/// libtiff's files of the ramp's light half: Group 3 in one dimension, in two with the low bit
/// first and several strips, and modified Huffman.
const FAXES: [&[u8]; 3] = [
    include_bytes!("../golden/images/group3.tif"),
    include_bytes!("../golden/images/group3-2d.tif"),
    include_bytes!("../golden/images/huffman.tif"),
];

fn grey(x: u32, y: u32) -> u8 {
    (4 * x + 2 * y) as u8
}

fn ramp() -> GrayImage {
    GrayImage::from_fn(WIDTH, HEIGHT, |x, y| Luma([grey(x, y)]))
}

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(bytes: &[u8]) -> ImageFile {
    ImageFile::from_bytes(bytes, None).unwrap()
}

fn resolution(bytes: &[u8]) -> (f32, ResolutionSource) {
    let file = decoded(bytes);
    (file.image.dpi(), file.resolution)
}

fn bmp(dpi: [f32; 2]) -> Vec<u8> {
    let mut bytes = saved(ramp(), ImageFormat::Bmp);
    let per_metre = dpi.map(|dpi| ((dpi / 0.0254) as u32).to_le_bytes());
    bytes[38..46].copy_from_slice(per_metre.as_flattened());
    bytes
}

fn wsq(ppi: u32) -> Vec<u8> {
    let pixels: Vec<u8> = (0..96 * 96)
        .map(|i| (i % 9 * 25 + i / 96 % 7) as u8)
        .collect();
    let options = wsq_codec::EncodeOptions::default().with_ppi(Some(ppi));
    wsq_codec::encode(&pixels, 96, 96, &options).unwrap()
}

/// The ramp as a big-endian TIFF of 394 pixels a centimetre, with a palette from white to black.
fn palette_tiff(orientation: u32) -> Vec<u8> {
    const RATIONAL: u32 = 8;
    const PALETTE: u32 = RATIONAL + 8;
    const PIXELS: u32 = PALETTE + 2 * 768;
    let short = |tag: u32, value: u32| [tag << 16 | 3, 1, value << 16];
    let entries = [
        short(256, WIDTH),
        short(257, HEIGHT),
        short(258, 8),
        short(262, 3),
        short(273, PIXELS),
        short(274, orientation),
        short(279, WIDTH * HEIGHT),
        [282 << 16 | 5, 1, RATIONAL],
        [283 << 16 | 5, 1, RATIONAL],
        short(296, 3),
        [320 << 16 | 3, 768, PALETTE],
    ];
    let header = [0x4d4d_002a, PIXELS + WIDTH * HEIGHT, 39_370, 100];
    let mut bytes: Vec<u8> = header.into_iter().flat_map(u32::to_be_bytes).collect();
    bytes.extend((0..768).flat_map(|index| [!(index as u8); 2]));
    bytes.extend(ramp().into_raw());
    bytes.extend([0, entries.len() as u8]);
    bytes.extend(
        entries
            .into_iter()
            .flatten()
            .chain([0])
            .flat_map(u32::to_be_bytes),
    );
    bytes
}

fn every_format() -> Vec<Vec<u8>> {
    use ImageFormat::{Bmp, Jpeg, Png, Pnm, Tiff};
    let files = [Png, Tiff, Bmp, Jpeg, Pnm].map(|format| saved(ramp(), format));
    files
        .into_iter()
        .chain([wsq(500), palette_tiff(1), JP2.into(), J2K.into()])
        .collect()
}

#[test]
fn colour_alpha_and_depth_give_the_same_grey() {
    use ImageFormat::{Bmp, Png, Pnm, Tiff};
    let plain = DynamicImage::from(ramp());
    let deep = |scale: u16| {
        ImageBuffer::from_fn(WIDTH, HEIGHT, |x, y| Luma([u16::from(grey(x, y)) * scale]))
    };
    let ink_in_alpha = ImageBuffer::from_fn(WIDTH, HEIGHT, |x, y| LumaA([0, !grey(x, y)]));
    let unused_alpha = ImageBuffer::from_fn(WIDTH, HEIGHT, |x, y| LumaA([grey(x, y), 0]));
    let files = [
        saved(ramp(), Pnm),
        saved(plain.to_rgb8(), Bmp),
        saved(plain.to_rgba8(), Tiff),
        saved(plain.to_rgba16(), Png),
        saved(deep(257), Png),
        saved(deep(256), Tiff),
        saved(deep(16), Tiff),
        saved(deep(1), Png),
        saved(ink_in_alpha, Png),
        saved(unused_alpha, Png),
    ];
    for (index, bytes) in files.iter().enumerate() {
        assert_eq!(decoded(bytes).image.pixels(), &*ramp(), "file {index}");
    }
}

#[test]
fn a_tiff_is_shown_through_its_palette_and_orientation() {
    let file = decoded(&palette_tiff(1));
    assert_eq!(file.image.inverted().pixels(), &*ramp());
    assert_eq!((file.image.dpi(), file.resolution), (1000.0, File));
    let bottom_up = decoded(&palette_tiff(4)).image.inverted();
    assert_eq!(
        bottom_up.pixels(),
        &*image::imageops::flip_vertical(&ramp())
    );
}

#[test]
fn the_resolution_is_the_callers_or_the_files_or_said_to_be_assumed() {
    assert_eq!(resolution(&bmp([569.0; 2])), (569.0, File));
    assert_eq!(resolution(&wsq(1000)), (1000.0, File));
    for screen in [0.0, 72.0, 96.0] {
        assert_eq!(resolution(&bmp([screen; 2])), (500.0, Assumed));
    }
    assert_refused(
        ImageFile::from_bytes(&bmp([150.0; 2]), None),
        "states 150x150 dpi",
    );
    let stated = ImageFile::from_bytes(&bmp([150.0, 500.0]), Some(512.0)).unwrap();
    assert_eq!((stated.image.dpi(), stated.resolution), (512.0, Caller));
    assert_eq!(stated.image.pixels(), &*ramp());
    assert_eq!(
        ImageFile::from_raw(&[0; 6], 3, 2, None).unwrap().resolution,
        Assumed
    );
    assert_refused(ImageFile::from_raw(&[0; 5], 3, 2, None), "needs 6 pixels");
}

#[test]
fn a_wsq_comment_may_have_decimals_and_255_is_no_resolution() {
    let mut bytes = wsq(100_000);
    let at = bytes.windows(6).position(|w| w == b"100000").unwrap();
    bytes[at..][..6].copy_from_slice(b"1000.0");
    assert_eq!(resolution(&bytes), (1000.0, File));
    assert_eq!(resolution(&wsq(255)), (500.0, Assumed));
}

#[test]
fn jpeg_2000_is_read_as_a_file_or_a_codestream() {
    assert_eq!(decoded(J2K).image.pixels(), &*ramp());
    assert!(is_of(&fingers_in(JP2).unwrap().value[0].template, 1));
    assert_eq!(resolution(JP2), (500.0, Assumed));

    // 3937 x 10 points a metre, down and across, at the end of the header's box.
    let fractions = [3937u16, 1, 3937, 1].map(u16::to_be_bytes).concat();
    let boxes = [&b"\0\0\0\x1ares \0\0\0\x12resc"[..], &fractions, &[1, 1]].concat();
    let header = JP2.windows(4).position(|name| name == b"jp2h").unwrap() - 4;
    let end = header + usize::from(JP2[header + 3]);
    let mut stated = [&JP2[..end], &boxes, &JP2[end..]].concat();
    stated[header + 3] += boxes.len() as u8;
    assert_eq!(resolution(&stated), (1000.0, File));
}

#[test]
fn group_3_tiff_is_black_and_white() {
    let expected = Vec::from_iter(ramp().iter().map(|&grey| if grey >= 128 { 255 } else { 0 }));
    for bytes in FAXES {
        assert_eq!(decoded(bytes).image.pixels(), expected);
        assert_eq!(resolution(bytes), (600.0, File));
    }
    // The directory comes last, so the strip is cut by the length that it states.
    let mut cut = FAXES[0].to_vec();
    let length = cut.windows(4).position(|entry| entry == [0x17, 1, 4, 0]);
    cut[length.unwrap() + 8] /= 2;
    assert_refused(ImageFile::from_bytes(&cut, None), "malformed TIFF");
}

#[test]
fn a_jpeg_states_its_resolution_in_jfif_or_exif() {
    let mut jpeg = saved(ramp(), ImageFormat::Jpeg);
    assert_eq!(resolution(&jpeg), (500.0, Assumed));
    let exif = [b"Exif\0\0", &palette_tiff(1)[..]].concat();
    let length = (exif.len() as u16 + 2).to_be_bytes();
    let with_exif = [&jpeg[..20], &[0xff, 0xe1], &length, &exif, &jpeg[20..]].concat();
    assert_eq!(resolution(&with_exif), (1000.0, File));
    jpeg[13..18].copy_from_slice(&[1, 2, 0, 2, 0]);
    assert_eq!(resolution(&jpeg), (512.0, File));
}

#[test]
fn unequal_resolutions_are_stretched_to_square_pixels() {
    let ImageFile { image, resolution } = decoded(&bmp([250.0, 500.0]));
    assert_eq!(
        resolution,
        Resampled {
            x_dpi: 250.0,
            y_dpi: 500.0
        }
    );
    assert_eq!(
        (image.width(), image.height(), image.dpi()),
        (80, 36, 500.0)
    );
    // Column 21 lies at 10.25 of the file's.
    assert_eq!(image.view()[[7, 21]], 41 + 14);
}

#[test]
fn a_file_cut_short_is_refused_not_filled_in() {
    for bytes in every_format() {
        decoded(&bytes);
        let cut = &bytes[..bytes.len() * 9 / 10];
        assert!(
            ImageFile::from_bytes(cut, None).is_err(),
            "{}",
            bytes[..4].escape_ascii()
        );
    }
    assert_refused(Image::open("no such print.png"), "no such print.png: ");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn png_round_trips(width in 1..40usize, height in 1..40usize, dpi in 250..=1200u16, seed: u64) {
        let mut pixels = vec![0; width * height];
        fastrand::Rng::with_seed(seed).fill(&mut pixels);
        let image = Image::new(pixels, width, height, dpi.into()).unwrap();
        assert_eq!(decoded(&image.to_png().unwrap()), ImageFile { image, resolution: File });
    }

    #[test]
    fn a_damaged_image_decodes_or_gives_one_line(damage in any_damage()) {
        static FILES: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(every_format);
        for bytes in FILES.iter().cloned().chain(FAXES.map(Vec::from)) {
            if let Err(error) = ImageFile::from_bytes(&damaged(bytes, &damage), None) {
                assert!(!error.to_string().contains('\n'), "{error}");
            }
        }
    }
}
