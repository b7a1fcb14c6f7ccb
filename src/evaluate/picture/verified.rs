//! What a verifier did, drawn on its print.

use super::{Colour, Mark, Panel, Picture, Shape};
use crate::geometry::Minutia;
use crate::image::{Image, STANDARD_DPI};
use crate::verify::Kept;

const KEPT: Mark = Mark::new(Colour::BLUE, Shape::Circle);
const MOVED: Mark = Mark::new(Colour::ORANGE, Shape::Square);
const DROPPED: Mark = Mark::new(Colour::RED, Shape::Cross);
/// A smaller correction would not show.
const MOVED_PIXELS: f32 = 3.0;
const MOVED_DEGREES: f32 = 12.0;

impl Picture {
    /// Adds `image` with its kept, moved and dropped candidates, and their legend.
    pub fn add_verified(
        &mut self,
        title: &str,
        image: &Image,
        candidates: &[Minutia],
        kept: &[Kept],
    ) -> Panel {
        let panel = self.add(title, image);
        let pixels = MOVED_PIXELS * image.dpi() / STANDARD_DPI;
        for (index, candidate) in candidates.iter().enumerate() {
            match kept.iter().find(|kept| kept.index == index) {
                None => self.mark(panel, [candidate], DROPPED),
                Some(Kept { minutia, .. }) if minutia.is_near(candidate, pixels, MOVED_DEGREES) => {
                    self.mark(panel, [minutia], KEPT)
                }
                Some(Kept { minutia, .. }) => {
                    self.line(
                        panel.at(candidate.x, candidate.y),
                        panel.at(minutia.x, minutia.y),
                        MOVED.colour,
                    );
                    self.mark(panel, [minutia], MOVED);
                }
            }
        }
        for (mark, label) in [(KEPT, "kept"), (MOVED, "moved"), (DROPPED, "dropped")] {
            self.legend(mark, label);
        }
        panel
    }
}
