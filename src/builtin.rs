//! From an image to a template: the built-in extractor joined to the built-in matcher.

use crate::error::Result;
use crate::extract::BuiltinExtractor;
use crate::image::{Image, Ridges};
use crate::matching::Template;

impl Template {
    /// Finds the minutiae of `image` and describes the ridges around them.
    ///
    /// An image that cannot give a template says why: [`NoFinger`](crate::Error::NoFinger),
    /// [`TooFewMinutiae`](crate::Error::TooFewMinutiae) or
    /// [`ResolutionMismatch`](crate::Error::ResolutionMismatch).
    pub fn from_image(image: &Image) -> Result<Self> {
        BuiltinExtractor::default().template(image)
    }
}

impl BuiltinExtractor<'_> {
    /// [`Template::from_image`] with this extractor's verifier and threshold.
    pub fn template(&self, image: &Image) -> Result<Template> {
        let ridges = Ridges::new(image);
        Template::from_ridges(&ridges, &self.minutiae(image, &ridges)?)
    }
}
