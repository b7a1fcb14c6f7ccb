//! Two prints brought into one frame, with what the matcher paired.

use super::{Colour, Mark, Picture, Shape};
use crate::error::Result;
use crate::files::FileFinger;
use crate::geometry::{Angle, Minutia, STANDARD_DPI};
use crate::image::Image;
use crate::matching::Comparison;

const PAIRED: [Mark; 2] = [
    Mark::new(Colour::BLUE, Shape::Circle),
    Mark::new(Colour::PURPLE, Shape::Diamond),
];
const UNPAIRED: Mark = Mark::new(Colour::RED, Shape::Cross);
const OUTSIDE: Mark = Mark::new(Colour::BLACK, Shape::Triangle);
const OVERLAP: Mark = Mark::new(Colour::GREEN, Shape::Square);
const OVERLAP_TINT: f32 = 0.3;

/// Lengths are at 500 dpi: what is shown around the minutiae, and how far a print reaches past them.
const MARGIN: f32 = 50.0;
const REACH: f32 = 12.0;
/// A frame that would be larger is drawn coarser.
const LONGEST_SIDE: f32 = 1024.0;
/// A print's outline has this many sides.
const SIDES: usize = 24;

type Point = (f32, f32);

/// From a print's pixels to the frame's: turned, scaled and then shifted.
#[derive(Clone, Copy)]
struct Placing {
    turn: Angle,
    scale: f32,
    shift: Point,
}

/// The convex outline of some minutiae, as how far they reach in each direction.
struct Outline(Vec<(Point, f32)>);

impl Picture {
    /// Adds both fingers as `comparison` aligned them, and then one over the other. The overlap is
    /// tinted, and each minutia is marked as paired, unpaired in the overlap, or outside it.
    pub fn add_compared(
        &mut self,
        titles: [&str; 2],
        fingers: [&FileFinger; 2],
        comparison: &Comparison,
    ) -> Result<()> {
        let (placings, (width, height), zoom) = frame(fingers, comparison);
        let placed = [0, 1].map(|side| placings[side].all(fingers[side].template.minutiae()));
        let outlines = placed.each_ref().map(|all| Outline::new(all, REACH * zoom));
        let points = || (0..width * height).map(|i| ((i % width) as f32, (i / width) as f32));
        let overlaps = |point| outlines.iter().all(|outline| outline.holds(point));
        let tint = Vec::from_iter(points().map(|p| if overlaps(p) { OVERLAP_TINT } else { 0.0 }));
        let greys = [0, 1].map(|side| {
            let image = fingers[side].image.as_deref();
            Vec::from_iter(points().map(|point| grey_at(image, placings[side].back(point))))
        });
        let both = greys[0].iter().zip(&greys[1]).map(|(a, b)| a.midpoint(*b));
        let [first, second] = greys.clone();
        let overlay = format!("both: score {:.1}", comparison.score);

        let mut panels = Vec::new();
        for (title, pixels) in [
            (titles[0], first),
            (titles[1], second),
            (&overlay, both.collect()),
        ] {
            let panel = self.add(title, &Image::new(pixels, width, height, STANDARD_DPI)?);
            self.tint(panel, &tint, OVERLAP.colour);
            panels.push(panel);
        }
        for (side, minutiae) in placed.iter().enumerate() {
            for (index, minutia) in minutiae.iter().enumerate() {
                if comparison.pairs.iter().any(|&(a, b)| [a, b][side] == index) {
                    self.mark(panels[side], [minutia], PAIRED[side]);
                    self.mark(panels[2], [minutia], PAIRED[side]);
                } else {
                    let is_inside = overlaps((minutia.x, minutia.y));
                    self.mark(
                        panels[side],
                        [minutia],
                        if is_inside { UNPAIRED } else { OUTSIDE },
                    );
                }
            }
        }
        for &(a, b) in &comparison.pairs {
            let [from, to] = [placed[0][a], placed[1][b]].map(|m| panels[2].at(m.x, m.y));
            self.line(from, to, Colour::ORANGE);
        }
        self.legend(PAIRED[0], "paired, in the first");
        self.legend(PAIRED[1], "paired, in the second");
        self.legend(UNPAIRED, "unpaired in the overlap");
        self.legend(OUTSIDE, "outside the overlap");
        self.legend(OVERLAP, "overlap");
        Ok(())
    }
}

