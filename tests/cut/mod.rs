//! Cutting a small sensor's touches out of whole prints.
#![allow(dead_code, reason = "each program uses a part")]

use fastrand::Rng;
use minutia::evaluate::NamedPrint;
use minutia::image::{Ridges, Turn};
use minutia::{Angle, Image, Minutia};

/// The deviation of a touch's centre about the print's, in pixels.
const SPREAD: f32 = 45.0;
const TRIES: usize = 40;
/// An enrolment lies within so many degrees of upright.
const UPRIGHT: f32 = 30.0;

/// A print at 500 dpi, and points on its ridges.
pub struct Whole {
    image: Image,
    skin: Vec<(f32, f32)>,
}

impl Whole {
    /// Pixels between the points.
    const STEP: usize = 8;

    pub fn new(image: &Image) -> Self {
        let image = image.rescaled(500.0).unwrap();
        let (wave, width) = (Ridges::new(&image).values(), image.width());
        let corners = |length: usize| (0..length - 2 * Self::STEP).step_by(Self::STEP);
        let has_ridges = |&(x, y): &(usize, usize)| {
            let rows = wave[y * width..].chunks(width).take(2 * Self::STEP);
            rows.flat_map(|row| &row[x..][..2 * Self::STEP])
                .map(|value| value * value)
                .sum::<f32>()
                > 120.0
        };
        let squares = corners(image.height()).flat_map(|y| corners(width).map(move |x| (x, y)));
        let skin = squares
            .filter(has_ridges)
            .map(|(x, y)| ((x + Self::STEP) as f32, (y + Self::STEP) as f32))
            .collect();
        Self { image, skin }
    }

    /// A touch about the middle, turned by up to `degrees`: the first try that is nine tenths
    /// finger, or else the best.
    pub fn touch(&self, (width, height): (usize, usize), degrees: f32, rng: &mut Rng) -> Image {
        let count = self.skin.len() as f32;
        let middle = self.skin.iter().fold((0.0, 0.0), |sum, at| {
            (sum.0 + at.0 / count, sum.1 + at.1 / count)
        });
        let mut best = (-1.0, middle, Angle::ZERO);
        for _ in 0..TRIES {
            let mut normal = || SPREAD * ((0..12).map(|_| rng.f32()).sum::<f32>() - 6.0);
            let centre = (middle.0 + normal(), middle.1 + normal());
            let angle = Angle::from_degrees(degrees * (2.0 * rng.f32() - 1.0));
            let (right, down) = angle.turn(1.0, 0.0);
            let is_seen = |at: &&(f32, f32)| {
                let (x, y) = (at.0 - centre.0, at.1 - centre.1);
                2.0 * (x * right - y * down).abs() < width as f32
                    && 2.0 * (x * down + y * right).abs() < height as f32
            };
            let share = (self.skin.iter().filter(is_seen).count() * Self::STEP.pow(2)) as f32
                / (width * height) as f32;
            best = if share > best.0 {
                (share, centre, angle)
            } else {
                best
            };
            if share >= 0.9 {
                break;
            }
        }
        let (_, (x, y), angle) = best;
        let (turned, centre) = (
            self.image.rotated(angle).unwrap(),
            Turn::new(&self.image, angle).forward(&Minutia::new(x, y, angle)),
        );
        let start = |centre: f32, side: usize, length: usize| {
            ((centre - side as f32 / 2.0) as usize).min(length - side)
        };
        turned
            .cropped(
                start(centre.x, width, turned.width()),
                start(centre.y, height, turned.height()),
                width,
                height,
            )
            .unwrap()
    }
}

/// Touches to enrol from the first half of each finger's impressions, and to try at any angle from
/// the second half: so many of each. `prints` come finger by finger.
pub fn touches(
    prints: &[NamedPrint],
    size: (usize, usize),
    counts: [usize; 2],
) -> [Vec<NamedPrint>; 2] {
    let (rng, mut roles) = (&mut Rng::with_seed(1), [Vec::new(), Vec::new()]);
    for impressions in prints
        .chunk_by(|a, b| a.finger == b.finger)
        .filter(|all| all.len() > 1)
    {
        let wholes = Vec::from_iter(impressions.iter().map(|print| Whole::new(&print.image)));
        let halves: [_; 2] = wholes.split_at(wholes.len() / 2).into();
        for (role, degrees) in [UPRIGHT, 180.0].into_iter().enumerate() {
            for (number, whole) in (1..=counts[role]).zip(halves[role].iter().cycle()) {
                let name = format!("{}_{number}", impressions[0].finger);
                roles[role].push(NamedPrint::new(name, whole.touch(size, degrees, rng)));
            }
        }
    }
    roles
}

/// The middle of `image`.
pub fn middle(image: &Image, (width, height): (usize, usize)) -> Image {
    image
        .cropped(
            (image.width() - width) / 2,
            (image.height() - height) / 2,
            width,
            height,
        )
        .unwrap()
}
