//! Input past a limit is refused under a cap on memory and time.
#![cfg(feature = "image-files")]
#![allow(unsafe_code, reason = "an allocator is the only way to cap memory")]

mod containers;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use containers::Stored;
use minutia::formats::*;
use minutia::{Error, Image, MAX_MINUTIAE, Result};

const MEMORY_CAP: usize = 1 << 20;
/// Thousands of times what a refusal takes, so that a busy machine cannot fail it.
const TIME_CAP: Duration = Duration::from_secs(10);

thread_local!(static REQUESTED: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes unchanged to the system allocator, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get().saturating_add(layout.size()));
        // SAFETY: the caller's promises about `layout` are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[track_caller]
fn assert_over_limit<T>(call: impl FnOnce() -> Result<T>) {
    REQUESTED.set(0);
    let start = Instant::now();
    let error = match call().err().expect("it must be refused") {
        Error::InFile { cause, .. } => *cause,
        error => error,
    };
    assert!(matches!(error, Error::LimitExceeded { .. }), "{error}");
    assert!(
        REQUESTED.get() < MEMORY_CAP,
        "{} bytes for: {error}",
        REQUESTED.get()
    );
    assert!(start.elapsed() < TIME_CAP);
}

/// A small file of each format whose header claims `side` pixels square.
fn claiming(side: u16) -> [Vec<u8>; 10] {
    let pixels: Vec<u8> = (0..96 * 96).map(|i| (i % 9 * 25) as u8).collect();
    let saved = |format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let image = image::GrayImage::from_raw(96, 96, pixels.clone()).unwrap();
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    };
    let put = |bytes: &mut [u8], at: usize, side: &[u8]| {
        bytes[at..][..2 * side.len()].copy_from_slice(&side.repeat(2));
    };
    let after = |bytes: &[u8], marker: &[u8]| {
        bytes
            .windows(marker.len())
            .position(|w| w == marker)
            .unwrap()
            + marker.len()
    };
    let long = u32::from(side);

    let mut png = saved(image::ImageFormat::Png);
    put(&mut png, 16, &long.to_be_bytes());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());

    let mut bmp = saved(image::ImageFormat::Bmp);
    put(&mut bmp, 18, &long.to_le_bytes());

    let mut jpeg = saved(image::ImageFormat::Jpeg);
    let frame = after(&jpeg, &[0xff, 0xc0, 0, 11, 8]);
    put(&mut jpeg, frame, &side.to_be_bytes());

    let mut wsq = wsq_codec::encode(&pixels, 96, 96, &Default::default()).unwrap();
    let frame = after(&wsq, &[0xff, 0xa2, 0, 17, 0, 255]);
    put(&mut wsq, frame, &side.to_be_bytes());

    let mut tiff = b"II*\0\x08\0\0\0\x06\0".to_vec();
    for (tag, value) in [
        (256, long),
        (257, long),
        (258, 8),
        (262, 1),
        (273, 8),
        (279, 1),
    ] {
        tiff.extend(
            [tag | 3 << 16, 1, value]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
    }
    tiff.extend([0; 4]);

    let mut j2k = include_bytes!("golden/images/ramp.j2k").to_vec();
    // The size of the image, and of its one tile.
    put(&mut j2k, 8, &long.to_be_bytes());
    put(&mut j2k, 24, &long.to_be_bytes());

    let mut fax = include_bytes!("golden/images/group3.tif").to_vec();
    for tag in [0, 1] {
        let value = after(&fax, &[tag, 1, 3, 0, 1, 0, 0, 0]);
        fax[value..][..2].copy_from_slice(&side.to_le_bytes());
    }

    let raw = Stored::raw(side, &pixels);
    [
        j2k,
        fax,
        containers::iso_2011(std::slice::from_ref(&raw)),
        containers::transaction(&[containers::type_4(&raw)]),
        png,
        bmp,
        jpeg,
        wsq,
        tiff,
        format!("P5 {side} {side} 255\n").into(),
    ]
}

