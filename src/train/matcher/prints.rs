//! The prints that the matcher learns from.

use crate::image::Image;
use crate::matching::Template;

/// One image of a finger, as several extractors saw it.
#[derive(Clone, Debug)]
pub struct TrainingPrint {
    /// The image.
    pub image: Image,
    /// Only prints of one sensor are compared.
    pub sensor: String,
    /// The same for all impressions of one finger, and for no other.
    pub finger: String,
    /// The minutiae taken as true; their quality is the labeller's confidence.
    pub reference: Template,
    /// What each extractor found, in the same order for all prints; none where it found too little.
    pub found: Vec<Option<Template>>,
}

/// The pairs of prints from one sensor, of one finger or of different ones.
pub(super) fn pairs_of(prints: &[TrainingPrint], genuine: bool) -> Vec<[usize; 2]> {
    let all = (0..prints.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let is_wanted = |&[a, b]: &[usize; 2]| {
        prints[a].sensor == prints[b].sensor && (prints[a].finger == prints[b].finger) == genuine
    };
    all.filter(is_wanted).collect()
}
