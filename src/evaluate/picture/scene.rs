//! A picture laid out as images, strokes and text, which each file format then draws.

use std::f32::consts::TAU;

use super::{Colour, Mark, Picture, Place, Shape, Titled};
use crate::error::{Error, Result, check_limit};
use crate::image::MAX_PIXELS;

const GAP: usize = 16;
pub(super) const TEXT_HEIGHT: usize = 20;
/// Text is set in letters of one width.
pub(super) const LETTER_WIDTH: usize = 9;
const MARK_RADIUS: f32 = 8.0;
const TAIL_LENGTH: f32 = 24.0;
const MARK_WIDTH: f32 = 2.4;
const LINE_WIDTH: f32 = 1.6;
/// A white edge sets a mark off from dark ridges.
const HALO_WIDTH: f32 = 4.6;
const WHITE: Colour = Colour([255; 3]);
/// The share of a tint's colour at full strength, which leaves the ridges visible.
const FULL_TINT: f32 = 0.7;

pub(super) type Point = (f32, f32);

#[derive(Default)]
pub(super) struct Scene {
    pub width: usize,
    pub height: usize,
    pub images: Vec<Placed>,
    pub strokes: Vec<Stroke>,
    /// The top left of each piece of text.
    pub texts: Vec<(usize, usize, String)>,
}

/// Colour pixels, `columns` to a row, stretched over a rectangle.
pub(super) struct Placed {
    pub pixels: Vec<[u8; 3]>,
    pub columns: usize,
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

pub(super) struct Stroke {
    pub points: Vec<Point>,
    pub width: f32,
    pub colour: Colour,
}

impl Picture {
    pub(super) fn scene(&self) -> Result<Scene> {
        let mut scene = Scene {
            width: GAP,
            height: GAP,
            ..Scene::default()
        };
        self.panels.iter().for_each(|panel| scene.add_panel(panel));
        for &(from, to, colour) in &self.lines {
            let points = vec![self.locate(&scene, from)?, self.locate(&scene, to)?];
            scene.strokes.push(Stroke {
                points,
                width: LINE_WIDTH,
                colour,
            });
        }
        for &(panel, minutia, mark) in &self.marks {
            let centre = self.locate(
                &scene,
                Place {
                    panel,
                    x: minutia.x,
                    y: minutia.y,
                },
            )?;
            scene.add_mark(centre, mark, Some(minutia.direction.step()));
        }
        for (place, text) in &self.captions {
            let (left, top) = self.locate(&scene, *place)?;
            scene
                .texts
                .push((left as usize, top as usize, text.clone()));
        }
        scene.add_legend(&self.legend);
        let is_finite = |point: &Point| point.0.is_finite() && point.1.is_finite();
        scene
            .strokes
            .retain(|stroke| stroke.points.iter().all(is_finite));
        check_limit(
            "the number of pixels in the picture",
            scene.width * scene.height,
            MAX_PIXELS,
        )?;
        Ok(scene)
    }

    fn locate(&self, scene: &Scene, place: Place) -> Result<Point> {
        let (panel, placed) = (self
            .panels
            .get(place.panel)
            .zip(scene.images.get(place.panel)))
        .ok_or_else(|| Error::InvalidArgument("the panel belongs to another picture".into()))?;
        Ok((
            placed.left as f32 + (place.x + 0.5) * panel.zoom,
            placed.top as f32 + (place.y + 0.5) * panel.zoom,
        ))
    }
}

impl Scene {
    fn add_panel(&mut self, panel: &Titled) {
        let zoomed = |length: usize| (length as f32 * panel.zoom).ceil() as usize;
        let (width, height) = (zoomed(panel.image.width()), zoomed(panel.image.height()));
        let mut pixels: Vec<_> = panel.image.pixels().iter().map(|&grey| [grey; 3]).collect();
        if let Some((colour, strengths)) = &panel.tint {
            for (pixel, strength) in pixels.iter_mut().zip(strengths) {
                blend(pixel, *colour, FULL_TINT * strength.clamp(0.0, 1.0));
            }
        }
        let (left, top, columns) = (self.width, GAP + TEXT_HEIGHT, panel.image.width());
        self.images.push(Placed {
            pixels,
            columns,
            left,
            top,
            width,
            height,
        });
        self.texts.push((left, GAP / 2, panel.title.clone()));
        self.width += width.max(text_width(&panel.title)) + GAP;
        self.height = self.height.max(top + height + GAP);
    }

    fn add_mark(&mut self, (x, y): Point, mark: Mark, direction: Option<Point>) {
        let polygon = |corners: usize, first: f32, radius: f32| {
            let corner = |k: usize| {
                let (sin, cos) = (TAU * (first + k as f32 / corners as f32)).sin_cos();
                (
                    x + radius * MARK_RADIUS * sin,
                    y - radius * MARK_RADIUS * cos,
                )
            };
            (0..=corners).map(corner).collect::<Vec<_>>()
        };
        let square = polygon(4, 0.125, 1.25);
        let mut paths = match mark.shape {
            Shape::Circle => vec![polygon(20, 0.0, 1.0)],
            Shape::Diamond => vec![polygon(4, 0.0, 1.25)],
            Shape::Triangle => vec![polygon(3, 0.0, 1.35)],
            Shape::Cross => vec![vec![square[0], square[2]], vec![square[1], square[3]]],
            Shape::Square => vec![square],
        };
        paths.extend(
            direction.map(|(dx, dy)| vec![(x, y), (x + TAIL_LENGTH * dx, y + TAIL_LENGTH * dy)]),
        );
        for (width, colour) in [(HALO_WIDTH, WHITE), (MARK_WIDTH, mark.colour)] {
            let stroke = |points: &Vec<Point>| Stroke {
                points: points.clone(),
                width,
                colour,
            };
            self.strokes.extend(paths.iter().map(stroke));
        }
    }

    fn add_legend(&mut self, legend: &[(Mark, String)]) {
        let (mut left, mut top) = (GAP, self.height);
        for (mark, label) in legend {
            let width = 3 * GAP + text_width(label);
            if left > GAP && left + width > self.width {
                (left, top) = (GAP, self.height);
            }
            let centre = (left as f32 + MARK_RADIUS, (top + TEXT_HEIGHT / 2) as f32);
            self.add_mark(centre, *mark, None);
            self.texts.push((left + 3 * GAP / 2, top, label.clone()));
            left += width;
            self.width = self.width.max(left);
            self.height = top + TEXT_HEIGHT + GAP / 2;
        }
    }
}

fn text_width(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH
}

pub(super) fn blend(pixel: &mut [u8; 3], colour: Colour, share: f32) {
    for (old, new) in pixel.iter_mut().zip(colour.0) {
        *old = (f32::from(*old) + share * (f32::from(new) - f32::from(*old)) + 0.5) as u8;
    }
}
