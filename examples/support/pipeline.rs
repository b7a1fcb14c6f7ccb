//! The named pipelines. Each is both an [`Extractor`] and the [`Matcher`] of its features.

use minutia::extract::{Extractor, Verified};
use minutia::matching::{BuiltinMatcher, Matcher, Similarity};
use minutia::twist::{Subject, Twister};
use minutia::verify::ConvVerifier;
use minutia::{Image, Minutia, Result, Template};

use super::nbis::{bozorth3, mindtct};

/// A way from two images to a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Pipeline {
    /// MINDTCT and BOZORTH3
    Nbis,
    /// MINDTCT and BOZORTH3, with the twist
    NbisTwist,
    /// MINDTCT, the default verifier with no correction, and BOZORTH3
    NbisDropped,
    /// MINDTCT, the default verifier and BOZORTH3
    NbisVerified,
    /// MINDTCT, the default verifier and BOZORTH3, with the twist
    NbisVerifiedTwist,
    /// MINDTCT's minutiae as they are and the built-in matcher, with no image
    NbisTemplates,
    /// The built-in extractor and matcher
    Builtin,
}

/// What a pipeline keeps of an image.
pub enum Features {
    Minutiae(Vec<Minutia>),
    Subject(Box<Subject<Vec<Minutia>>>),
    Template(Box<Template>),
}

impl Pipeline {
    /// The features of `minutiae` that were found in `image`, without extracting again.
    pub fn features_of(self, image: &Image, minutiae: Vec<Minutia>) -> Result<Features> {
        match self {
            Self::Nbis | Self::NbisDropped | Self::NbisVerified => Ok(Features::Minutiae(minutiae)),
            Self::NbisTwist | Self::NbisVerifiedTwist => {
                let subject = Subject::new(minutiae, image.clone())?;
                Ok(Features::Subject(subject.into()))
            }
            Self::NbisTemplates => enrolled(Template::from_minutiae(&minutiae, image.dpi())),
            Self::Builtin => enrolled(Template::from_minutiae_and_image(&minutiae, image)),
        }
    }

    /// This pipeline's extractor and BOZORTH3, with the twist between them.
    pub fn twister(
        self,
    ) -> Twister<impl Extractor<Features = Vec<Minutia>>, impl Matcher<Vec<Minutia>>> {
        Twister::new(move |image: &Image| self.nbis_minutiae(image), bozorth3)
    }

    fn nbis_minutiae(self, image: &Image) -> Result<Vec<Minutia>> {
        match self {
            Self::NbisDropped | Self::NbisVerified | Self::NbisVerifiedTwist => {
                let mut verified = Verified::new(mindtct, ConvVerifier::embedded());
                verified.options.correct = self != Self::NbisDropped;
                verified.extract(image)
            }
            _ => mindtct(image),
        }
    }
}

fn enrolled(template: Result<Template>) -> Result<Features> {
    Ok(Features::Template(template?.into()))
}

impl Extractor for Pipeline {
    type Features = Features;

    fn extract(&self, image: &Image) -> Result<Features> {
        match self {
            Self::Builtin => enrolled(Template::from_image(image)),
            _ => self.features_of(image, self.nbis_minutiae(image)?),
        }
    }
}

impl Matcher<Features> for Pipeline {
    fn similarity(&self, probe: &Features, reference: &Features) -> Result<Similarity> {
        match (probe, reference) {
            (Features::Subject(a), Features::Subject(b)) => self.twister().similarity(a, b),
            (Features::Template(a), Features::Template(b)) => BuiltinMatcher.similarity(a, b),
            _ => bozorth3.similarity(probe, reference),
        }
    }
}

impl AsRef<[Minutia]> for Features {
    fn as_ref(&self) -> &[Minutia] {
        match self {
            Self::Minutiae(minutiae) => minutiae,
            Self::Subject(subject) => subject.features(),
            Self::Template(template) => template.minutiae(),
        }
    }
}

impl Features {
    /// A figure that should predict matching failure: for a plain list, its summed quality.
    pub fn quality(&self) -> f32 {
        match self {
            Self::Template(template) => template.quality(),
            _ => self.as_ref().iter().map(|minutia| minutia.quality).sum(),
        }
    }
}
