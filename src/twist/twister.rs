//! Match, twist, match.

use std::sync::Arc;

use super::merge::merge;
use super::subject::Turned;
use super::unbend::unbent;
use super::{Alignment, Combine, Outcome, Report, Subject, TwistOptions};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::{Angle, Minutia, STANDARD_DPI, check_minutiae};
use crate::image::{Image, Turn};
use crate::matching::{Matcher, Similarity};

/// With this support the higher score counts alone. On the training sets, strangers then reach a
/// threshold no more often than with no twist.
const FULL_SUPPORT: f32 = 0.85;
/// The same for merged lists of corrected minutiae, which tell an owner from a stranger better.
const FULL_MERGED_SUPPORT: f32 = 0.6;

/// Makes features of a list of minutiae.
type FromList<F> = fn(Vec<Minutia>) -> F;

/// An extractor and a matcher, with the twist between them.
///
/// It is itself an [`Extractor`] of [`Subject`]s and their [`Matcher`].
pub struct Twister<E: Extractor, M> {
    extractor: E,
    matcher: M,
    options: TwistOptions,
    from_list: Option<FromList<E::Features>>,
    unbends: bool,
}

impl<E: Extractor, M: Matcher<E::Features>> Twister<E, M> {
    /// For features that are a list of minutiae, with the options that suit BOZORTH3.
    ///
    /// A turned image's minutiae are merged into the first ones, and the merged lists are matched.
    pub fn new(extractor: E, matcher: M) -> Self
    where
        E::Features: From<Vec<Minutia>>,
    {
        Self {
            from_list: Some(E::Features::from),
            ..Self::unmerged(extractor, matcher)
        }
    }

    /// For any features, such as templates that only their extractor can make.
    ///
    /// A turned image's features are matched as they are with the other side's first ones. If both
    /// sides have an image, the second score is the mean of the two.
    pub fn unmerged(extractor: E, matcher: M) -> Self {
        Self {
            extractor,
            matcher,
            options: TwistOptions::default(),
            from_list: None,
            unbends: false,
        }
    }

    /// The same with other options.
    pub fn with_options(self, options: TwistOptions) -> Result<Self> {
        options.check()?;
        Ok(Self { options, ..self })
    }

    /// Whether the skin's bend is taken out of the probe's merged list. Strangers gain from that too,
    /// so it is for lists that verification has corrected and thinned, where they start lower.
    pub(crate) fn unbending(self, unbends: bool) -> Self {
        Self { unbends, ..self }
    }

    /// The options in use.
    pub fn options(&self) -> &TwistOptions {
        &self.options
    }

    /// Extracts the features of `image`, and keeps it for turning.
    pub fn subject(&self, image: impl Into<Arc<Image>>) -> Result<Subject<E::Features>> {
        let image = image.into();
        Subject::new(self.extractor.extract(&image)?, image)
    }

    /// Matches, and if the score is in the band and the minutiae agree on a rotation, twists and
    /// matches again.
    pub fn compare(
        &self,
        probe: &Subject<E::Features>,
        reference: &Subject<E::Features>,
    ) -> Result<Report> {
        let first = self.matched(probe.features(), reference.features())?;
        let alignment = Alignment::between(&probe.points, &reference.points);
        let support = alignment.as_ref().map_or(0.0, |found| found.support);
        let rotation = first.rotation.or(alignment.map(|found| found.rotation));
        let mut report = Report {
            score: first.score,
            first: first.score,
            second: None,
            rotation,
            support,
            probe_turn: None,
            reference_turn: None,
            extractions: 0,
            outcome: Outcome::NoAlignment,
        };
        if first.score < self.options.low {
            report.outcome = Outcome::BelowBand;
        } else if first.score >= self.options.high {
            report.outcome = Outcome::AboveBand;
        } else if probe.image().or(reference.image()).is_none() {
            report.outcome = Outcome::NoImage;
        } else if let Some(rotation) = rotation.filter(|_| support >= self.options.min_support) {
            self.twist(
                probe,
                reference,
                self.options.turn_for(rotation),
                &mut report,
            )?;
        }
        Ok(report)
    }

