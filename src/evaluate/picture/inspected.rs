//! The fingers that were found in an image, and what was left out.

use super::{Colour, Mark, Picture, SHOWN_DPI, Shape};
use crate::capture::{Bounds, Capture, captures};
use crate::engine::Engine;
use crate::files::{Inspection, Located};
use crate::geometry::{Angle, Minutia};
use crate::image::Image;

const MINUTIA: Mark = Mark::new(Colour::BLUE, Shape::Circle);
const GOOD: Mark = Mark::new(Colour::GREEN, Shape::Square);
const FAULTY: Mark = Mark::new(Colour::RED, Shape::Square);
const LEFT_OUT: Mark = Mark::new(Colour::ORANGE, Shape::Square);
const LEFT_OUT_TINT: f32 = 0.6;

/// The side of the blocks that are tinted, in pixels.
const BLOCK: usize = 8;
/// A block with fewer grey levels than this between its darkest and lightest pixel is empty.
const LEAST_RANGE: u8 = 24;
/// The images of a card are shown at this resolution, and without their minutiae.
const OVERVIEW_DPI: f32 = 250.0;

impl Picture {
    /// Adds each image of a file with a numbered box around each finger, and a tint on whatever else
    /// it shows, which gave no minutiae. The legend has each finger's position, quality and faults.
    pub fn add_inspected(&mut self, title: &str, images: &[Inspection], engine: &Engine) {
        let is_overview = images.len() > 2;
        let mut number = 0;
        for (index, Inspection { image, fingers }) in images.iter().enumerate() {
            let title = if index == 0 { title } else { "" };
            let shown_dpi = if is_overview { OVERVIEW_DPI } else { SHOWN_DPI };
            let panel = self.add_zoomed(title, image, shown_dpi / image.dpi());
            self.tint(panel, &left_out(image, engine), LEFT_OUT.colour);
            if let Err(reason) = fingers {
                self.legend(FAULTY, &reason.to_string());
            }
            for Located { label, found } in fingers.iter().flatten() {
                number += 1;
                let mark = if found.faults.is_empty() {
                    GOOD
                } else {
                    FAULTY
                };
                let corners = corners(found.bounds).map(|(x, y)| panel.at(x, y));
                for side in 0..corners.len() {
                    self.line(
                        corners[side],
                        corners[(side + 1) % corners.len()],
                        mark.colour,
                    );
                }
                self.captions.push((corners[0], format!(" {number}")));
                for template in found.template.iter().filter(|_| !is_overview) {
                    self.mark(panel, template.minutiae(), MINUTIA);
                }
                let mut words = vec![format!("{number}: quality {:.2}", found.quality)];
                words.extend((label.position != 0).then(|| format!("position {}", label.position)));
                words.extend(found.faults.iter().map(ToString::to_string));
                self.legend(mark, &words.join(", "));
            }
        }
        if !is_overview {
            self.legend(MINUTIA, "minutia");
        }
        self.legend(LEFT_OUT, "left out");
    }
}

fn corners(bounds: Bounds) -> [(f32, f32); 4] {
    let (left, top) = (bounds.x as f32, bounds.y as f32);
    let (right, bottom) = (
        left + bounds.width as f32 - 1.0,
        top + bounds.height as f32 - 1.0,
    );
    [(left, top), (right, top), (right, bottom), (left, bottom)]
}

/// A tint for each pixel: where the image shows something, and no finger's minutiae are trusted.
fn left_out(image: &Image, engine: &Engine) -> Vec<f32> {
    let captures = captures(engine.models().finder(), image).unwrap_or_default();
    let (width, pixels) = (image.width(), image.view());
    let mut tint = ndarray::Array2::zeros(pixels.dim());
    for top in (0..image.height()).step_by(BLOCK) {
        for left in (0..width).step_by(BLOCK) {
            let block = ndarray::s![
                top..image.height().min(top + BLOCK),
                left..width.min(left + BLOCK)
            ];
            let greys = pixels.slice(block);
            let range = greys.iter().max().zip(greys.iter().min());
            if range.is_some_and(|(light, dark)| light - dark >= LEAST_RANGE) {
                let trusts = captures
                    .iter()
                    .map(|c| trust(c, left + BLOCK / 2, top + BLOCK / 2));
                tint.slice_mut(block)
                    .fill(LEFT_OUT_TINT * (1.0 - trusts.fold(0.0, f32::max)));
            }
        }
    }
    tint.into_iter().collect()
}

/// What a minutia at a pixel of the whole image would be worth to one finger.
fn trust(Capture { scan, origin, .. }: &Capture, x: usize, y: usize) -> f32 {
    let (width, height) = scan.ridges.image_size();
    match (x.wrapping_sub(origin.0), y.wrapping_sub(origin.1)) {
        (x, y) if x < width && y < height => {
            (scan.survey).trust(&scan.ridges, &Minutia::new(x as f32, y as f32, Angle::ZERO))
        }
        _ => 0.0,
    }
}
