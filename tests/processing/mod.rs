//! Processing for the audit to find, or to let pass.
#![allow(dead_code, reason = "each test uses a part")]

use minutia::evaluate::{AdjustmentMap, ErrorRates};
use minutia::{Angle, Image};

pub type Point = (f32, f32);

const CREASE_HALF_WIDTH: f32 = 5.0;
const CREASE_HALF_LENGTH: f32 = 60.0;
pub const PATCH_RADIUS: f32 = 20.0;

fn painted(like: &Image, grey: impl Fn(Point) -> f32) -> Image {
    let (width, height) = (like.width(), like.height());
    let pixels =
        (0..width * height).map(|i| grey(((i % width) as f32, (i / width) as f32)).round() as u8);
    Image::new(pixels.collect(), width, height, like.dpi()).unwrap()
}

/// Bilinear, where the audit's own interpolation is cubic.
fn grey_at(image: &Image, (x, y): Point) -> f32 {
    let taps = |at: f32, length: usize| {
        let at = at.clamp(0.0, (length - 1) as f32);
        [
            (at as usize, 1.0 - at.fract()),
            ((at as usize + 1).min(length - 1), at.fract()),
        ]
    };
    let row = |(y, down): (usize, f32)| {
        taps(x, image.width())
            .map(|(x, across)| down * across * f32::from(image.pixels()[y * image.width() + x]))
    };
    taps(y, image.height()).into_iter().flat_map(row).sum()
}

pub fn toned(image: &Image, curve: impl Fn(f32) -> f32) -> Image {
    painted(image, |point| 255.0 * curve(grey_at(image, point) / 255.0))
}

pub fn warped(image: &Image, source: impl Fn(Point) -> Point) -> Image {
    painted(image, |point| grey_at(image, source(point)))
}

/// A turn and a scale about the image's centre, and then a shift.
#[derive(Clone, Copy)]
pub struct Motion {
    pub shift: Point,
    pub degrees: f32,
    pub scale: f32,
}

impl Motion {
    pub const SMALL: Self = Self {
        shift: (3.4, -2.7),
        degrees: 0.0,
        scale: 1.03,
    };

    /// Where a point of the moved image was.
    pub fn source(self, image: &Image, (x, y): Point) -> Point {
        let centre = (
            (image.width() - 1) as f32 / 2.0,
            (image.height() - 1) as f32 / 2.0,
        );
        let (dx, dy) = Angle::from_degrees(-self.degrees)
            .turn(x - centre.0 - self.shift.0, y - centre.1 - self.shift.1);
        (centre.0 + dx / self.scale, centre.1 + dy / self.scale)
    }

    pub fn apply(self, image: &Image) -> Image {
        warped(image, |point| self.source(image, point))
    }
}

/// A raw image, its rewritten copy, and the place that was rewritten.
pub struct Case {
    pub raw: Image,
    pub processed: Image,
    inside: Box<dyn Fn(Point) -> bool>,
}

impl Case {
    /// A crease is cut into the raw image; processing bridges it straight across, as a sensor
    /// might, and so joins ridges that do not belong together.
    pub fn healed_crease(image: &Image, centre: Point, angle: Angle) -> Self {
        let frame = move |(x, y): Point| (-angle).turn(x - centre.0, y - centre.1);
        let inside = move |point| {
            frame(point).0.abs() < CREASE_HALF_LENGTH && frame(point).1.abs() < CREASE_HALF_WIDTH
        };
        let mut greys = image.pixels().to_vec();
        let paper = f32::from(*greys.select_nth_unstable(image.pixels().len() * 9 / 10).1);
        let bridged = |point| {
            let (along, across) = frame(point);
            let [near, far] = [-CREASE_HALF_WIDTH, CREASE_HALF_WIDTH].map(|bank| {
                let (dx, dy) = angle.turn(along, bank);
                grey_at(image, (centre.0 + dx, centre.1 + dy))
            });
            near + (far - near) * (across / CREASE_HALF_WIDTH + 1.0) / 2.0
        };
        Self {
            raw: painted(image, |point| {
                if inside(point) {
                    paper
                } else {
                    grey_at(image, point)
                }
            }),
            processed: painted(image, |point| {
                if inside(point) {
                    bridged(point)
                } else {
                    grey_at(image, point)
                }
            }),
            inside: Box::new(inside),
        }
    }

    /// The disc at `to` is painted over with the ridges at `from`, fading in at its rim.
    pub fn repainted(image: &Image, from: Point, to: Point) -> Self {
        let depth = move |(x, y): Point| PATCH_RADIUS - (x - to.0).hypot(y - to.1);
        let grey = |(x, y): Point| {
            let (old, new) = (
                grey_at(image, (x, y)),
                grey_at(image, (x - to.0 + from.0, y - to.1 + from.1)),
            );
            old + (new - old) * (depth((x, y)) / 4.0).clamp(0.0, 1.0)
        };
        Self {
            raw: image.clone(),
            processed: painted(image, grey),
            inside: Box::new(move |point| depth(point) > 0.0),
        }
    }

    /// The same with a gamma, a shift and a scale on top, which must not hide it.
    pub fn disguised(self) -> Self {
        let (inside, like) = (self.inside, self.raw.clone());
        Self {
            raw: self.raw,
            processed: Motion::SMALL.apply(&toned(&self.processed, |grey| grey.powf(0.7))),
            inside: Box::new(move |point| inside(Motion::SMALL.source(&like, point))),
        }
    }

    pub fn holds(&self, point: Point) -> bool {
        (self.inside)(point)
    }

    /// The area under the ROC curve with which `map` tells rewritten pixels from the others that
    /// `counts`.
    pub fn located_by(&self, map: &AdjustmentMap, counts: impl Fn(Point) -> bool) -> f64 {
        let width = map.size().0;
        let points = (0..).map(|i| ((i % width) as f32, (i / width) as f32));
        let levels = map
            .regions()
            .iter()
            .zip(points)
            .filter(|&(_, point)| self.holds(point) || counts(point));
        ErrorRates::new(levels.map(|(&level, point)| (level, self.holds(point))))
            .unwrap()
            .auc()
    }
}
