//! The print that an impression of a finger leaves.

use fastrand::Rng;

use super::finger::Finger;
use super::impression::Impression;
use super::placement::Placement;
use super::render::render;
use crate::error::Result;
use crate::geometry::Minutia;
use crate::image::Image;

/// A generated image and its true minutiae.
#[derive(Clone, Debug, PartialEq)]
pub struct Print {
    /// Dark ridges on a light ground.
    pub image: Image,
    /// Those that show: inside the image and the contact area, and under no crease.
    pub minutiae: Vec<Minutia>,
    /// Each minutia's number on its finger, which is the same in every print of that finger.
    pub ids: Vec<usize>,
}

impl Finger {
    /// This finger's everyday print number `index`; see [`Impression::random`].
    pub fn print(&self, index: u64) -> Print {
        let seed = Rng::with_seed(self.seed).u64(..).wrapping_add(index);
        self.press(&Impression::random(seed))
            .expect("a random impression is within range")
    }

    /// The print that `impression` leaves.
    pub fn press(&self, impression: &Impression) -> Result<Print> {
        impression.check()?;
        let placement = Placement::new(impression);
        let pixels = render(self, impression, &placement);
        let shown = |(id, minutia)| Some((id, placement.show(minutia)?));
        let (ids, minutiae) = self.minutiae.iter().enumerate().filter_map(shown).unzip();
        Ok(Print {
            image: Image::new(pixels, impression.width, impression.height, impression.dpi)?,
            minutiae,
            ids,
        })
    }
}
