//! The built-in extractor and matcher on NBIS's terms, for scripts that were written for it.

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files::FileFinger;
use crate::formats::{Label, MinFile};
use crate::geometry::{Minutia, STANDARD_DPI};
use crate::image::Image;
use crate::matching::Template;

/// What is taken off a score, so that strangers reach 25, 30 and 40 no more often than with BOZORTH3.
const SCORE_OFFSET: f32 = 5.0;
/// BOZORTH3 gives 4000 for an overflow, which scripts test for.
const HIGHEST_SCORE: u32 = 3999;

/// The minutiae of every finger in `image`, in its own pixels.
///
/// MINDTCT refuses no image, so one with no usable finger has no minutiae, and the reason beside them.
pub fn mindtct(image: Image, engine: &Engine) -> (MinFile, Option<Error>) {
    let (width, height) = (image.width(), image.height());
    let fingers = FileFinger::all_in(image.into(), &Label::default(), engine);
    let minutiae = fingers
        .iter()
        .flatten()
        .flat_map(|finger| finger.template.minutiae());
    let min = MinFile {
        width,
        height,
        minutiae: minutiae.copied().collect(),
    };
    (min, fingers.err())
}

/// Scores two lists of minutiae as whole numbers, for a threshold that was chosen for BOZORTH3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bozorth3 {
    /// Only this many of the best minutiae count. The default is 150.
    pub most_minutiae: usize,
    /// A list of fewer scores 0. The default is 10.
    pub fewest_minutiae: usize,
}

impl Default for Bozorth3 {
    fn default() -> Self {
        Self {
            most_minutiae: 150,
            fewest_minutiae: 10,
        }
    }
}

impl Bozorth3 {
    /// The template of a list at 500 dpi, or `None` if the list is too short to score.
    pub fn template(
        &self,
        mut minutiae: Vec<Minutia>,
        engine: &Engine,
    ) -> Result<Option<Template>> {
        minutiae.sort_by(|a, b| b.quality.total_cmp(&a.quality));
        minutiae.truncate(self.most_minutiae);
        (minutiae.len() >= self.fewest_minutiae)
            .then(|| engine.template_from_minutiae(&minutiae, STANDARD_DPI))
            .transpose()
    }

    /// The score of two such templates.
    pub fn score(a: Option<&Template>, b: Option<&Template>, engine: &Engine) -> u32 {
        let score = a.zip(b).map_or(0.0, |(a, b)| engine.score(a, b));
        ((score - SCORE_OFFSET) as u32).min(HIGHEST_SCORE)
    }
}
