//! The trait that any extractor can stand behind.

use crate::error::Result;
use crate::geometry::Minutia;
use crate::image::{Image, Ridges};
use crate::verify::{Verifier, VerifyOptions};

/// Turns an image into what a matcher compares. A closure over an [`Image`] is one.
pub trait Extractor {
    /// A list of minutiae, or anything that holds one, such as a template.
    type Features: AsRef<[Minutia]>;

    /// The features of `image`, in its own pixels.
    fn extract(&self, image: &Image) -> Result<Self::Features>;
}

impl<F: AsRef<[Minutia]>, E: Fn(&Image) -> Result<F>> Extractor for E {
    type Features = F;

    fn extract(&self, image: &Image) -> Result<F> {
        self(image)
    }
}

/// An extractor whose minutiae pass through a verifier.
#[derive(Clone, Copy)]
pub struct Verified<'a, E> {
    /// Finds the candidates.
    pub extractor: E,
    /// Drops and corrects them.
    pub verifier: &'a dyn Verifier,
    /// Which candidates stay.
    pub options: VerifyOptions,
}

impl<'a, E> Verified<'a, E> {
    /// With the default options, but no check that the candidates fit: they are this image's.
    pub fn new(extractor: E, verifier: &'a dyn Verifier) -> Self {
        let options = VerifyOptions {
            check_fit: false,
            ..VerifyOptions::default()
        };
        Self {
            extractor,
            verifier,
            options,
        }
    }
}

impl<E: Extractor> Extractor for Verified<'_, E> {
    type Features = Vec<Minutia>;

    fn extract(&self, image: &Image) -> Result<Vec<Minutia>> {
        let candidates = self.extractor.extract(image)?;
        let kept =
            self.verifier
                .verify_with(&Ridges::new(image), candidates.as_ref(), &self.options)?;
        Ok(kept.iter().map(|kept| kept.minutia).collect())
    }
}