/// Where each print goes in a frame that holds both, that frame's size, and its pixels for one at
/// 500 dpi.
fn frame(
    fingers: [&FileFinger; 2],
    comparison: &Comparison,
) -> ([Placing; 2], (usize, usize), f32) {
    let [a, b] = fingers.map(|finger| &finger.template);
    let onto_second = Placing {
        turn: comparison.rotation,
        scale: comparison.scale,
        shift: comparison.shift,
    };
    let all = [&onto_second.all(a.minutiae())[..], b.minutiae()].concat();
    let margin = MARGIN * b.dpi() / STANDARD_DPI;
    let [(left, across), (top, down)] = [|m: &Minutia| m.x, |m: &Minutia| m.y].map(|axis| {
        let least = all.iter().map(axis).fold(f32::MAX, f32::min);
        let most = all.iter().map(axis).fold(f32::MIN, f32::max);
        (least - margin, most - least + 2.0 * margin)
    });
    let scale = (STANDARD_DPI / b.dpi()).min(LONGEST_SIDE / across.max(down));
    let second = Placing {
        turn: Angle::ZERO,
        scale,
        shift: (-left * scale, -top * scale),
    };
    let first = Placing {
        scale: onto_second.scale * scale,
        shift: second.forward(onto_second.shift),
        ..onto_second
    };
    let [width, height] = [across, down].map(|side| (side * scale).ceil() as usize);
    (
        [first, second],
        (width, height),
        scale * b.dpi() / STANDARD_DPI,
    )
}

impl Placing {
    fn forward(&self, (x, y): Point) -> Point {
        let (x, y) = self.turn.turn(x * self.scale, y * self.scale);
        (x + self.shift.0, y + self.shift.1)
    }

    fn back(&self, (x, y): Point) -> Point {
        let (x, y) = (-self.turn).turn(x - self.shift.0, y - self.shift.1);
        (x / self.scale, y / self.scale)
    }

    fn all(&self, minutiae: &[Minutia]) -> Vec<Minutia> {
        let placed = |minutia: &Minutia| {
            let (x, y) = self.forward((minutia.x, minutia.y));
            let direction = minutia.direction + self.turn;
            Minutia {
                x,
                y,
                direction,
                ..*minutia
            }
        };
        minutiae.iter().map(placed).collect()
    }
}

impl Outline {
    fn new(minutiae: &[Minutia], reach: f32) -> Self {
        let side = |index: usize| {
            let (dx, dy) = Angle::from_degrees(360.0 * index as f32 / SIDES as f32).step();
            let along = minutiae.iter().map(|m| m.x * dx + m.y * dy);
            ((dx, dy), along.fold(f32::MIN, f32::max) + reach)
        };
        Self((0..SIDES).map(side).collect())
    }

    fn holds(&self, (x, y): Point) -> bool {
        (self.0.iter()).all(|&((dx, dy), reach)| x * dx + y * dy <= reach)
    }
}

/// The bilinear grey at a point, and white where there is no image.
fn grey_at(image: Option<&Image>, (x, y): Point) -> u8 {
    let pixel = |x: f32, y: f32| {
        let inside = image.filter(|image| {
            (0.0..image.width() as f32).contains(&x) && (0.0..image.height() as f32).contains(&y)
        });
        inside.map_or(255.0, |image| {
            image.pixels()[y as usize * image.width() + x as usize].into()
        })
    };
    let (left, top) = (x.floor(), y.floor());
    let row = |y: f32| pixel(left, y) + (x - left) * (pixel(left + 1.0, y) - pixel(left, y));
    (row(top) + (y - top) * (row(top + 1.0) - row(top))).round() as u8
}
