//! What a verifier did, drawn on its print.

use minutia::evaluate::{Colour, Mark, Panel, Picture, Shape};
use minutia::image::STANDARD_DPI;
use minutia::verify::Kept;
use minutia::{Image, Minutia};

const KEPT: Mark = Mark::new(Colour::BLUE, Shape::Circle);
const MOVED: Mark = Mark::new(Colour::ORANGE, Shape::Square);
const DROPPED: Mark = Mark::new(Colour::RED, Shape::Cross);
/// A smaller correction would not show.
const MOVED_PIXELS: f32 = 3.0;
const MOVED_DEGREES: f32 = 12.0;

/// Adds `image` with its kept, moved and dropped candidates, and their legend.
pub fn add_verified(
    picture: &mut Picture,
    title: &str,
    image: &Image,
    candidates: &[Minutia],
    kept: &[Kept],
) -> Panel {
    let panel = picture.add(title, image);
    let pixels = MOVED_PIXELS * image.dpi() / STANDARD_DPI;
    for (index, candidate) in candidates.iter().enumerate() {
        match kept.iter().find(|kept| kept.index == index) {
            None => picture.mark(panel, [candidate], DROPPED),
            Some(Kept { minutia, .. }) if minutia.is_near(candidate, pixels, MOVED_DEGREES) => {
                picture.mark(panel, [minutia], KEPT)
            }
            Some(Kept { minutia, .. }) => {
                picture.line(
                    panel.at(candidate.x, candidate.y),
                    panel.at(minutia.x, minutia.y),
                    MOVED.colour,
                );
                picture.mark(panel, [minutia], MOVED);
            }
        }
    }
    for (mark, label) in [(KEPT, "kept"), (MOVED, "moved"), (DROPPED, "dropped")] {
        picture.legend(mark, label);
    }
    panel
}
