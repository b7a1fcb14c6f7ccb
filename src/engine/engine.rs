//! The built-in extractor and matcher over one set of models.

use std::borrow::Cow;
use std::path::Path;

use super::found::FoundFinger;
use super::models::Models;
use crate::capture::{Capture, captures, only_capture};
use crate::error::{Error, Result};
use crate::extract::{BuiltinExtractor, Extractor};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::scale::are_comparable;
use crate::matching::side::Side;
use crate::matching::{Basis, Comparison, Matcher, Similarity, Template, comparison};
use crate::nn::logistic;
use crate::simd::vectorised;
use crate::verify::ConvVerifier;

/// Makes and compares templates with models that fit each other. It is cheap to clone.
///
/// [`Template`]'s own calls use the [embedded](Self::embedded) engine. Any engine compares any two
/// templates: by their texture if both have that of its model, and otherwise by their minutiae.
#[derive(Clone, Debug)]
pub struct Engine {
    models: Models,
}

static EMBEDDED: Engine = Engine {
    models: Models::EMBEDDED,
};

impl Engine {
    /// The engine of the models that come with the library.
    pub fn embedded() -> &'static Self {
        &EMBEDDED
    }

    /// Scores that were fitted to other descriptors would mean nothing, and give
    /// [`Error::ModelMismatch`].
    pub fn new(models: Models) -> Result<Self> {
        let of_prints = Basis::ALL.map(|basis| {
            (
                models.scores(basis).descriptor_model(),
                models.descriptor_model(basis),
            )
        });
        let of_touches = models
            .touch_scores()
            .fitted_to
            .into_iter()
            .zip(models.placer().ids());
        for (expected, found) in of_prints.into_iter().chain(of_touches) {
            if found != expected {
                return Err(Error::ModelMismatch { expected, found });
            }
        }
        Ok(Self { models })
    }

    /// The engine of the models in `folder`; see [`Models::open`].
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::new(Models::open(&folder)?).map_err(|error| error.in_file(folder))
    }

    /// The same with another network to judge and correct candidates, which any scores fit.
    pub fn with_verifier(self, verifier: ConvVerifier) -> Self {
        Self {
            models: self.models.with_verifier(verifier),
        }
    }

    /// Its models.
    pub fn models(&self) -> &Models {
        &self.models
    }

    /// [`Image::fingers`] with this engine's models.
    pub fn fingers(&self, image: &Image) -> Result<Vec<FoundFinger>> {
        let found = |capture: Capture| {
            let (bounds, faults) = (capture.bounds, capture.assessment.faults.clone());
            let template = match self
                .models
                .template(&self.extractor(), capture, image.dpi())
            {
                Err(Error::NoFinger) => return None,
                Err(Error::TooFewMinutiae { .. }) => None,
                Err(error) => return Some(Err(error)),
                Ok(template) => Some(template),
            };
            let quality = template
                .as_ref()
                .map_or(0.0, |template| self.quality(template));
            Some(Ok(FoundFinger::new(bounds, faults, quality, template)))
        };
        let fingers = captures(self.models.finder(), image)?
            .into_iter()
            .filter_map(found);
        Some(fingers.collect::<Result<Vec<_>>>()?)
            .filter(|all| !all.is_empty())
            .ok_or(Error::NoFinger)
    }

    /// The minutiae of the one finger in `image`, best first.
    pub fn minutiae(&self, image: &Image) -> Result<Vec<Minutia>> {
        self.extractor().extract_with(self.models.finder(), image)
    }

    pub(super) fn extractor(&self) -> BuiltinExtractor<'_> {
        BuiltinExtractor::new(self.models.verifier())
    }

    /// [`Template::from_image`] with this engine's models.
    pub fn template(&self, image: &Image) -> Result<Template> {
        self.template_by(&self.extractor(), image)
    }

    pub(super) fn template_by(
        &self,
        extractor: &BuiltinExtractor,
        image: &Image,
    ) -> Result<Template> {
        self.models.template(
            extractor,
            only_capture(self.models.finder(), image)?,
            image.dpi(),
        )
    }

    /// [`Template::from_minutiae`] with this engine's models.
    pub fn template_from_minutiae(&self, minutiae: &[Minutia], dpi: f32) -> Result<Template> {
        let template = Template::selected(minutiae, dpi)?.checked()?;
        template.geometry(self.models.geometry());
        Ok(template)
    }

    /// [`Template::from_minutiae_and_image`] with this engine's models.
    pub fn template_from_minutiae_and_image(
        &self,
        minutiae: &[Minutia],
        image: &Image,
    ) -> Result<Template> {
        self.models.template_of_minutiae(minutiae, image)
    }

    /// [`Template::compare`] with this engine's models.
    pub fn compare(&self, a: &Template, b: &Template) -> Comparison {
        let basis = self.basis_between(a, b);
        let sides = [&*self.side(a, basis), &*self.side(b, basis)];
        Comparison::of([a, b], sides, self.models.scores(basis))
    }

    /// The score of [`compare`](Self::compare) alone, which is quicker.
    pub fn score(&self, a: &Template, b: &Template) -> f32 {
        let basis = self.basis_between(a, b);
        let sides = [&*self.side(a, basis), &*self.side(b, basis)];
        comparison::score(sides, self.models.scores(basis), None)
    }

    /// [`Template::quality`] with this engine's models.
    pub fn quality(&self, template: &Template) -> f32 {
        let basis = self.basis_of(template);
        let inputs = self.side(template, basis).features.inputs();
        let network = &self.models.scores(basis).quality;
        template.capture_quality * logistic(vectorised!(simd => network.run(simd, &inputs)))
    }

    /// The most that this engine can compare `template` by.
    pub fn basis_of(&self, template: &Template) -> Basis {
        match template.texture_model() {
            Some(model) if model == self.descriptor_model(Basis::Texture) => Basis::Texture,
            _ => Basis::Minutiae,
        }
    }

    fn basis_between(&self, a: &Template, b: &Template) -> Basis {
        match (self.basis_of(a), self.basis_of(b)) {
            (Basis::Texture, Basis::Texture) if are_comparable(a.scale(), b.scale()) => {
                Basis::Texture
            }
            _ => Basis::Minutiae,
        }
    }

    /// The scores know it, which spares reading the far larger model itself.
    pub(crate) fn descriptor_model(&self, basis: Basis) -> u32 {
        self.models.scores(basis).descriptor_model()
    }

    /// `template` with the descriptors of `basis`, which is no more than [`basis_of`](Self::basis_of).
    pub(crate) fn side<'a>(&self, template: &'a Template, basis: Basis) -> Cow<'a, Side> {
        match (basis, &template.texture) {
            (Basis::Texture, Some(side)) => Cow::Borrowed(side),
            _ => template.geometry(self.models.geometry()),
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        EMBEDDED.clone()
    }
}

impl Extractor for Engine {
    type Features = Template;

    fn extract(&self, image: &Image) -> Result<Template> {
        self.template(image)
    }
}

impl Matcher<Template> for Engine {
    fn similarity(&self, probe: &Template, reference: &Template) -> Result<Similarity> {
        Ok(self.compare(probe, reference).into())
    }
}

#[test]
fn the_embedded_scores_were_fitted_to_the_embedded_descriptors() {
    Engine::new(Models::EMBEDDED).unwrap();
}
