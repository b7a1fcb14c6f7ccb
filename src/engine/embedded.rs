//! The calls that need no engine: they use the embedded one.

use super::engine::Engine;
use super::found::FoundFinger;
use crate::error::Result;
use crate::extract::BuiltinExtractor;
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::{Comparison, Matcher, Similarity, Template, TextureModel};

impl Template {
    /// Finds the one finger in `image`, its minutiae, and describes the ridges around them.
    ///
    /// An image that cannot give a template says why: [`NoFinger`](crate::Error::NoFinger),
    /// [`BadCapture`](crate::Error::BadCapture), [`TooFewMinutiae`](crate::Error::TooFewMinutiae) or
    /// [`ResolutionMismatch`](crate::Error::ResolutionMismatch). For several fingers, see
    /// [`Image::fingers`].
    pub fn from_image(image: &Image) -> Result<Self> {
        Engine::embedded().template(image)
    }

    /// A template of minutiae alone, as from an xyt file or an ISO record, found at `dpi`.
    ///
    /// A minutia that is listed twice counts once. Of more than [`MAX_TEMPLATE_MINUTIAE`] it keeps
    /// those of the highest quality. Fewer than [`MIN_TEMPLATE_MINUTIAE`] give [`Error::TooFewMinutiae`],
    /// and a list that no finger gives [`ImplausibleMinutiae`](crate::Error::ImplausibleMinutiae).
    ///
    /// [`MAX_TEMPLATE_MINUTIAE`]: crate::matching::MAX_TEMPLATE_MINUTIAE
    /// [`MIN_TEMPLATE_MINUTIAE`]: crate::matching::MIN_TEMPLATE_MINUTIAE
    /// [`Error::TooFewMinutiae`]: crate::Error::TooFewMinutiae
    pub fn from_minutiae(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        Engine::embedded().template_from_minutiae(minutiae, dpi)
    }

    /// A template of the caller's minutiae and of the ridges around them, which matches far better.
    ///
    /// It keeps and refuses minutiae as [`from_minutiae`](Self::from_minutiae) does, and also
    /// refuses any that lie outside the image. Those that lie on no living finger are left out.
    /// Qualities that are all the same are replaced by the verifier's probabilities.
    pub fn from_minutiae_and_image(minutiae: &[Minutia], image: &Image) -> Result<Self> {
        Engine::embedded().template_from_minutiae_and_image(minutiae, image)
    }

    /// Compares two prints. Swapping them gives the same score and pairs, and the opposite motion.
    ///
    /// Texture is used if both templates have that of the library's model, and otherwise the
    /// minutiae alone. Any two templates can be compared.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        Ok(Engine::embedded().compare(self, other))
    }

    /// The score of [`compare`](Self::compare) alone, which is quicker.
    pub fn score(&self, other: &Self) -> Result<f32> {
        Ok(Engine::embedded().score(self, other))
    }

    /// From 0 to 1: the higher, the less often the template fails to match its own finger.
    pub fn quality(&self) -> f32 {
        Engine::embedded().quality(self)
    }
}

impl BuiltinExtractor<'_> {
    /// [`Template::from_image`] with this extractor's verifier and threshold.
    pub fn template(&self, image: &Image) -> Result<Template> {
        Engine::embedded().template_by(self, image)
    }
}

impl Image {
    /// Every finger in the image, and at least one: from left to right for a hand, and row by row
    /// for a card. Lower joints, residue and the edges of neighbours are left out.
    ///
    /// An image with no finger to go by says why, as for [`Template::from_image`].
    pub fn fingers(&self) -> Result<Vec<FoundFinger>> {
        Engine::embedded().fingers(self)
    }

    /// Compares the one finger of each image, as [`Sample`](super::Sample)s: so either may be small.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let engine = Engine::embedded();
        engine.compare_samples(&engine.sample(self)?, &engine.sample(other)?)
    }
}

impl TextureModel {
    /// The model that comes with the library.
    pub fn embedded() -> &'static Self {
        Engine::embedded().models().texture()
    }
}

/// The built-in matcher, for whatever takes any [`Matcher`], such as match-twist-match.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltinMatcher;

impl Matcher<Template> for BuiltinMatcher {
    fn similarity(&self, probe: &Template, reference: &Template) -> Result<Similarity> {
        Engine::embedded().similarity(probe, reference)
    }
}
