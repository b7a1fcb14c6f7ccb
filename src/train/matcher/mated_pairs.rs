//! The places that the texture descriptor learns from.

use super::texture::MatedPair;
use crate::matching::Template;
use crate::train::teachers::labeller;
use crate::verify::LabelledPrint;

/// Impressions that the labeller scores below this are too doubtful to learn from.
const LEAST_SCORE: f32 = 30.0;
/// Each print is paired this often with other impressions, and this often with itself.
const OTHER_PAIRS: usize = 7;
const OWN_PAIRS: usize = 2;

/// The minutiae that impressions of one finger share, as the labeller pairs them.
pub(crate) fn mated_pairs(prints: &[LabelledPrint]) -> Vec<MatedPair<'_>> {
    let with_template = |print| Some((print, template_of(print)?));
    let prints: Vec<(&LabelledPrint, Template)> = prints.iter().filter_map(with_template).collect();
    let mut pairs = Vec::new();
    for (a, first) in &prints {
        let mut others = Vec::new();
        for (b, second) in prints
            .iter()
            .filter(|(b, _)| b.finger == a.finger && b.image != a.image)
        {
            let comparison = labeller().compare(first, second);
            if comparison.score >= LEAST_SCORE {
                let mates = comparison
                    .pairs
                    .iter()
                    .map(|&(i, j)| [first.minutiae()[i], second.minutiae()[j]])
                    .collect();
                others.push(MatedPair {
                    images: [&a.image, &b.image],
                    finger: &a.finger,
                    mates,
                });
            }
        }
        pairs.extend(
            others
                .iter()
                .cycle()
                .take(OTHER_PAIRS.max(others.len()))
                .cloned(),
        );
        let mates = a.reference.iter().map(|&minutia| [minutia; 2]).collect();
        pairs.extend(std::iter::repeat_n(
            MatedPair {
                images: [&a.image; 2],
                finger: &a.finger,
                mates,
            },
            OWN_PAIRS,
        ));
    }
    pairs
}

fn template_of(print: &LabelledPrint) -> Option<Template> {
    labeller()
        .template_from_minutiae(&print.reference, print.image.dpi())
        .ok()
}