#[test]
fn an_image_is_refused_from_its_header() {
    // Too long a side, too many pixels, and too many once it is rescaled.
    for (side, dpi) in [(40_000, None), (10_000, None), (5_000, Some(250.0))] {
        for bytes in claiming(side) {
            assert_over_limit(|| ImageFile::from_bytes(&bytes, dpi));
        }
        assert_over_limit(|| ImageFile::from_raw(&[], side.into(), side.into(), dpi));
    }
}

#[test]
fn jpeg_2000_of_tiny_tiles_or_precincts_is_refused_from_its_header() {
    let [plain, ..] = claiming(2000);
    let mut tiled = plain.clone();
    tiled[24..32].copy_from_slice(&[0, 0, 0, 2].repeat(2));
    assert_over_limit(|| ImageFile::from_bytes(&tiled, None));

    let at = plain
        .windows(2)
        .position(|marker| marker == [0xff, 0x52])
        .unwrap();
    let (end, resolutions) = (at + 2 + usize::from(plain[at + 3]), plain[at + 9] + 1);
    let mut fine = [
        &plain[..end],
        &vec![0x11; resolutions.into()],
        &plain[end..],
    ]
    .concat();
    (fine[at + 3], fine[at + 4]) = (plain[at + 3] + resolutions, 1);
    assert_over_limit(|| ImageFile::from_bytes(&fine, None));
}

#[test]
fn too_many_minutiae_or_views_are_refused_before_they_are_read() {
    let rows = "1 2 3\n".repeat(100 * MAX_MINUTIAE);
    assert_over_limit(|| read_xyt(rows.as_bytes(), XytForm::M1));
    assert_over_limit(|| MinFile::from_bytes(b"Image (w,h) 9 9\n4000000000 Minutiae Detected"));
    let padded = [&b"FMR\0 20\0"[..], &vec![0; MAX_RECORD_BYTES]].concat();
    assert_over_limit(|| Record::from_bytes(&padded));
    let most = read_xyt(&rows.as_bytes()[..6 * MAX_MINUTIAE], XytForm::M1).unwrap();
    assert_eq!(most.len(), MAX_MINUTIAE);
}

#[test]
fn a_container_of_too_many_images_or_pixels_is_refused_before_any_is_decoded() {
    for (count, side) in [(MAX_FILE_PRINTS + 1, 1), (5, 8192)] {
        let images = vec![Stored::raw(side, &[7; 16]); count];
        let records = Vec::from_iter(images.iter().map(containers::type_4));
        for bytes in [
            containers::iso_2005(&images, false),
            containers::iso_2011(&images),
            containers::transaction(&records),
        ] {
            assert_over_limit(|| ImageFile::from_bytes(&bytes, None));
        }
    }
    let lines = "Rk1SACAyMAAAAAAYAAAAAAAAAAAAAAAA\n".repeat(100 * MAX_FILE_PRINTS);
    assert_over_limit(|| Record::from_bytes(lines.as_bytes()));
    assert_over_limit(|| read_card(&[1; 3 * 256], CardForm::Compact));
}

#[cfg(feature = "evaluate")]
#[test]
fn an_image_too_large_to_audit_is_refused_before_the_work() {
    // The second would be as large at 500 dpi.
    for (side, dpi) in [(4100, 500.0), (2050, 250.0)] {
        let image = Image::new(vec![0; side * side], side, side, dpi).unwrap();
        assert_over_limit(|| minutia::evaluate::Audit::new(&image, &image));
    }
}

#[test]
fn a_huge_file_is_refused_before_it_is_read() {
    let [text, xml] = ["1 2 3\n", "<a></a>"].map(|line| line.repeat(1000));
    for start in [
        &b"\x89PNG"[..],
        b"FMR\0 20\0",
        b"MNTATMPL",
        b"FIR\x00010\0",
        b"1.001:99\x1d",
        xml.as_bytes(),
        text.as_bytes(),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, start).unwrap();
        file.as_file()
            .set_len(MAX_IMAGE_FILE_BYTES as u64 + 1)
            .unwrap();
        assert_over_limit(|| read_file(&file));
        assert_over_limit(|| Image::open(&file));
    }
}
