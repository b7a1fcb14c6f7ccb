//! From an image to a template. That needs no scores, so training can do it before it has any.

use super::models::Models;
use crate::capture::scan::Scan;
use crate::capture::{Assessment, Capture, check_finger};
use crate::error::Result;
use crate::extract::BuiltinExtractor;
use crate::geometry::{Minutia, check_inside};
use crate::image::Image;
use crate::matching::Template;
use crate::verify::Verifier;

/// A caller's minutia stays if it is trusted this far, since its quality is not ours to lower.
const LEAST_TRUST: f32 = 0.3;

impl Models {
    /// Of one finger of an image that is said to be of `dpi`.
    pub(crate) fn template(
        &self,
        extractor: &BuiltinExtractor,
        mut capture: Capture,
        dpi: f32,
    ) -> Result<Template> {
        let minutiae = extractor.minutiae(&capture.scan)?;
        let mut template = Template::from_scan(&mut capture.scan, &minutiae, dpi, self.texture())?;
        template.capture_quality = capture.assessment.quality;
        Ok(match capture.origin {
            (0, 0) => template,
            _ => template.moved(|minutia| capture.placed(minutia)),
        })
    }

    /// Of those of the caller's `minutiae` that lie on a living finger.
    pub(crate) fn template_of_minutiae(
        &self,
        minutiae: &[Minutia],
        image: &Image,
    ) -> Result<Template> {
        check_inside(minutiae, (image.width(), image.height()), "candidates")?;
        Template::selected(minutiae, image.dpi())?.checked()?;
        let mut scan = Scan::new(self.finder(), image, image.dpi());
        check_finger(&scan, image)?;
        let mut living = minutiae.to_vec();
        living.retain(|minutia| scan.survey.trust(&scan.ridges, minutia) >= LEAST_TRUST);
        // Unrated false minutiae would weigh as true ones, and those look alike on every finger.
        if living
            .iter()
            .all(|minutia| minutia.quality == living[0].quality)
        {
            let assessed = self.verifier().assess(&scan.ridges, &living)?;
            for (minutia, assessed) in living.iter_mut().zip(assessed) {
                minutia.quality = assessed.quality;
            }
        }
        let mut template = Template::from_scan(&mut scan, &living, image.dpi(), self.texture())?;
        template.capture_quality = Assessment::of(&scan, &scan, None).quality;
        Ok(template)
    }
}
