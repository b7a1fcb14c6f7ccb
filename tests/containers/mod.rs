//! Writes the containers that the library only reads, from the standards' layouts.
#![allow(dead_code, reason = "each program uses a part")]

use minutia::synthetic::Finger;
use minutia::{Image, Kind, Minutia};

/// An image as a container holds it.
#[derive(Clone)]
pub struct Stored {
    pub position: u8,
    pub size: [u16; 2],
    /// 1 for an inch or 2 for a centimetre, and the pixels in one.
    pub resolution: (u8, u16),
    pub bits: u8,
    /// In ISO's codes: 0 for none, 1 for packed bits, 6 for PNG.
    pub compression: u8,
    pub bytes: Vec<u8>,
}

/// A logical record's type, and its bytes.
pub type Logical = (u8, Vec<u8>);

impl Stored {
    /// Square, at 500 dpi.
    pub fn raw(side: u16, bytes: &[u8]) -> Self {
        Self {
            position: 0,
            size: [side; 2],
            resolution: (1, 500),
            bits: 8,
            compression: 0,
            bytes: bytes.into(),
        }
    }

    pub fn of(image: &Image, position: u8) -> Self {
        Self {
            position,
            size: [image.width(), image.height()].map(|side| side as u16),
            ..Self::raw(0, image.pixels())
        }
    }

    /// An impression of the generated `finger`.
    pub fn generated(finger: u64, position: u8) -> Self {
        Self::of(&Finger::new(finger).print(1).image, position)
    }

    pub fn compressed(self, bytes: Vec<u8>) -> Self {
        Self {
            compression: 6,
            bytes,
            ..self
        }
    }

    fn coding(&self) -> Vec<u8> {
        let (unit, pixels) = self.resolution;
        [
            &[unit][..],
            &pixels.to_be_bytes().repeat(4),
            &[self.bits, self.compression],
        ]
        .concat()
    }

    fn size(&self) -> Vec<u8> {
        self.size.map(u16::to_be_bytes).concat()
    }
}

/// The generated `fingers` side by side.
pub fn slap(fingers: &[u64]) -> Image {
    let images = Vec::from_iter(
        fingers
            .iter()
            .map(|&finger| Finger::new(finger).print(1).image),
    );
    let (width, height, gap) = (images[0].width(), images[0].height(), 40);
    let mut pixels = Vec::new();
    for y in 0..height {
        for image in &images {
            pixels.extend(&image.pixels()[y * width..][..width]);
            pixels.extend(vec![image.pixels()[0]; gap]);
        }
    }
    Image::new(pixels, (width + gap) * images.len(), height, 500.0).unwrap()
}

fn long(length: usize) -> [u8; 4] {
    (length as u32).to_be_bytes()
}

/// ISO 19794-4:2005, or ANSI 381-2004. All the images are views of one finger, coded as the first.
pub fn iso_2005(images: &[Stored], is_ansi: bool) -> Vec<u8> {
    let product: &[u8] = if is_ansi { &[0, 0x33, 0xfe, 2] } else { &[] };
    let mut rest = [product, &[0, 0, 0, 31, 1], &images[0].coding(), &[0, 0]].concat();
    for image in images {
        rest.extend(long(14 + image.bytes.len()));
        rest.extend([image.position, images.len() as u8, 1, 80, 1]);
        rest.extend([&image.size()[..], &[0], &image.bytes].concat());
    }
    [&b"FIR\x00010\0\0\0"[..], &long(14 + rest.len()), &rest].concat()
}

/// ISO 19794-4:2011, with a quality, a certificate and a comment for each image.
pub fn iso_2011(images: &[Stored]) -> Vec<u8> {
    let mut rest = [(images.len() as u16).to_be_bytes(), [1, 1]].concat();
    for image in images {
        let fields = [
            &[0xff; 14][..],
            &[1, 80, 0, 1, 0, 1, 1, 0, 1, 1, image.position, 0],
            &image.coding(),
            &[1],
            &image.size(),
            &long(image.bytes.len()),
            &image.bytes,
            b"\0\x03\0\x06hi",
        ];
        let fields = fields.concat();
        rest.extend([&long(4 + fields.len())[..], &fields].concat());
    }
    [&b"FIR\x00020\0"[..], &long(12 + rest.len()), &rest].concat()
}

