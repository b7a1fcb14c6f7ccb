//! A scene as a PNG file.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::Colour;
use super::scene::{LETTER_WIDTH, Placed, Point, Scene, Stroke, blend};
use crate::error::Result;

struct Canvas {
    pixels: Vec<[u8; 3]>,
    width: usize,
    height: usize,
}

pub(super) fn png(scene: &Scene) -> Result<Vec<u8>> {
    let mut canvas = Canvas {
        pixels: vec![[255; 3]; scene.width * scene.height],
        width: scene.width,
        height: scene.height,
    };
    scene.images.iter().for_each(|image| canvas.image(image));
    for stroke in &scene.strokes {
        for ends in stroke.points.windows(2) {
            canvas.segment(ends[0], ends[1], stroke);
        }
    }
    for (left, top, text) in &scene.texts {
        for (index, letter) in text.chars().enumerate() {
            canvas.letter(left + index * LETTER_WIDTH, *top, letter);
        }
    }
    encode(&canvas.pixels, canvas.width)
}

pub(super) fn encode(pixels: &[[u8; 3]], width: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()
    });
    written.map_err(std::io::Error::from)?;
    Ok(bytes)
}

impl Canvas {
    fn paint(&mut self, x: usize, y: usize, colour: Colour, share: f32) {
        if x < self.width && y < self.height {
            blend(&mut self.pixels[y * self.width + x], colour, share);
        }
    }

    fn image(&mut self, image: &Placed) {
        let rows = image.pixels.len() / image.columns;
        for y in 0..image.height {
            let source = &image.pixels[y * rows / image.height * image.columns..];
            let row = &mut self.pixels[(image.top + y) * self.width + image.left..][..image.width];
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = source[x * image.columns / image.width];
            }
        }
    }

    /// Each pixel takes the colour by how far its centre lies inside the stroke's edge.
    fn segment(&mut self, from: Point, to: Point, stroke: &Stroke) {
        let reach = stroke.width / 2.0 + 0.5;
        let span = |a: f32, b: f32, length: usize| {
            (a.min(b) - reach) as usize..length.min((a.max(b) + reach + 1.0) as usize)
        };
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let squared_length = (dx * dx + dy * dy).max(f32::EPSILON);
        for y in span(from.1, to.1, self.height) {
            for x in span(from.0, to.0, self.width) {
                let (px, py) = (x as f32 + 0.5 - from.0, y as f32 + 0.5 - from.1);
                let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
                let inside = reach - ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt();
                if inside > 0.0 {
                    self.paint(x, y, stroke.colour, inside.min(1.0));
                }
            }
        }
    }

    fn letter(&mut self, left: usize, top: usize, letter: char) {
        let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size20);
        let Some(glyph) = glyph(letter).or_else(|| glyph('?')) else {
            return;
        };
        for (y, row) in glyph.rows().enumerate() {
            for (x, &ink) in row.iter().enumerate() {
                self.paint(left + x, top + y, Colour::BLACK, f32::from(ink) / 255.0);
            }
        }
    }
}
