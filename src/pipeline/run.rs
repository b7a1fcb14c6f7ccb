//! From images to a score, through the stages of one pipeline or of several.

use std::sync::Arc;

use super::features::Features;
use super::stages::{MatcherInput, Stages};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::{Matcher, Similarity, Template};
use crate::twist::{Combine, FusedReport, Fusion, Subject};

/// A way from two images to a score. It is an [`Extractor`] and the [`Matcher`] of its [`Features`].
///
/// The default is the built-in extractor and matcher, with no twist. A clone is the same pipeline.
#[derive(Clone)]
pub struct Pipeline {
    /// One, unless it was fused.
    members: Arc<[Stages]>,
    fusion: Arc<Fusion<Stages, Stages>>,
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::new(vec![Stages::default()], Combine::Max).expect("the default stages are valid")
    }
}

impl Pipeline {
    pub(super) fn new(members: Vec<Stages>, combine: Combine) -> Result<Self> {
        let twisters = members.iter().map(Stages::twister).collect::<Result<_>>()?;
        Ok(Self {
            fusion: Fusion::new(twisters, combine)?.into(),
            members: members.into(),
        })
    }

    /// One pipeline that runs all of `pipelines`, whose scores are on one scale, and combines the
    /// scores. They must not be fused themselves.
    pub fn fuse<'a>(
        pipelines: impl IntoIterator<Item = &'a Self>,
        combine: Combine,
    ) -> Result<Self> {
        let member = |pipeline: &Self| match &*pipeline.members {
            [member] => Ok(member.clone()),
            _ => Err(Error::InvalidArgument(
                "a fused pipeline cannot be fused again".into(),
            )),
        };
        Self::new(
            pipelines.into_iter().map(member).collect::<Result<_>>()?,
            combine,
        )
    }

    /// The features of `minutiae` that were found in `image`, taken as they are.
    pub fn features_of(&self, image: &Image, minutiae: Vec<Minutia>) -> Result<Features> {
        self.features(Some(image), image.dpi(), |member| {
            member.matcher_input(minutiae.clone(), Some(image), image.dpi())
        })
    }

    /// The features of `minutiae` whose image, of resolution `dpi`, is gone. Only the other side of
    /// a comparison can then be turned.
    pub fn features_without_image(&self, minutiae: Vec<Minutia>, dpi: f32) -> Result<Features> {
        self.features(None, dpi, |member| {
            member.matcher_input(minutiae.clone(), None, dpi)
        })
    }

    /// The features of a stored template: itself for the built-in matcher, or else its minutiae.
    pub fn features_of_template(&self, template: &Template) -> Result<Features> {
        self.features(None, template.dpi(), |member| {
            match member.matcher.is_none() && !member.is_minutiae_only {
                true => Ok(template.clone().into()),
                false => member.matcher_input(template.minutiae().to_vec(), None, template.dpi()),
            }
        })
    }

    /// The score, and a report from each pipeline that was fused, or from this one.
    pub fn compare(&self, probe: &Features, reference: &Features) -> Result<FusedReport> {
        self.check_own([probe, reference])?;
        self.fusion.compare(&probe.subjects, &reference.subjects)
    }

    fn features(
        &self,
        image: Option<&Image>,
        dpi: f32,
        input: impl Fn(&Stages) -> Result<MatcherInput>,
    ) -> Result<Features> {
        let twists = self.members.iter().any(|member| member.twist.is_some());
        let to_turn = image.filter(|_| twists).cloned().map(Arc::new);
        let subject = |member| match &to_turn {
            Some(image) => Subject::new(input(member)?, image.clone()),
            None => Subject::without_image(input(member)?, dpi),
        };
        Ok(Features {
            subjects: self.members.iter().map(subject).collect::<Result<_>>()?,
            owner: self.members.clone(),
        })
    }

    fn check_own(&self, both: [&Features; 2]) -> Result<()> {
        let is_own = |features: &Features| Arc::ptr_eq(&features.owner, &self.members);
        if both.into_iter().all(is_own) {
            return Ok(());
        }
        Err(Error::InvalidArgument(
            "a print was extracted by another pipeline".into(),
        ))
    }
}

impl Extractor for Pipeline {
    type Features = Features;

    fn extract(&self, image: &Image) -> Result<Features> {
        self.features(Some(image), image.dpi(), |member| member.extract(image))
    }
}

impl Matcher<Features> for Pipeline {
    fn similarity(&self, probe: &Features, reference: &Features) -> Result<Similarity> {
        match &*self.members {
            // A twister would estimate a rotation that nothing here uses.
            [member] if member.twist.is_none() => {
                self.check_own([probe, reference])?;
                member.similarity(
                    probe.subjects[0].features(),
                    reference.subjects[0].features(),
                )
            }
            _ => {
                let FusedReport { score, reports } = self.compare(probe, reference)?;
                let rotation = reports.iter().find_map(|report| report.rotation);
                Ok(Similarity { score, rotation })
            }
        }
    }
}
