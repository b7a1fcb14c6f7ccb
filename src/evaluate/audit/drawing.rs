//! An audit drawn on its prints.

use super::{Audit, Change, MinutiaChanges};
use crate::evaluate::picture::{Colour, Mark, Picture, Shape};

const UNCHANGED: Mark = Mark::new(Colour::BLUE, Shape::Circle);
const ADDED: Mark = Mark::new(Colour::RED, Shape::Square);
const REMOVED: Mark = Mark::new(Colour::BLACK, Shape::Cross);
const CHANGED: Mark = Mark::new(Colour::GREEN, Shape::Triangle);

impl Audit {
    /// The expected and the processed print with their `minutiae`, and the adjustment map.
    pub fn picture(&self, minutiae: &MinutiaChanges) -> Picture {
        let mut picture = Picture::new();
        let raw = picture.add("raw, with the allowed corrections", &self.expected);
        let processed = picture.add("processed", &self.processed);
        let map = picture.add("adjustment map", &self.processed);
        picture.tint(map, self.map.regions(), Colour::ORANGE);
        picture.mark(raw, &minutiae.unchanged, UNCHANGED);
        picture.mark(processed, &minutiae.unchanged, UNCHANGED);
        for changed in &minutiae.changes {
            let (panel, mark) = match changed.change {
                Change::Added => (processed, ADDED),
                Change::Removed => (raw, REMOVED),
                Change::Changed { from } => {
                    picture.mark(raw, [&from], CHANGED);
                    (processed, CHANGED)
                }
            };
            picture.mark(panel, [&changed.minutia], mark);
            picture.mark(map, [&changed.minutia], mark);
        }
        for (mark, label) in [
            (UNCHANGED, "unchanged"),
            (ADDED, "added"),
            (REMOVED, "removed"),
            (CHANGED, "changed"),
        ] {
            picture.legend(mark, label);
        }
        picture
    }
}
