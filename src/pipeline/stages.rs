//! One extractor, verifier and matcher: each the caller's, or the built-in one.

use std::sync::Arc;

use crate::engine::{Engine, Sample};
use crate::error::Result;
use crate::extract::{Extractor, Verified};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::{Matcher, Similarity, Template};
use crate::twist::{TwistOptions, Twister};
use crate::verify::Verifier;

/// What the matcher takes: a list for the caller's, or a sample for the built-in one.
#[derive(Debug)]
pub(super) enum MatcherInput {
    List(Vec<Minutia>),
    Sample(Box<Sample>),
}

impl From<Vec<Minutia>> for MatcherInput {
    fn from(minutiae: Vec<Minutia>) -> Self {
        Self::List(minutiae)
    }
}

impl From<Template> for MatcherInput {
    fn from(template: Template) -> Self {
        Self::Sample(Box::new(template.into()))
    }
}

impl AsRef<[Minutia]> for MatcherInput {
    fn as_ref(&self) -> &[Minutia] {
        match self {
            Self::List(minutiae) => minutiae,
            Self::Sample(sample) => sample.template().map_or(&[], Template::minutiae),
        }
    }
}

/// What is done to the minutiae of the caller's extractor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verification {
    /// They are taken as they are.
    #[default]
    Off,
    /// The false ones are dropped, and the rest stay where they are.
    Drop,
    /// The false ones are dropped, and the rest are corrected as far as the verifier can.
    DropAndCorrect,
}

/// A stage that is `None` is the built-in one.
#[derive(Clone, Default)]
pub(super) struct Stages {
    pub extractor: Option<Arc<dyn Extractor<Features = Vec<Minutia>> + Send + Sync>>,
    pub verification: Verification,
    pub verifier: Option<Arc<dyn Verifier>>,
    pub engine: Engine,
    pub matcher: Option<Arc<dyn Matcher<Vec<Minutia>> + Send + Sync>>,
    pub is_minutiae_only: bool,
    pub twist: Option<TwistOptions>,
}

impl Stages {
    /// With no twist, it still estimates the rotation for its report.
    pub fn twister(&self) -> Result<Twister<Self, Self>> {
        let twister = match self.matcher {
            Some(_) => Twister::new(self.clone(), self.clone()).unbending(self.corrects()),
            None => Twister::unmerged(self.clone(), self.clone()),
        };
        let empty_band = TwistOptions {
            low: f32::MAX,
            high: f32::MAX,
            ..TwistOptions::default()
        };
        twister.with_options(self.twist.unwrap_or(empty_band))
    }

    /// What the matcher takes, of minutiae that were found already.
    pub fn matcher_input(
        &self,
        minutiae: Vec<Minutia>,
        image: Option<&Image>,
        dpi: f32,
    ) -> Result<MatcherInput> {
        if self.matcher.is_some() {
            return Ok(minutiae.into());
        }
        let template = match image.filter(|_| !self.is_minutiae_only) {
            Some(image) => self
                .engine
                .template_from_minutiae_and_image(&minutiae, image),
            None => self.engine.template_from_minutiae(&minutiae, dpi),
        };
        Ok(template?.into())
    }

    fn verifier(&self) -> &dyn Verifier {
        match &self.verifier {
            Some(verifier) => &**verifier,
            None => self.engine.models().verifier(),
        }
    }

    /// Whether another extractor's minutiae are moved and thinned.
    fn corrects(&self) -> bool {
        self.extractor.is_some()
            && self.verification == Verification::DropAndCorrect
            && self.verifier().corrects()
    }

    fn minutiae(&self, image: &Image) -> Result<Vec<Minutia>> {
        let Some(extractor) = &self.extractor else {
            return self.engine.minutiae(image);
        };
        if self.verification == Verification::Off {
            return extractor.extract(image);
        }
        let verifier = self.verifier();
        let mut verified = Verified::new(|image: &Image| extractor.extract(image), verifier);
        verified.options.correct = self.verification == Verification::DropAndCorrect;
        if self.matcher.is_none() {
            // A stated threshold leaves crowds whole, and the built-in matcher gains from them.
            verified.options.threshold = Some(verifier.threshold());
        }
        verified.extract(image)
    }
}

impl Extractor for Stages {
    type Features = MatcherInput;

    fn extract(&self, image: &Image) -> Result<MatcherInput> {
        // The built-in extractor and the texture descriptors share one pass over the ridges.
        if self.extractor.is_none() && self.matcher.is_none() && !self.is_minutiae_only {
            return Ok(MatcherInput::Sample(self.engine.sample(image)?.into()));
        }
        self.matcher_input(self.minutiae(image)?, Some(image), image.dpi())
    }
}

impl Matcher<MatcherInput> for Stages {
    fn similarity(&self, probe: &MatcherInput, reference: &MatcherInput) -> Result<Similarity> {
        use MatcherInput::{List, Sample};
        match (&self.matcher, probe, reference) {
            (Some(matcher), List(a), List(b)) => matcher.similarity(a, b),
            (None, Sample(a), Sample(b)) => Ok(self.engine.compare_samples(a, b)?.into()),
            _ => unreachable!("a pipeline compares only the features that it made"),
        }
    }
}
