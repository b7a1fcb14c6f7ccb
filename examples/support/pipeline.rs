//! The named pipelines. Each is both an [`Extractor`] and the [`Matcher`] of its features.

use minutia::extract::Extractor;
use minutia::matching::{Matcher, Similarity};
use minutia::{Image, Minutia, Result};

use super::nbis::{bozorth3, mindtct};

/// A way from two images to a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Pipeline {
    /// MINDTCT and BOZORTH3
    Nbis,
}

/// What a pipeline keeps of an image.
pub enum Features {
    Minutiae(Vec<Minutia>),
}

impl AsRef<[Minutia]> for Features {
    fn as_ref(&self) -> &[Minutia] {
        match self {
            Self::Minutiae(minutiae) => minutiae,
        }
    }
}

impl Extractor for Pipeline {
    type Features = Features;

    fn extract(&self, image: &Image) -> Result<Features> {
        Ok(match self {
            Self::Nbis => Features::Minutiae(mindtct(image)?),
        })
    }
}

impl Matcher<Features> for Pipeline {
    fn similarity(&self, probe: &Features, reference: &Features) -> Result<Similarity> {
        bozorth3.similarity(probe, reference)
    }
}

impl Pipeline {
    /// The features of `minutiae` that were found in `image`, without extracting again.
    pub fn features_of(self, _image: &Image, minutiae: Vec<Minutia>) -> Result<Features> {
        Ok(match self {
            Self::Nbis => Features::Minutiae(minutiae),
        })
    }
}

impl Features {
    /// A figure that should predict matching failure: for a plain list, its summed quality.
    pub fn quality(&self) -> f32 {
        match self {
            Self::Minutiae(minutiae) => minutiae.iter().map(|minutia| minutia.quality).sum(),
        }
    }
}
