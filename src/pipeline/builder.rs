//! Choosing a pipeline's stages.

use std::sync::Arc;

use super::run::Pipeline;
use super::stages::{Stages, Verification};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::Minutia;
use crate::matching::Matcher;
use crate::twist::{Combine, TwistOptions};
use crate::verify::Verifier;

/// The stages of a [`Pipeline`]. One that is not chosen is the built-in one.
#[derive(Clone, Default)]
#[must_use]
pub struct PipelineBuilder(Stages);

impl Pipeline {
    /// Starts from the built-in extractor and matcher, with no twist.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }
}

impl PipelineBuilder {
    /// Your extractor.
    pub fn extractor(
        mut self,
        extractor: impl Extractor<Features = Vec<Minutia>> + Send + Sync + 'static,
    ) -> Self {
        self.0.extractor = Some(Arc::new(extractor));
        self
    }

    /// What is done to your extractor's minutiae. The built-in extractor always verifies its own.
    pub fn verification(mut self, verification: Verification) -> Self {
        self.0.verification = verification;
        self
    }

    /// The verifier of your extractor's minutiae, in place of the built-in one.
    pub fn verifier(mut self, verifier: Arc<dyn Verifier>) -> Self {
        self.0.verifier = Some(verifier);
        self
    }

    /// The models of the built-in stages, in place of the embedded ones.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.0.engine = engine;
        self
    }

    /// Your matcher.
    pub fn matcher(mut self, matcher: impl Matcher<Vec<Minutia>> + Send + Sync + 'static) -> Self {
        self.0.matcher = Some(Arc::new(matcher));
        self
    }

    /// Has the built-in matcher leave the ridge texture out.
    pub fn minutiae_only(mut self) -> Self {
        self.0.is_minutiae_only = true;
        self
    }

    /// Turns the images, extracts and matches again, where the score is close.
    pub fn twist(mut self, options: TwistOptions) -> Self {
        self.0.twist = Some(options);
        self
    }

    /// The pipeline. Twist options out of range, and a verifier that would not run, are errors.
    pub fn build(self) -> Result<Pipeline> {
        let stages = self.0;
        let verifies = stages.extractor.is_some() && stages.verification != Verification::Off;
        if stages.verifier.is_some() && !verifies {
            return Err(Error::InvalidArgument(
                "a verifier is given, but no extractor of yours is verified".into(),
            ));
        }
        Pipeline::new(vec![stages], Combine::Max)
    }
}
