//! Several extractors, each with its own twist, and one score.

use std::sync::Arc;

use super::{Combine, Report, Subject, Twister};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::image::Image;
use crate::matching::Matcher;

/// Twisters whose scores, on one scale, are combined.
///
/// Different extractors get one type as function pointers or as `&dyn Fn`.
pub struct Fusion<E: Extractor, M> {
    twisters: Vec<Twister<E, M>>,
    combine: Combine,
}

/// The result of [`Fusion::compare`].
#[derive(Clone, Debug, PartialEq)]
pub struct FusedReport {
    /// The score to decide by.
    pub score: f32,
    /// What each twister did, in order.
    pub reports: Vec<Report>,
}

impl<E: Extractor, M: Matcher<E::Features>> Fusion<E, M> {
    /// One or more twisters. The published method combines them by [`Combine::Max`].
    pub fn new(twisters: Vec<Twister<E, M>>, combine: Combine) -> Result<Self> {
        if twisters.is_empty() {
            return Err(Error::InvalidArgument(
                "there is no extractor to fuse".into(),
            ));
        }
        Ok(Self { twisters, combine })
    }

    /// One subject for each twister, in order. They share the image.
    pub fn subjects(&self, image: impl Into<Arc<Image>>) -> Result<Vec<Subject<E::Features>>> {
        let image = image.into();
        let subject = |twister: &Twister<E, M>| twister.subject(image.clone());
        self.twisters.iter().map(subject).collect()
    }

    /// Compares two prints, each given as one subject for each twister.
    pub fn compare(
        &self,
        probe: &[Subject<E::Features>],
        reference: &[Subject<E::Features>],
    ) -> Result<FusedReport> {
        let count = self.twisters.len();
        if probe.len() != count || reference.len() != count {
            return Err(Error::InvalidArgument(format!(
                "{count} extractors need as many subjects a side, not {} and {}",
                probe.len(),
                reference.len()
            )));
        }
        let compare = |i: usize| self.twisters[i].compare(&probe[i], &reference[i]);
        let reports = (0..count).map(compare).collect::<Result<Vec<_>>>()?;
        let scores = Vec::from_iter(reports.iter().map(|report| report.score));
        Ok(FusedReport {
            score: self.combine.of(&scores),
            reports,
        })
    }
}