/// A tagged record of these fields, after its length.
pub fn tagged(kind: u8, fields: &[(u32, &[u8])]) -> Logical {
    let field = |(number, value): &(u32, &[u8])| {
        [format!("\x1d{kind}.{number:03}:").as_bytes(), value].concat()
    };
    let rest = Vec::from_iter(fields.iter().flat_map(field).chain([0x1c]));
    let head = |length: usize| format!("{kind}.001:{length:09}").into_bytes();
    (kind, [head(head(0).len() + rest.len()), rest].concat())
}

pub fn type_4(image: &Stored) -> Logical {
    let header = [1, 3, image.position, 255, 255, 255, 255, 255, 0];
    let length = long(18 + image.bytes.len());
    (
        4,
        [
            &length[..],
            &header,
            &image.size(),
            &[image.compression],
            &image.bytes,
        ]
        .concat(),
    )
}

/// A Type-13 or Type-14 record, with `more` fields.
pub fn tagged_image(kind: u8, image: &Stored, more: &[(u32, &[u8])]) -> Logical {
    let ([width, height], (unit, pixels)) = (image.size, image.resolution);
    let numbers = [
        width,
        height,
        unit.into(),
        pixels,
        pixels,
        image.bits.into(),
        image.position.into(),
    ];
    let numbers = numbers.map(|number| number.to_string());
    let numbered = [6, 7, 8, 9, 10, 12, 13]
        .into_iter()
        .zip(numbers.iter().map(String::as_bytes));
    let compression: &[u8] = if image.compression == 0 {
        b"NONE"
    } else {
        b"PNG"
    };
    let fields = [
        &Vec::from_iter(numbered),
        &[(11, compression)][..],
        more,
        &[(999, &image.bytes[..])],
    ];
    tagged(kind, &fields.concat())
}

/// A Type-9 record with `minutiae` of a 320x400 image at 500 dpi in its ANSI 378 fields.
pub fn type_9(minutiae: &[Minutia], position: u8) -> Logical {
    let subfield = |(index, m): (usize, &Minutia)| {
        let steps = (m.direction.degrees() / 2.0).round() as u32 % 180;
        let kind = if m.kind == Kind::Ending { 1 } else { 2 };
        format!(
            "{index:03}\x1f{:.0}\x1f{:.0}\x1f{steps}\x1f{kind}\x1f80",
            m.x, m.y
        )
    };
    let list = Vec::from_iter(minutiae.iter().enumerate().map(subfield)).join("\x1e");
    let position = position.to_string();
    let fields = [
        (128, "320"),
        (129, "400"),
        (130, "1"),
        (131, "500"),
        (132, "500"),
        (134, &position),
        (135, "90\x1f000F\x1f1"),
        (137, &list),
    ];
    tagged(9, &fields.map(|(number, value)| (number, value.as_bytes())))
}

/// A transaction whose Type-4 images are at `per_mm` pixels a millimetre.
pub fn transaction_at(per_mm: &str, records: &[Logical]) -> Vec<u8> {
    let entries = String::from_iter(
        records
            .iter()
            .map(|record| format!("\x1e{}\x1f01", record.0)),
    );
    let contents = format!("1\x1f{}{entries}", records.len());
    let fields = [(2, "0500"), (3, &contents), (11, per_mm), (12, per_mm)];
    let (_, mut bytes) = tagged(1, &fields.map(|(number, value)| (number, value.as_bytes())));
    bytes.extend(records.iter().flat_map(|record| &record.1));
    bytes
}

pub fn transaction(records: &[Logical]) -> Vec<u8> {
    transaction_at("19.69", records)
}

/// ISO 19794-2's compact card form of `minutiae` at 500 dpi.
pub fn compact_card(minutiae: &[Minutia]) -> Vec<u8> {
    let entry = |m: &Minutia| {
        let [x, y] = [m.x, m.y].map(|pixels| (pixels * 0.508).round() as u8);
        let kind = if m.kind == Kind::Ending { 0x40 } else { 0x80 };
        [
            x,
            y,
            kind | ((m.direction.degrees() / 5.625).round() as u8 % 64),
        ]
    };
    minutiae.iter().flat_map(entry).collect()
}
