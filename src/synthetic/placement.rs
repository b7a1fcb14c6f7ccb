//! Which skin lies on each pixel, and whether it touches the sensor.

use fastrand::Rng;

use super::{Impression, signed};
use crate::geometry::{Angle, Minutia};
use crate::image::STANDARD_DPI;

/// The distortion levels off beyond about this distance from the finger's centre.
const DISTORTION_REACH: f32 = 200.0;
/// The width of the print's fading edge.
const EDGE: f32 = 10.0;
/// A minutia closer than this to the image's border does not show.
const BORDER: f32 = 6.0;
const INVERSION_ROUNDS: usize = 12;

/// Image pixels are turned and shifted to "pad" points, and those are stretched to skin points.
pub(super) struct Placement {
    size: (f32, f32),
    centre: (f32, f32),
    /// Pixels at 500 dpi for one of the image.
    scale: f32,
    rotation: Angle,
    /// The step on the pad for one pixel to the right.
    step: (f32, f32),
    /// The weights of `u`, `v`, `u²`, `uv` and `v²` in the stretch along x and along y.
    stretch: [[f32; 5]; 2],
    contact: (f32, f32),
    pub creases: Vec<Crease>,
}

/// A straight furrow that tapers to its ends.
pub(super) struct Crease {
    middle: (f32, f32),
    along: (f32, f32),
    half_length: f32,
    half_width: f32,
}

impl Crease {
    fn random(contact: (f32, f32), rng: &mut Rng) -> Self {
        Self {
            middle: (0.6 * contact.0 * signed(rng), 0.8 * contact.1 * signed(rng)),
            along: Angle::from_degrees(50.0 * signed(rng)).step(),
            half_length: 50.0 + 70.0 * rng.f32(),
            half_width: 2.0 + 1.5 * rng.f32(),
        }
    }

    /// The distance from a pad point to the furrow's wall: negative inside.
    #[inline(always)]
    pub fn distance(&self, x: f32, y: f32) -> f32 {
        let (x, y) = (x - self.middle.0, y - self.middle.1);
        let along = (x * self.along.0 + y * self.along.1) / self.half_length;
        (y * self.along.0 - x * self.along.1).abs() - self.half_width * (1.0 - along * along)
    }
}

impl Placement {
    pub fn new(impression: &Impression) -> Self {
        let rng = &mut Rng::with_seed(!impression.seed).fork();
        let scale = STANDARD_DPI / impression.dpi;
        let size = (impression.width as f32, impression.height as f32);
        let middle = |length: f32, shift: f32| (length - 1.0) / 2.0 + shift / scale;
        let weights = |_| std::array::from_fn(|_| 1.5 * impression.distortion * signed(rng));
        Self {
            size,
            centre: (
                middle(size.0, impression.shift.0),
                middle(size.1, impression.shift.1),
            ),
            scale,
            rotation: impression.rotation,
            step: (-impression.rotation).turn(scale, 0.0),
            stretch: std::array::from_fn(weights),
            contact: impression.contact,
            creases: (0..impression.creases)
                .map(|_| Crease::random(impression.contact, rng))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn pad(&self, x: f32, y: f32) -> (f32, f32) {
        let (x, y, (a, b)) = (x - self.centre.0, y - self.centre.1, self.step);
        (x * a - y * b, x * b + y * a)
    }

    #[inline(always)]
    pub fn skin(&self, x: f32, y: f32) -> (f32, f32) {
        let reach = 1.0 / (x * x + y * y + DISTORTION_REACH * DISTORTION_REACH).sqrt();
        let (u, v) = (x * reach, y * reach);
        let stretch = |w: &[f32; 5]| u * (w[0] + u * w[2] + v * w[3]) + v * (w[1] + v * w[4]);
        (x + stretch(&self.stretch[0]), y + stretch(&self.stretch[1]))
    }

    /// How firmly a pad point touches: 1 inside the oval, falling to 0 at its rim.
    #[inline(always)]
    pub fn touch(&self, x: f32, y: f32) -> f32 {
        let (u, v) = (x / self.contact.0, y / self.contact.1);
        ((1.0 - (u * u + v * v).sqrt()) * self.contact.0 / EDGE).clamp(0.0, 1.0)
    }

    fn pad_under(&self, x: f32, y: f32) -> (f32, f32) {
        (0..INVERSION_ROUNDS).fold((x, y), |pad, _| {
            let skin = self.skin(pad.0, pad.1);
            (pad.0 + x - skin.0, pad.1 + y - skin.1)
        })
    }

    /// A minutia of the skin in the image, if it shows.
    pub fn show(&self, minutia: &Minutia) -> Option<Minutia> {
        let pad = self.pad_under(minutia.x, minutia.y);
        let (dx, dy) = minutia.direction.step();
        let ahead = self.pad_under(minutia.x + dx, minutia.y + dy);
        let (x, y) = self.rotation.turn(pad.0 / self.scale, pad.1 / self.scale);
        let (x, y) = (x + self.centre.0, y + self.centre.1);
        let border = BORDER / self.scale;
        let inside = |at: f32, length: f32| (border..length - 1.0 - border).contains(&at);
        let shows = inside(x, self.size.0)
            && inside(y, self.size.1)
            && self.touch(pad.0, pad.1) == 1.0
            && (self.creases.iter()).all(|crease| crease.distance(pad.0, pad.1) > 1.0);
        shows.then(|| Minutia {
            x,
            y,
            direction: Angle::of_step(ahead.0 - pad.0, ahead.1 - pad.1) + self.rotation,
            ..*minutia
        })
    }
}
