//! What a pipeline keeps of one print.

use std::fmt;
use std::sync::Arc;

use super::stages::{MatcherInput, Stages};
use crate::geometry::Minutia;
use crate::twist::Subject;

/// A print as one [`Pipeline`](super::Pipeline) sees it; no other can compare it.
///
/// It holds the image if the pipeline twists, or is the built-in one. Keep it while its print is compared: each angle
/// is then extracted once. Its minutiae and quality are those of the first pipeline that was fused.
pub struct Features {
    /// One for each member of `owner`.
    pub(super) subjects: Vec<Subject<MatcherInput>>,
    pub(super) owner: Arc<[Stages]>,
}

impl Features {
    /// A figure that should predict matching failure: a template's quality, or for the caller's
    /// matcher the sum of the minutiae's.
    pub fn quality(&self) -> f32 {
        match self.subjects[0].features() {
            MatcherInput::Sample(sample) => sample
                .template()
                .map_or(0.0, |template| self.owner[0].engine.quality(template)),
            MatcherInput::List(minutiae) => minutiae.iter().map(|minutia| minutia.quality).sum(),
        }
    }
}

impl AsRef<[Minutia]> for Features {
    fn as_ref(&self) -> &[Minutia] {
        self.subjects[0].as_ref()
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Features of {} minutiae", self.as_ref().len())
    }
}