    fn twist(
        &self,
        probe: &Subject<E::Features>,
        reference: &Subject<E::Features>,
        degrees: f32,
        report: &mut Report,
    ) -> Result<()> {
        let turned_probe = self.turned(probe, degrees, &mut report.extractions)?;
        let turned_reference = self.turned(reference, -degrees, &mut report.extractions)?;
        report.probe_turn = turned_probe.as_ref().map(|_| Angle::from_degrees(degrees));
        report.reference_turn = turned_reference
            .as_ref()
            .map(|_| Angle::from_degrees(-degrees));
        let pairs = match (turned_probe.as_deref(), turned_reference.as_deref()) {
            (None, None) => {
                report.outcome = Outcome::NothingExtracted;
                return Ok(());
            }
            (Some(a), Some(b)) if self.from_list.is_none() => vec![(a, reference), (probe, b)],
            (a, b) => vec![(a.unwrap_or(probe), b.unwrap_or(reference))],
        };
        let (second, weight) = match self.from_list.filter(|_| self.unbends) {
            Some(from_list) => self.match_unbent(pairs[0], from_list)?,
            None => {
                let scores = pairs
                    .iter()
                    .map(|(a, b)| Ok(self.matched(a.features(), b.features())?.score));
                (
                    Combine::Mean.of(&scores.collect::<Result<Vec<_>>>()?),
                    report.support / FULL_SUPPORT,
                )
            }
        };
        report.second = Some(second);
        report.score = (self.options.combine).after_twist(report.first, second, weight);
        report.outcome = Outcome::Twisted;
        Ok(())
    }

    /// The score of two merged lists with the probe's bend taken out, and the weight that their own
    /// support gives it.
    fn match_unbent(
        &self,
        (probe, reference): (&Subject<E::Features>, &Subject<E::Features>),
        from_list: FromList<E::Features>,
    ) -> Result<(f32, f32)> {
        let alignment = Alignment::between(&probe.points, &reference.points);
        let dpi = STANDARD_DPI / probe.points.scale;
        let straight = alignment
            .as_ref()
            .and_then(|found| unbent(probe.as_ref(), dpi, reference.as_ref(), found))
            .map(from_list);
        let second = self.matched(
            straight.as_ref().unwrap_or(probe.features()),
            reference.features(),
        )?;
        let support = alignment.map_or(0.0, |found| found.support);
        Ok((second.score, (support / FULL_MERGED_SUPPORT).powi(2)))
    }

    /// What stands for `subject` after a turn of `degrees`.
    fn turned(
        &self,
        subject: &Subject<E::Features>,
        degrees: f32,
        extractions: &mut usize,
    ) -> Result<Turned<E::Features>> {
        subject.turned(degrees, |image| {
            *extractions += 1;
            let angle = Angle::from_degrees(degrees);
            let features = match self.extractor.extract(&image.rotated(angle)?) {
                Err(Error::ExtractionFailed(_)) => return Ok(None),
                Err(error) if error.is_bad_capture() => return Ok(None),
                Ok(features) if features.as_ref().is_empty() => return Ok(None),
                result => result?,
            };
            check_minutiae(features.as_ref())?;
            let Some(from_list) = self.from_list else {
                return Subject::without_image(features, image.dpi()).map(Some);
            };
            let turn = Turn::new(image, angle);
            let again = Vec::from_iter(features.as_ref().iter().filter_map(|m| turn.back(m)));
            let merged = from_list(merge(subject.as_ref(), &again, image.dpi()));
            Subject::without_image(merged, image.dpi()).map(Some)
        })
    }

    fn matched(&self, probe: &E::Features, reference: &E::Features) -> Result<Similarity> {
        let similarity = self.matcher.similarity(probe, reference)?;
        let turn = similarity.rotation.unwrap_or_default().radians();
        if !(similarity.score.is_finite() && turn.is_finite()) {
            let cause = "the matcher's score or rotation is not a finite number";
            return Err(Error::Callback(cause.into()));
        }
        Ok(similarity)
    }
}

impl<E: Extractor, M: Matcher<E::Features>> Extractor for Twister<E, M> {
    type Features = Subject<E::Features>;

    fn extract(&self, image: &Image) -> Result<Self::Features> {
        self.subject(image.clone())
    }
}

impl<E: Extractor, M: Matcher<E::Features>> Matcher<Subject<E::Features>> for Twister<E, M> {
    fn similarity(
        &self,
        probe: &Subject<E::Features>,
        reference: &Subject<E::Features>,
    ) -> Result<Similarity> {
        let Report {
            score, rotation, ..
        } = self.compare(probe, reference)?;
        Ok(Similarity { score, rotation })
    }
}
