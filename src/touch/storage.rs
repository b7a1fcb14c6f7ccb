//! An enrolled finger as bytes: its touches, and where each lies. All else is made again from those.

use std::sync::Arc;

use num_complex::Complex32;

use super::enrolment::{Enrolment, MAX_TOUCHES, check_room};
use super::keypoints::KeypointModel;
use super::mosaic::{Enrolled, Mosaic, Piece, extent};
use super::picture::{LEVEL, LEVELS, MAX_TOUCH_SIDE, MIN_TOUCH_SIDE, Picture, ZOOMS, level_of};
use super::ridge_map::RidgeMap;
use super::warp::{Mesh, Warp};
use crate::error::Result;
use crate::geometry::Pose;
use crate::image::Wave;
use crate::matching::MAX_TEMPLATE_MINUTIAE;
use crate::stored::{Format, Reader, Writer};

const FORMAT: Format = Format {
    name: "enrolled finger",
    tag: *b"TUCH",
    version: 1,
    max_bytes: 4 << 20,
};
/// No place is further than this from a mosaic's origin, and all paintings have at most so many
/// pixels. Far beyond any finger, they bound what a file can make the library allocate.
const MAX_PIXELS_AWAY: f32 = 100_000.0;
const MAX_PAINTED_PIXELS: usize = 48 << 20;

/// Whether `bytes` start as an enrolled finger's do.
#[cfg(feature = "registry")]
pub(crate) fn is_stored_finger(bytes: &[u8]) -> bool {
    crate::stored::tag_of(bytes) == Some(FORMAT.tag)
}

pub(crate) fn to_bytes(enrolment: &Enrolment) -> Vec<u8> {
    let mut writer = Writer::new(FORMAT);
    writer.value(enrolment.zoom.unwrap_or(0.0));
    writer.value(enrolment.mosaics.len() as u32);
    for mosaic in &enrolment.mosaics {
        writer.value(mosaic.pieces.len() as u32);
        for piece in &mosaic.pieces {
            write_picture(&piece.touch.picture, &mut writer);
            writer.list(&Vec::from_iter(
                piece.warp.nodes.iter().flat_map(|node| [node.re, node.im]),
            ));
        }
    }
    writer.finish()
}

fn write_picture(picture: &Picture, writer: &mut Writer) {
    let wave = picture.map.wave.plane();
    writer.value([wave.width as u32, wave.height as u32]);
    writer.list(&[
        picture.origin.re,
        picture.origin.im,
        picture.period.unwrap_or(0.0),
        picture.contrast,
    ]);
    let nibble = |value: &f32| (level_of(*value) + LEVELS) as u8;
    let byte = |two: &[f32]| nibble(&two[0]) | two.get(1).map_or(0, nibble) << 4;
    writer.list(&Vec::from_iter(wave.values.chunks(2).map(byte)));
    writer.value(picture.minutiae.len() as u32);
    let numbers = |(Pose { at, heading }, quality): &(Pose, f32)| {
        [at.re, at.im, heading.re, heading.im, *quality]
    };
    writer.list(&Vec::from_iter(picture.minutiae.iter().flat_map(numbers)));
}

pub(crate) fn from_bytes(bytes: &[u8], model: &KeypointModel) -> Result<Enrolment> {
    let mut reader = Reader::open(FORMAT, bytes)?;
    let zoom = Some(reader.value::<f32>()?).filter(|&zoom| zoom != 0.0);
    let (mut mosaics, mut sizes) = (Vec::new(), Vec::new());
    for _ in 0..reader.count(0..=MAX_TOUCHES)? {
        let mut pieces = Vec::new();
        for _ in 0..reader.count(1..=MAX_TOUCHES)? {
            let size = (
                reader.count(MIN_TOUCH_SIDE..=MAX_TOUCH_SIDE)?,
                reader.count(MIN_TOUCH_SIDE..=MAX_TOUCH_SIDE)?,
            );
            sizes.push(size);
            check_room(sizes.iter().copied())?;
            let (picture, mesh) = (read_picture(&mut reader, size)?, Mesh::over(size));
            let nodes = bounded(&mut reader, 2 * mesh.len())?;
            let nodes = nodes
                .as_chunks()
                .0
                .iter()
                .map(|&[x, y]| Complex32::new(x, y));
            pieces.push((picture, Warp::new(mesh, nodes.collect())));
        }
        mosaics.push(pieces);
    }
    let pixels = |pieces: &[(Picture, Warp)]| {
        extent(pieces.iter().map(|piece| &piece.1))
            .map(|(_, length)| length as u64)
            .iter()
            .product::<u64>()
    };
    let painted: u64 = mosaics
        .iter()
        .flat_map(|pieces| pieces.chunks(1).chain([&pieces[..]]))
        .map(pixels)
        .sum();
    if painted > MAX_PAINTED_PIXELS as u64 || zoom.is_some_and(|zoom| !ZOOMS.contains(&zoom)) {
        return Err(reader.malformed("its touches are spread wider than a finger"));
    }
    reader.finish()?;
    let piece = |(picture, warp)| Arc::new(Piece::new(Enrolled::new(picture, model).into(), warp));
    let mosaics = mosaics
        .into_iter()
        .map(|pieces| Mosaic::new(pieces.into_iter().map(piece).collect()));
    Ok(Enrolment {
        zoom,
        mosaics: mosaics.collect(),
    })
}

fn read_picture(reader: &mut Reader, size: (usize, usize)) -> Result<Picture> {
    let (numbers, nibbles) = (bounded(reader, 4)?, reader.bytes()?);
    if nibbles.len() != (size.0 * size.1).div_ceil(2) {
        return Err(reader.malformed("a touch has the wrong number of pixels"));
    }
    let value = |nibble: u8| (i32::from(nibble) - LEVELS).min(LEVELS) as f32 * LEVEL;
    let values = Vec::from_iter(
        nibbles
            .iter()
            .flat_map(|byte| [value(byte & 15), value(byte >> 4)]),
    );
    let count = reader.count(0..=MAX_TEMPLATE_MINUTIAE)?;
    let minutia = |&[x, y, right, down, quality]: &[f32; 5]| {
        (
            Pose {
                at: Complex32::new(x, y),
                heading: Complex32::new(right, down),
            },
            quality.clamp(0.0, 1.0),
        )
    };
    Ok(Picture {
        map: RidgeMap::new(Wave::new(&values[..size.0 * size.1], size)),
        origin: Complex32::new(numbers[0], numbers[1]),
        period: Some(numbers[2]).filter(|&period| period > 0.0),
        contrast: numbers[3],
        minutiae: bounded(reader, 5 * count)?
            .as_chunks()
            .0
            .iter()
            .map(minutia)
            .collect(),
    })
}

/// A list of `count` numbers, none beyond [`MAX_PIXELS_AWAY`].
fn bounded(reader: &mut Reader, count: usize) -> Result<Vec<f32>> {
    let values = reader.finite_list(count)?;
    match values.iter().all(|value| value.abs() <= MAX_PIXELS_AWAY) {
        true => Ok(values),
        false => Err(reader.malformed("a place lies too far away")),
    }
}
